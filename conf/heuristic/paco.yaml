paco:
  about:
    summary: Population-based ant colony optimization
  _target_: simho_metaheuristics.heuristics.paco.PopulationACO
  suits: [permutation, bits]
  params:
    population: null  # ants in a generation; default 10
    archive: 3        # the latest generations whose best ants lay pheromone
    elitism: 0.5      # the share of the pheromone that the best solution lays
    novelty: 5        # the pheromone of no solution, in choices per ant
    beta: 3           # on a TSP, the preference for short edges
  space:
    archive: {type: int, low: 1, high: 25, log: true}
    elitism: {type: float, low: 0, high: 1}
    novelty: {type: float, low: 0.5, high: 100, log: true}
    beta: {type: float, low: 0, high: 10}
