discrete_ga:
  about:
    summary: Steady-state genetic algorithm; on a TSP, each child is taken to a local optimum
  _target_: simho_metaheuristics.heuristics.discrete_ga.DiscreteGA
  suits: [permutation, bits]
  params:
    population: null  # default 20
    tournament: 2
    mutation: 0.5     # the chance that a child mutates
  space:
    tournament: {type: int, low: 1, high: 6}
    mutation: {type: float, low: 0, high: 1}
