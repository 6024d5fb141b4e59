de:
  about:
    summary: Differential evolution; by default DE/rand/1/bin
    paper: Storn and Price 1997
  _target_: simho_metaheuristics.heuristics.de.DifferentialEvolution
  suits: [box]
  params:
    population: 100
    scale: 0.5      # F, the weight of the difference
    crossover: 0.9  # CR
    base: rand      # the vector that the difference is added to
  space:
    population: {type: int, low: 8, high: 200, log: true}
    scale: {type: float, low: 0.3, high: 1}
    crossover: {type: float, low: 0.05, high: 1}
    base: {type: choice, choices: [rand, best, current_to_best]}
