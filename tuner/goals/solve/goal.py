"""The goal `solve`: the best solution of all attempts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.description import Command
from tuner.core.draft import UNLIMITED, Draft, Fresh, Points, Resume
from tuner.core.history import History
from tuner.core.protocols import NothingSucceededError, Pruner, Stage, Strategy
from tuner.core.results import Fields, SolveResult, rpd
from tuner.core.scope import Budget, Scope, usual_length
from tuner.goals.solve.cache import Cache, ThriftyRun

DEFAULT_ATTEMPTS = 10


class Prelude(Protocol):
    """Attempts of its own that come before the strategy's."""

    def before(self, strategy: Strategy) -> Strategy: ...

    def start(self, origin: Attempt, history: History) -> Run | None:
        """None for a run that is an ordinary one."""


@dataclass(frozen=True)
class Solve:
    scope: Scope
    strategy: Strategy
    attempt_evaluations: int | None = None
    cache: Cache | None = None
    prelude: Prelude | None = None

    @property
    def command(self) -> Command:
        return "solve"

    @property
    def pruner(self) -> Pruner | None:
        return self.strategy.pruner

    @property
    def budget(self) -> Budget:
        return self.scope.budget

    def warm_up(self) -> None:
        scope, problem, evaluations = self.scope, self.scope.problem, 0
        # Libraries are imported when a run first needs them. Here that takes nothing from a
        # budget of seconds, and is done once for all workers.
        if scope.info.stand_in and (scope.info.parallel > 1 or scope.budget.seconds):
            problem, evaluations = scope.info.stand_in(), 2
        for spec in scope.heuristics.values():
            spec.build(spec.space.default).start(problem, (), scope.rng()).advance(evaluations)

    def stages(self, history: History) -> Iterator[Stage]:
        strategy = self.prelude.before(self.strategy) if self.prelude else self.strategy
        yield Stage("search", strategy, self.scope.budget, admit=lambda wish, _: wish)

    def complete(self, draft: Draft, history: History) -> Draft:
        if isinstance(draft.init, Resume):
            parent = history.attempts[draft.init.attempt]
            draft = draft.fill(Draft(heuristic=parent.heuristic, params=parent.params))
        elif (start := self.starting_point(history)) is not None:
            others = draft.init.solutions if isinstance(draft.init, Points) else ()
            draft = replace(draft, init=Points([start, *others]))
        name, budget = draft.heuristic or next(iter(self.scope.heuristics)), self.scope.budget
        params = self.scope.heuristics[name].space.default if draft.params is None else draft.params
        if draft.stop is None and draft.seconds is None:
            stop = self.default_stop(name, params)
            if stop is None and budget.seconds is not None:
                draft = draft.fill(
                    Draft(seconds=budget.seconds / (budget.attempts or DEFAULT_ATTEMPTS))
                )
            draft = draft.fill(Draft(stop=stop))
        return draft.fill(Draft(heuristic=name, params=params, init=Fresh(), stop=UNLIMITED))

    def starting_point(self, history: History) -> Solution | None:
        """The user's, for the first attempt."""
        return None if history.attempts else self.scope.info.start

    def default_stop(self, heuristic: str, params: Params) -> int | None:
        scope, budget = self.scope, self.scope.budget
        own = self.attempt_evaluations or scope.heuristics[heuristic].length(params, scope.problem)
        if own or not budget.units:
            return own or (None if budget.seconds else usual_length(scope.problem))
        return math.ceil(budget.units / DEFAULT_ATTEMPTS)

    def start(self, origin: Attempt, history: History) -> Run:
        if self.prelude and (run := self.prelude.start(origin, history)):
            return run
        scope = self.scope
        heuristic = scope.heuristics[origin.heuristic].build(origin.params)
        rng, points = scope.rng("run", origin.slot or origin.number), history.points(origin)
        if self.cache is None:
            return heuristic.start(scope.problem, points, rng)
        self.cache.catch_up(history)
        return ThriftyRun(
            lambda seen: heuristic.start(seen, points, rng), scope.problem, self.cache
        )

    def next_report(self, attempt: Attempt) -> int:
        """Powers of two, so that all attempts report at the same steps."""
        width = (self.scope.info.parallel - 1).bit_length()
        return max(first_report(attempt.until), 1 << max(attempt.evaluations.bit_length(), width))

    def leading_score(self, history: History, running: Attempt | None) -> float:
        settled = history.best.cost if history.best else math.inf
        score = min(settled, running.score) if running else settled
        return math.inf if self.scope.info.constrained and score >= INFEASIBLE else score

    def share(self, history: History) -> float:
        return 0

    def answer(self, history: History) -> SolveResult:
        if history.best is None:
            raise NothingSucceededError.of(history)
        return self.describe(history.best, history)

    def describe(self, best: Attempt, history: History) -> SolveResult:
        (solution, score), found = history.elite(best)[0], best.findings
        cost = self.scope.objectives.value(score if found.objective is None else found.objective)
        return SolveResult(
            cost=cost,
            solution=Fields(solution) if isinstance(solution, Mapping) else solution,
            metrics=Fields(found.metrics),
            feasible=all(value <= 0 for value in found.constraints or ()),
            constraints=None if found.constraints is None else list(found.constraints),
            heuristic=best.heuristic,
            params=Fields(best.params),
            attempt=best.number,
            rpd=rpd(cost, self.scope.info.optimum),
        )


def first_report(stop: int) -> int:
    """A power of two that leaves about six reports."""
    return 1 << (min(max(stop // 64, 1), 1024).bit_length() - 1)
