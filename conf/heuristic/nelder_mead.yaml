nelder_mead:
  about:
    summary: The downhill simplex
    paper: Nelder and Mead 1965
  _target_: simho_metaheuristics.heuristics.continuous.nelder_mead.NelderMead
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
    adaptive: true  # coefficients that depend on the dimension
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
    adaptive: {type: choice, choices: [true, false]}
