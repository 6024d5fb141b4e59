best_fit:
  about:
    summary: Best fit decreasing, for bin packing
  _target_: simho_metaheuristics.heuristics.packing.greedy.BestFitDecreasing
  suits: [bpp]
