trust_region:
  about:
    summary: A trust region on quadratic models (COBYQA)
    paper: Ragonneau 2022
  _target_: simho_metaheuristics.heuristics.continuous.trust_region.TrustRegion
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
