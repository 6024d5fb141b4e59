vns:
  about:
    summary: Variable neighbourhood search, which kicks harder after each failure
  _target_: simho_metaheuristics.heuristics.vns.VariableNeighbourhoodSearch
  suits: [permutation, bits]
  params:
    neighbourhoods: 5  # the strength of the hardest kick
    tries: 3           # failures before the next strength
  space:
    neighbourhoods: {type: int, low: 2, high: 20, log: true}
    tries: {type: int, low: 1, high: 30, log: true}
