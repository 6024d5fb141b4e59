"""Whether the user's Python code runs in the tuner's process, or in one of its own."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.info import ProblemInfo, evaluate, info_of
from simho_metaheuristics.core.protocols import Domain, Problem, Solution
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from simho_metaheuristics.problems.blackbox.variables import TRAITS
from tuner.app.build.heuristics import source_of
from tuner.app.build.problems import LoadedProblem
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec
from tuner.core.spec import StudySpec
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target
from tuner.goals.tune.tunable import Tunable
from tuner.runtime.isolation import Isolated

T = TypeVar("T")
R = TypeVar("R")


def isolated(
    function: Callable[[T], R],
    failure: Callable[[str], R],
    timeout: float | None,
    spec: StudySpec,
    config: Config,
) -> Isolated[T, R] | None:
    """None where it is to run in this process."""
    asked, workers = spec.isolate, spec.workers or 1
    needed = bool(timeout) or workers > 1
    require(asked is not False or not needed, "isolate", asked, "true with a timeout or workers")
    if not (needed or (config.from_shell if asked is None else asked)):
        return None
    # In a command's own process, only the user's module can have started a thread.
    needs_threads = config.from_shell and threading.active_count() > 1
    return Isolated(function, failure, timeout, workers, forks=not needs_threads)


def with_isolated_target(tunable: Tunable, spec: StudySpec, config: Config) -> Tunable:
    if not tunable.in_python:
        return tunable
    outcome = partial(_outcome, tunable.target)
    if not (elsewhere := isolated(outcome, RunFailedError, tunable.timeout, spec, config)):
        return tunable
    cutoff = tunable.runtime.cutoff if tunable.runtime else math.inf
    return replace(tunable, target=_IsolatedTarget(tunable.target, elsewhere, cutoff))


def with_isolated_problem(
    loaded: LoadedProblem, heuristics: Mapping[str, HeuristicSpec], spec: StudySpec, config: Config
) -> LoadedProblem:
    """For a class of the user's, where the heuristics read nothing but what every problem has."""
    problem, info = loaded.problem, loaded.info
    plain = problem.traits <= {*TRAITS.values()} and not any(map(source_of, heuristics.values()))
    if isinstance(problem, Blackbox) or not (loaded.in_python and plain):
        return loaded
    if not (costs := isolated(partial(_costs, problem), _failures, None, spec, config)):
        return loaded
    own = _IsolatedProblem(problem.name, problem.traits, problem.domain, info, costs)
    return replace(loaded, problem=replace(own, info=replace(info, costs=info.costs and own.costs)))


@dataclass(frozen=True)
class _IsolatedProblem:
    name: str
    traits: frozenset[str]
    domain: Domain
    info: ProblemInfo
    elsewhere: Callable[[tuple[Sequence[Solution], bool]], list[float]]

    def cost(self, x: Solution) -> float:
        return self.elsewhere(([x], False))[0]

    def costs(self, batch: Sequence[Solution]) -> list[float]:
        """A crash fails the whole batch."""
        costs = self.elsewhere((batch, True))
        return costs * len(batch) if len(costs) == 1 and type(costs[0]) is Failure else costs


def _costs(problem: Problem, call: tuple[Sequence[Solution], bool]) -> list[float]:
    batch, at_once = call
    return list(evaluate(problem, info_of(problem), batch) if at_once else map(problem.cost, batch))


def _failures(cause: str) -> list[float]:
    return [Failure(cause)]


@dataclass(frozen=True)
class _IsolatedTarget(Target):
    target: Target
    outcome: Callable[[Request], Measurement | RunFailedError]
    cutoff: float
    """Finite where the cost is a run time, which a timeout then counts as."""

    def warm_up(self) -> None:
        self.target.warm_up()

    def measure(self, request: Request) -> Measurement:
        outcome = self.outcome(request._replace(rivals=dict))
        if isinstance(outcome, Measurement):
            return outcome
        if str(outcome).startswith("timeout after") and math.isfinite(self.cutoff):
            return Measurement(self.cutoff, stopped=True)
        raise outcome


def _outcome(target: Target, request: Request) -> Measurement | RunFailedError:
    try:
        return target.measure(request)
    except RunFailedError as error:
        return error
