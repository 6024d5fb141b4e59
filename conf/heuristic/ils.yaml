ils:
  about:
    summary: Iterated local search, which kicks a local optimum and descends again
  _target_: simho_metaheuristics.heuristics.ils.IteratedLocalSearch
  suits: [permutation, bits]
  params:
    strength: 2       # of a kick
    temperature: 0.2  # of accepting a worse optimum when stuck, in typical setbacks
    patience: 0.2     # it is stuck after so many kicks per element without a new best
  space:
    strength: {type: int, low: 1, high: 8, log: true}
    temperature: {type: float, low: 0.01, high: 1, log: true}
    patience: {type: float, low: 0.01, high: 10, log: true}
