coordinate_search:
  about:
    summary: A global line search along each axis (Brent-STEP)
    paper: Baudiš and Pošík 2015
  _target_: simho_metaheuristics.heuristics.continuous.coordinate_search.CoordinateSearch
  suits: [box]
  params:
    step: 0.2  # the length of the first steps, as a share of each axis
    patience: 60  # sweeps without a gain before it ends
    separable: false  # true: end as soon as the cost proves not to be a sum over the axes
  space:
    step: {type: float, low: 0.001, high: 0.5, log: true}
    patience: {type: int, low: 5, high: 200, log: true}
