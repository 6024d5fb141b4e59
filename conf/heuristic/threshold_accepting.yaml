threshold_accepting:
  about:
    summary: Threshold accepting, with shifts and swaps between bins
  _target_: simho_metaheuristics.heuristics.packing.threshold.ThresholdAccepting
  suits: [bpp]
  params:
    threshold: 1   # the first one, in typical setbacks
    cooling: 0.85  # its factor from one level to the next
    sweeps: 100    # moves per item on each level
  space:
    threshold: {type: float, low: 0.05, high: 20, log: true}
    cooling: {type: float, low: 0.5, high: 0.99}
    sweeps: {type: int, low: 10, high: 1000, log: true}
