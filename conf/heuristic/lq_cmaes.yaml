lq_cmaes:
  about:
    summary: CMA-ES that saves evaluations with a linear or quadratic model
    paper: Hansen 2019
  _target_: simho_metaheuristics.heuristics.continuous.lq_cmaes.LQCMAES
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
    population: null  # null: 4 + 3 ln(dimension)
    batch: 1  # the fewest candidates to evaluate at once
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
    population: {type: ordinal, choices: [null, 16, 32, 64, 128, 256]}
