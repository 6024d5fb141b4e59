annealing:
  about:
    summary: Simulated annealing, in cooling cycles of doubling length
  _target_: simho_metaheuristics.heuristics.annealing.Annealing
  suits: [permutation, bits]
  params:
    temperature: 0.4  # at the start of a cycle, in typical setbacks
    cooling: 0.05     # the share of it that is left at the end
    sweeps: 10        # moves per element in the first cycle
  space:
    temperature: {type: float, low: 0.02, high: 2, log: true}
    cooling: {type: float, low: 0.003, high: 0.5, log: true}
