cmaes:
  about:
    summary: Covariance matrix adaptation evolution strategy
    paper: Hansen and Ostermeier 2001
  _target_: simho_metaheuristics.heuristics.continuous.cmaes.CMAES
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
    population: null  # null: 4 + 3 ln(dimension)
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
    population: {type: ordinal, choices: [null, 16, 32, 64, 128, 256]}
