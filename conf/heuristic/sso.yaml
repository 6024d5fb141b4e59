sso:
  about:
    summary: Simplified swarm optimization
  _target_: simho_metaheuristics.heuristics.sso.SimplifiedSwarm
  suits: [permutation, bits]
  params:
    population: null  # default 10
    w_previous: 0.1   # the weight of a particle's last solution
    w_personal: 0.4   # of its best one
    w_global: 0.5     # of the swarm's best one
    novelty: 4        # of chance, in choices per solution
    beta: 3           # on a TSP, the preference for short edges
  space:
    w_previous: {type: float, low: 0, high: 1}
    w_personal: {type: float, low: 0, high: 1}
    w_global: {type: float, low: 0, high: 1}
    novelty: {type: float, low: 0.5, high: 100, log: true}
    beta: {type: float, low: 0, high: 10}
