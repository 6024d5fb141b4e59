local_search:
  about:
    summary: Multi-start local search
  _target_: simho_metaheuristics.heuristics.local_search.LocalSearch
  suits: [permutation, bits]
