ant_colony:
  about:
    summary: An ant colony that learns which sizes go well together in a bin
  _target_: simho_metaheuristics.heuristics.packing.ant_colony.AntColony
  suits: [bpp]
  params:
    population: null  # ants in a generation; default 10
    beta: 5           # the preference for large items
    evaporation: 0.1
  space:
    beta: {type: float, low: 1, high: 15}
    evaporation: {type: float, low: 0.01, high: 0.5, log: true}
