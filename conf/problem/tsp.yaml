about:
  summary: Travelling salesperson, from a TSPLIB file or generated
_target_: simho_metaheuristics.problems.tsp.loading.load_tsp
files: [instance]
suffixes: [.tsp, .atsp]
usual:
  heuristics: [ils, discrete_ga]
  solve: {evaluations: 200000, seconds: 60}

instance: null  # a TSPLIB file; without one, an instance is generated
layout: null    # generated: uniform (the default) or clustered
cities: null    # generated: default 60
seed: null      # generated: default 0
rounded: true   # TSPLIB's rounding of distances
optimum: null   # default: the known one, if the file is a TSPLIB instance
