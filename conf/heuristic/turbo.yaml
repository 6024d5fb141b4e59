turbo:
  about:
    summary: Bayesian optimization in a trust region, with Thompson sampling
    paper: Eriksson et al. 2019
  _target_: simho_metaheuristics.heuristics.turbo.TuRBO
  suits: [box]
  params:
    design: 2  # points for each variable, before the model takes over
    kernel: matern
    batch: 5
    side: 0.8  # of the first trust region, as a share of the box
  space:
    design: {type: float, low: 1, high: 5, log: true}
    batch: {type: int, low: 2, high: 20, log: true}
    side: {type: float, low: 0.2, high: 1.6, log: true}
