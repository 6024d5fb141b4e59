modified_best_fit:
  about:
    summary: Modified best fit decreasing, which first searches for well-filled bins
  _target_: simho_metaheuristics.heuristics.packing.greedy.ModifiedBestFit
  suits: [bpp]
  params:
    slack: 0.002  # a bin is well filled if at most this share of it is empty
    tries: 1000   # placements in the search for one bin
  space:
    slack: {type: float, low: 0.0001, high: 0.1, log: true}
    tries: {type: int, low: 10, high: 10000, log: true}
