_target_: tuner.app.commands.tune
defaults: [_study, _storage]
about:
  order: 2
  summary: Find the parameters that are best on average, and measure them on fresh seeds
  examples:
    - simho tune
    - simho tune problem=tsp 'heuristic=[ils,annealing]' 'instances=data/*.tsp' budget.runs=300
    - simho tune target=model.py:cost space=space.yaml instances=train/ test_instances=test/
    - simho tune 'target=./solver {instance} --seed {seed} {params}' space=solver.pcs instances=train/
    - simho tune irace=scenario.txt workers=8
    - simho tune -m sampler=random,gp,et,gbrt seed=1,2,3 hydra/launcher=joblib

# What is tuned: built-in heuristics on a problem, or else a target, or else an irace scenario.
problem: dtsp        # see `simho list problems`; problem.instance=FILE reads an instance
heuristic: null      # a name or a list; default: all that suit the problem
                     #   heuristic.NAME.params.P=1 fixes P; heuristic.NAME.space.P.high=3 narrows it
attempt:
  evaluations: null  # of one run; default: the heuristic's own length, or 1,000 per variable
target: null         # file.py:name, called with (params, instance, seed); or a command, run without
                     #   a shell, with {instance} {seed} {params} {cutoff} or a parameter's {NAME}
space: null          # of a target: a mapping, or a YAML, ConfigSpace, PCS or irace parameter file
forbidden: null      # expressions, such as "algorithm == 'tabu' and tenure < 3"
maximize: false
objectives: null     # {NAME: min or max}: which key to optimize, where a function returns a mapping
program:
  cost: auto         # only where the output leaves no doubt; or last (number), time (of the CPU),
                     #   json:KEY, or a pattern with one group
  decimal: null      # point or comma: the decimal mark, where numbers are printed as 1,234 or 12,5
  exit_codes: [0]
  timeout: null      # seconds of wall time; a run that takes longer has failed
  memory: null       # megabytes, for all of its processes
  switch: "--{name}={value}"  # how {params} writes each parameter
  directory: null
runtime:             # any of these keys, or program.cost=time, says that the cost is a run time
  cutoff: null       # seconds; default: program.timeout
  penalty: null      # a run that reaches the cutoff costs this many cutoffs; default 10
  capping: null      # stop runs that are slower than the leader allows; default true
  slack: null        # how many times the leader's time that is; default 2
irace: null          # a scenario file of irace 3 or 4
scenario: null       # scenario.KEY=VALUE overrides a key of that file

instances: null      # a folder, a pattern, a list, or @FILE with one on each line
test_instances: null # the same, for validation only
aggregate: auto      # mean; relative: each instance counts equally; auto: so if scales differ 10x
deterministic: false # the seed changes nothing, so each instance is run at most once
initial: null        # configurations to try first, such as [{alpha:2,beta:9}]
check: false         # only run the default once, and show the command and its cost

strategy: auto       # auto, irace, frace or optuna; see `simho list strategies`
sampler: tpe         # chooses configurations; implies strategy=optuna
pruner: none         # drops a configuration after a few seeds; implies strategy=optuna
repeats: null        # most runs per configuration, by default 3 to 8; implies strategy=optuna
budget:              # totals over all workers and restarts; the first one reached ends the study
  runs: null         # executions of the target, validation included; default 120
  attempts: null     # configurations
  evaluations: null
  seconds: null      # wall time while any worker is active
  target_seconds: null  # the sum of a program's run times, like irace's maxTime
validation:
  runs: null         # fresh runs for the final figure; default: a fifth, at most 60; 0: none
ablation:
  runs: 0            # runs set aside to measure each step from the default to the winner
