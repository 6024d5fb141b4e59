"""From what was asked to the goal that does it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.info import info_of
from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from tuner.core.draft import UNLIMITED
from tuner.core.protocols import Strategy
from tuner.core.rows import Prior
from tuner.core.scope import Budget, HeuristicSpec, Scope, usual_length
from tuner.goals.solve.cache import Cache
from tuner.goals.solve.goal import Solve, first_report
from tuner.goals.solve.noisy import NoisySolve, search_budget
from tuner.goals.solve.repeat import EachSeed, Repeat
from tuner.goals.solve.spec import RunSpec, SolveSpec

USUAL_BUDGET = Budget(units=10_000)


def solve_goal(
    spec: SolveSpec,
    problem: Problem,
    heuristics: Mapping[str, HeuristicSpec],
    strategy: Callable[[int], Strategy],
    usual: Budget | None = None,
    priors: Sequence[Prior] = (),
) -> Solve:
    """`strategy` is told how many evaluations make one step of its pruner."""
    info, budget = info_of(problem), Budget(spec.attempts, spec.evaluations, spec.seconds)
    wanted = "false on the dynamic TSP; simho tune averages over seeds"
    require(not (spec.noisy and info.whole_runs), "noisy", spec.noisy, wanted)
    budget = budget if any(budget) else usual or USUAL_BUDGET
    searching = search_budget(budget) if spec.noisy else budget
    scope = Scope(heuristics, problem, searching, spec.seed or 0, False, info.objectives, priors)
    goal = Solve(scope, strategy(1), spec.attempt_evaluations)
    if goal.pruner:
        stops = [goal.default_stop(name, each.space.default) for name, each in heuristics.items()]
        step = first_report(min(stop or UNLIMITED for stop in stops))
        goal = replace(goal, strategy=strategy(step))
    if spec.noisy:
        return NoisySolve(scope, goal.strategy, spec.attempt_evaluations, whole=budget)
    if not isinstance(problem, Blackbox):
        return goal
    cache = Cache(problem.domain, budget.units)
    continuous = isinstance(problem.domain, Box) and cache.total == math.inf
    return goal if continuous else replace(goal, cache=cache)


def works_alone(goal: Solve) -> bool:
    """Attempts that run side by side in a small space would pay for the same points."""
    return goal.cache is not None and goal.cache.total <= 4 * (goal.budget.units or 100)


def run_goal(
    spec: RunSpec, problem: Problem, heuristic: HeuristicSpec, usual: int | None
) -> Repeat:
    """`usual` is the length of a run that the problem's file gives."""
    own = spec.attempt_evaluations or heuristic.length(heuristic.space.default, problem)
    budget, objectives = Budget(attempts=spec.repeats), info_of(problem).objectives
    scope = Scope({heuristic.name: heuristic}, problem, budget, spec.seed or 0, False, objectives)
    return Repeat(scope, Strategy([EachSeed(spec.repeats)]), own or usual or usual_length(problem))
