hyper_heuristic:
  about:
    summary: Selection hyper-heuristic, which learns which move to make in which state
  _target_: simho_metaheuristics.heuristics.hyper_heuristic.HyperHeuristic
  suits: [bpp, permutation, bits]
  params:
    evaporation: 0.05  # how fast the pheromone follows an operator's success
    beta: 1            # the exponent of the visibility
    temperature: 0.1   # of accepting a worse solution when stuck, in typical setbacks
    patience: 1        # it is stuck after so many operators per element without a new best
  space:
    evaporation: {type: float, low: 0.005, high: 0.5, log: true}
    beta: {type: float, low: 0, high: 4}
    temperature: {type: float, low: 0.01, high: 1, log: true}
    patience: {type: float, low: 0.05, high: 20, log: true}
