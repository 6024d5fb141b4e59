match_best_fit:
  about:
    summary: Match to best fit, which first pairs items of complementary sizes
  _target_: simho_metaheuristics.heuristics.packing.greedy.MatchToBestFit
  suits: [bpp]
  params:
    classes: 20  # ranges of sizes, each with a complementary bin
  space:
    classes: {type: int, low: 2, high: 500, log: true}
