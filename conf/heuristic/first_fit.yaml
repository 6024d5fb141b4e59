first_fit:
  about:
    summary: First fit decreasing, for bin packing
  _target_: simho_metaheuristics.heuristics.packing.greedy.FirstFitDecreasing
  suits: [bpp]
