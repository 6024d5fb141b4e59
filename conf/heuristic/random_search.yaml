random_search:
  about:
    summary: Uniform random candidates
  _target_: simho_metaheuristics.heuristics.random_search.RandomSearch
  suits: [box, mixed, permutation, bits]
