overload_search:
  about:
    summary: Tabu search on packings with one bin too few, until none is overloaded
  _target_: simho_metaheuristics.heuristics.packing.overload.OverloadSearch
  suits: [bpp]
  params:
    tenure: 20       # the most steps that a moved item stays where it is
    gathering: 0.5   # moves per item and step that gather the free room in few bins
    threshold: 0.05  # the most that such a move may scatter it instead
  space:
    tenure: {type: int, low: 3, high: 100, log: true}
    gathering: {type: float, low: 0.05, high: 5, log: true}
    threshold: {type: float, low: 0.0001, high: 0.5, log: true}
