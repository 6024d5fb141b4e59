# The lanes of strategy=auto in simho solve, by kind of problem, in the order of their first turns.
# docs/auto.md explains the keys. The numbers were tuned on BBOB, and on generated discrete problems.
# To change one: strategy.selectors.auto.lanes.box.evolve.weight=2
#
# Expressions know d (variables), evaluations (the budget), workers, constrained, and turn (the
# evaluations that a local method needs to show progress).

box:
  model: &model
    when: evaluations < 15 * d and d <= 40
    heuristics: [trust_region]
    opener: descend
    head_start: .inf
    max_runs: 1
  separate: &separate
    when: evaluations >= 4 * d
    heuristics: [coordinate_search]
    opener: separate
    weight: 3
    head_start: 300 * d
    max_runs: 1
    width: d
  descend:
    # SLSQP's long first steps pay only if it can afford about one step for each axis.
    heuristics: [slsqp if evaluations >= 1.5 * d * d, bfgs, slsqp, nelder_mead]
    opener: descend
    weight: 0.3
    head_start: 20 * d
    sprint: 60 * d
    width: max(d // 4, 1)
  evolve: &evolve {heuristics: [lq_cmaes, cmaes], opener: evolve, width: workers}
  refine: &refine {<<: *evolve, opener: refine, weight: 0.3, waits: true}
  scout: {<<: *evolve, opener: scout, weight: 0.2, turn: turn // 2, width: 1, waits: true}

small_box:  # up to 3 variables
  model: *model
  separate: *separate
  descend:
    heuristics: &simplex [nelder_mead, trust_region, slsqp, bfgs]
    opener: descend
    turn: turn // 2
    head_start: 15 * d
  evolve: {<<: *evolve, weight: 2}
  refine: {heuristics: *simplex, opener: refine, weight: 0.5, turn: turn // 2, waits: true}

constrained_box:
  descend:
    heuristics: &sqp [slsqp, trust_region, nelder_mead]
    opener: descend
    turn: 2 * turn
    head_start: 40 * d
  evolve: *evolve
  polish: {heuristics: *sqp, opener: polish, weight: 0.2, turn: 2 * turn, waits: true}

mixed:
  model:
    when: d <= 40
    heuristics: [turbo, bo]
    opener: restart
    turn: &modelled min(30 + 5 * d, 150)
    head_start: *modelled
    limit: *modelled
    max_runs: 1
    width: workers
  vary: {heuristics: [coordinate_search], opener: vary, weight: 0.5, turn: turn // 2, width: d}
  evolve: {<<: *evolve, opener: evolve_afresh}
  refine: *refine
  polish: {when: constrained, heuristics: [slsqp], opener: polish, weight: 0.5}
  spread: {plain: true, heuristics: [de], opener: repeat, weight: 0.05}

evolution_only:  # a box or a mixed space under noise, or with too few attempts to spare one
  evolve: *evolve

tsp:
  ils: {plain: true}
  discrete_ga: {plain: true, weight: 0.5}

permutation:
  ils: {plain: true}
  annealing: {plain: true, weight: 0.5}
  tabu: {plain: true, weight: 0.2}

bits:
  ils: {plain: true}
  annealing: {plain: true}
  tabu: {plain: true, weight: 0.5}
  discrete_ga: {plain: true, weight: 0.5}

# A heuristic that has no lasting lane above gets a plain one with this weight.
other_weight: 0.3
# Except these, where they are on offer only because they suit the problem. They step in if a lane
# is left without a heuristic, as on thousands of variables.
reserves: [lq_cmaes, cmaes, nelder_mead, slsqp, bfgs, trust_region, coordinate_search, de, ga, pso,
  bo, turbo, random_search, annealing, tabu, local_search, vns, discrete_ga, compact_ga, paco, sso,
  hsppbo, hyper_heuristic]
