slsqp:
  about:
    summary: Sequential quadratic programming on finite differences
    paper: Kraft 1988
  _target_: simho_metaheuristics.heuristics.continuous.quasi_newton.SLSQP
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
    difference: 1e-9  # the width of a finite difference, as a share of each axis
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
    difference: {type: float, low: 1e-10, high: 1e-2, log: true}
