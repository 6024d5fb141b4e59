compact_ga:
  about:
    summary: Compact genetic algorithm, which keeps frequencies in place of a population
  _target_: simho_metaheuristics.heuristics.compact_ga.CompactGA
  suits: [bits, permutation]
  params:
    population: null  # the imagined one; default sqrt(n) ln(n), and at least 8
