pso:
  about:
    summary: Particle swarm optimization with constriction
    paper: Clerc and Kennedy 2002
  _target_: simho_metaheuristics.heuristics.pso.ParticleSwarm
  suits: [box]
  params:
    population: 40
    inertia: 0.7298
    cognitive: 1.49618  # the pull of a particle's own best
    social: 1.49618     # the pull of its neighbours' best
    topology: global
  space:
    population: {type: int, low: 8, high: 200, log: true}
    inertia: {type: float, low: 0.3, high: 0.85}
    cognitive: {type: float, low: 0.5, high: 2}
    social: {type: float, low: 0.5, high: 2}
    topology: {type: choice, choices: [global, ring]}
