about:
  summary: One of the 24 BBOB benchmark functions, on the box from -5 to 5
_target_: simho_metaheuristics.problems.bbob.BBOB
usual:
  solve: {evaluations: 2000}

function: 1    # 1 to 24
dimension: 10  # 2 to 1,000
instance: 1    # shifts and rotates the function
