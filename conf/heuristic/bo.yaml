bo:
  about:
    summary: Bayesian optimization with a Gaussian process and expected improvement
    paper: Jones, Schonlau and Welch 1998
  _target_: simho_metaheuristics.heuristics.bo.BayesianOptimization
  suits: [box]
  params:
    design: 2  # points for each variable, before the model takes over
    kernel: rbf
    batch: 1   # points proposed at a time; raise it to evaluate in parallel
  space:
    design: {type: float, low: 1, high: 5, log: true}
    kernel: {type: choice, choices: [rbf, matern]}
