about:
  summary: Your program, which is handed a candidate and prints its cost
_target_: simho_metaheuristics.problems.blackbox.command.command_problem
usual:
  solve: {evaluations: 200}
  run: {evaluations: 200}

command: null      # no shell runs. Placeholders: {x} or {x0}, {x1}...; for a space {params} or
                   #   {NAME}; {file} for a JSON file. Without any, {x} or {params} is appended
bounds: null       # a box, such as [[-5,5],[0,1]]. Give this or one of the next three
permutation: null  # n: the orders of 0 to n-1
bits: null         # n: the strings of n zeros and ones
space: null        # named parameters, such as {rate: {type: float, low: 1e-4, high: 1, log: true}}
forbidden: null    # with space: expressions for the combinations that must never be evaluated
maximize: false
start: null        # the first candidate
constraints: 0     # how many values the program prints after the cost; each must be at most 0
cost: auto         # only where the output leaves no doubt; or last (number), time (of the CPU),
                   #   json:KEY, or a pattern with a group for the cost and each constraint
decimal: null      # point or comma: the decimal mark, where numbers are printed as 1,234 or 12,5
exit_codes: [0]    # any other is a failure
timeout: 3600      # seconds, after which the program and its children are killed
memory: null       # megabytes, likewise
directory: null    # where it runs; default: the working folder
