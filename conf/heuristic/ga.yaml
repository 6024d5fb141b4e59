ga:
  about:
    summary: Genetic algorithm with simulated binary crossover and polynomial mutation
    paper: Deb and Agrawal 1995
  _target_: simho_metaheuristics.heuristics.ga.GeneticAlgorithm
  suits: [box]
  params:
    population: 100
    crossover: 1.0      # the share of pairs that cross
    crossover_index: 2  # higher keeps children nearer to their parents
    mutations: 1.0      # axes mutated per child, on average
    mutation_index: 20
  space:
    population: {type: int, low: 8, high: 200, log: true}
    crossover: {type: float, low: 0.5, high: 1}
    crossover_index: {type: float, low: 1, high: 30, log: true}
    mutations: {type: float, low: 0.2, high: 3, log: true}
    mutation_index: {type: float, low: 5, high: 200, log: true}
