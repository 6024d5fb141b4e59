about:
  summary: The default. Ways of searching share the budget by their results; hopeless runs stop early
  taxonomy: {heuristic: adaptive, parameters: adaptive, start: adaptive, stop: adaptive, utility: EMQ}
goals: [solve]
selectors:
  auto:
    _target_: tuner.selectors.auto.Auto  # its lanes and weights are in conf/auto/lanes.yaml
