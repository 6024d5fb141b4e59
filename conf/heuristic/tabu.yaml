tabu:
  about:
    summary: Tabu search on samples of the neighbourhood
  _target_: simho_metaheuristics.heuristics.tabu.TabuSearch
  suits: [permutation, bits]
  params:
    tenure: 0.1  # the mean number of steps that a moved element is tabu, per element
    sample: 2    # moves looked at in a step, per element
  space:
    tenure: {type: float, low: 0.01, high: 0.5, log: true}
    sample: {type: float, low: 0.3, high: 20, log: true}
