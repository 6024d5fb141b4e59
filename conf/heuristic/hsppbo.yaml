hsppbo:
  about:
    summary: Hierarchical simple probabilistic population-based optimization
    paper: Kupfer et al. 2021
  _target_: simho_metaheuristics.heuristics.hsppbo.HSPPBO
  suits: [tsp, dynamic_tsp]
  params:
    w_persprev: 0.075
    w_persbest: 0.075
    w_parentbest: 0.01
    alpha: 1
    beta: 5
    theta: 0.25
    reaction: partial
    children: 3  # of each entity in the tree
    levels: 3
    pause: 5     # the least number of iterations between two reactions
  space:
    w_persprev: {type: float, low: 0.001, high: 0.99}
    w_persbest: {type: float, low: 0.001, high: 0.99}
    w_parentbest: {type: float, low: 0.001, high: 0.99}
    alpha: {type: int, low: 0, high: 10}
    beta: {type: int, low: 0, high: 10}
    theta: {type: float, low: 0.1, high: 0.5}
    reaction: {type: choice, choices: [full, partial]}
