about:
  summary: Bin packing, from a BPPLIB or OR-Library file or generated
_target_: simho_metaheuristics.problems.bpp.loading.load_bpp
files: [instance]
suffixes: [.bpp, .txt]
usual:
  heuristics: [overload_search, threshold_accepting]
  solve: {evaluations: 1000000, seconds: 60}

instance: null  # a file; without one, an instance is generated
member: null    # which problem of an OR-Library file: its name, or its number from 0
family: null    # generated: uniform (the default), or planted, which is cut from full bins
items: null     # generated: default 200
capacity: null  # generated: default 1000
smallest: null  # generated: the least weight, as a share of the capacity; default 0.2
largest: null   # generated: default 0.5
stratum: null   # generated: 0 to 215 draws the five keys above from that stratum
seed: null      # generated: default 0
optimum: null   # to report a gap
