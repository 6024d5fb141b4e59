defaults: [tsp]
about:
  summary: Dynamic TSP, whose cities swap positions during a run
_target_: simho_metaheuristics.problems.tsp.loading.load_dynamic_tsp
suffixes: []
usual:
  heuristics: [hsppbo]
  solve: {attempts: 30, evaluations: null, seconds: null}

intensity: 0.25     # C: the share of the cities that move in one change
iterations: 2600
first_change: 2000
period: 100
