about:
  summary: Your Python function, over a box, a permutation, bits or a mixed space
_target_: simho_metaheuristics.problems.blackbox.function.function_problem
usual:
  solve: {evaluations: 10000}

objective: null    # file.py:name or module:name; it takes a candidate and returns its cost
bounds: null       # a box, such as [[-5,5],[0,1]]. Give this or one of the next three
permutation: null  # n: the orders of 0 to n-1
bits: null         # n: the strings of n zeros and ones
space: null        # named parameters, such as {rate: {type: float, low: 1e-4, high: 1, log: true}}
forbidden: null    # with space: expressions for the combinations that must never be evaluated
maximize: false
start: null        # the first candidate
constraints: null  # functions whose values must be at most 0, or how many such values the
                   #   objective returns after the cost
timeout: null      # seconds of wall time; an evaluation that takes longer has failed
