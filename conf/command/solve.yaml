_target_: tuner.app.commands.solve
defaults: [_study, _storage]
about:
  order: 1
  summary: Find the best solution to one problem within a budget
  examples:
    - simho solve problem=tsp problem.instance=pr1002.tsp budget.seconds=20 tour=best.tour
    - simho solve problem=function problem.objective=model.py:cost 'problem.bounds=[[-5,5],[0,1]]'
    - simho solve problem=command problem.command=./simulator problem.bits=20 workers=8
    - simho solve heuristic=hsppbo sampler=tpe pruner=median budget.attempts=50

problem: tsp         # see `simho list problems`; problem.instance=FILE reads an instance
heuristic: null      # a name or a list; default: all that suit the problem
                     #   heuristic.NAME.params.P=1 fixes P; heuristic.NAME.space.P.high=3 narrows it
strategy: auto       # see `simho list strategies`
sampler: tpe         # chooses heuristic and parameters; implies strategy=optuna
pruner: none         # stops attempts early; implies strategy=optuna
budget:              # totals over all workers and restarts; the first one reached ends the study
  evaluations: null
  attempts: null
  seconds: null      # wall time while any worker is active
attempt:
  evaluations: null  # of one attempt; default: the heuristic's length, or a tenth of the budget
maximize: false      # short for problem.maximize
objectives: null     # {NAME: min or max}: which key to optimize, where a function returns a mapping
noisy: false         # the objective is random: a quarter of the budget judges the best on a mean
selector: null       # a file from `simho select train`, which chooses the first attempts
tour: null           # also write the best tour to this file, in TSPLIB's format
