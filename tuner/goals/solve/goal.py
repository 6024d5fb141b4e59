"""The goal `solve`: the best solution of all attempts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.protocols import Run
from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.draft import UNLIMITED, Draft, Fresh, Points, Resume
from tuner.core.history import History
from tuner.core.protocols import NothingSucceededError, Stage, Strategy
from tuner.core.scope import Budget, Scope
from tuner.goals.solve.cache import Memo, ThriftyRun

DEFAULT_ATTEMPTS = 10


@dataclass(frozen=True)
class Solve:
    scope: Scope
    strategy: Strategy
    attempt_evaluations: int | None = None
    memo: Memo | None = None
    unit = "evaluations"

    @property
    def budget(self) -> Budget:
        return self.scope.budget

    def warm_up(self) -> None:
        scope, problem, evaluations = self.scope, self.scope.problem, 0
        # Libraries are imported when a run first needs them. Here that takes nothing from a
        # budget of seconds, and is done once for all workers.
        if hasattr(problem, "stand_in") and (problem.parallel > 1 or scope.budget.seconds):
            problem, evaluations = problem.stand_in(), 2
        for spec in scope.heuristics.values():
            spec.build(spec.space.default).start(problem, (), scope.rng()).advance(evaluations)

    def stages(self, history: History) -> Iterator[Stage]:
        yield Stage("search", self.strategy, self.scope.budget)

    def complete(self, draft: Draft, history: History) -> Draft:
        if isinstance(draft.init, Resume):
            parent = history.attempts[draft.init.attempt]
            draft = draft.fill(heuristic=parent.heuristic, params=parent.params)
        elif (start := self.starting_point(history)) is not None:
            others = draft.init.solutions if isinstance(draft.init, Points) else ()
            draft = replace(draft, init=Points([start, *others]))
        name, budget = draft.heuristic or next(iter(self.scope.heuristics)), self.scope.budget
        params = self.scope.heuristics[name].space.default if draft.params is None else draft.params
        if draft.stop is None and draft.seconds is None:
            stop = self.default_stop(name, params)
            if stop is None and budget.seconds is not None:
                draft = draft.fill(seconds=budget.seconds / (budget.attempts or DEFAULT_ATTEMPTS))
            draft = draft.fill(stop=stop)
        return draft.fill(heuristic=name, params=params, init=Fresh(), stop=UNLIMITED)

    def starting_point(self, history: History) -> Any:
        """The user's, for the first attempt."""
        return None if history.attempts else getattr(self.scope.problem, "start", None)

    def default_stop(self, heuristic: str, params: Params) -> int | None:
        scope, budget = self.scope, self.scope.budget
        own = self.attempt_evaluations or scope.heuristics[heuristic].length(params, scope.problem)
        if own or not budget.units:
            return own or (None if budget.seconds else usual_length(scope.problem))
        return math.ceil(budget.units / DEFAULT_ATTEMPTS)

    def start(self, origin: Attempt, history: History) -> Run:
        scope = self.scope
        heuristic = scope.heuristics[origin.heuristic].build(origin.params)
        rng, points = scope.rng("run", origin.slot or origin.number), history.points(origin)
        if self.memo is None:
            return heuristic.start(scope.problem, points, rng)
        self.memo.catch_up(history)
        return ThriftyRun(lambda seen: heuristic.start(seen, points, rng), scope.problem, self.memo)

    def next_report(self, attempt: Attempt) -> int:
        """Powers of two, so that all attempts report at the same steps."""
        width = (getattr(self.scope.problem, "parallel", 1) - 1).bit_length()
        return max(first_report(attempt.until), 1 << max(attempt.evaluations.bit_length(), width))

    def leading_score(self, history: History, running: Attempt | None) -> float:
        settled = history.best.cost if history.best else math.inf
        score = min(settled, running.score) if running else settled
        constrained = getattr(self.scope.problem, "constrained", False)
        return math.inf if constrained and score >= INFEASIBLE else score

    def answer(self, history: History) -> dict[str, Any]:
        if history.best is None:
            raise NothingSucceededError.of(history)
        return self.describe(history.best, history)

    def describe(self, best: Attempt, history: History) -> dict[str, Any]:
        solution, cost = history.elite(best)[0]
        constraints = best.details.get("constraints")
        details = (attempt.details for attempt in history.attempts)
        return {
            "cost": best.details.get("objective", cost),
            "solution": solution,
            "feasible": all(value <= 0 for value in constraints or ()),
            **({} if constraints is None else {"constraints": list(constraints)}),
            "heuristic": best.heuristic,
            "params": best.params,
            "attempt": best.number,
            "first_failure": next((d.get("error") for d in details if d.get("failures")), None),
        }


def usual_length(problem: Any) -> int:
    """For a run that neither its heuristic nor the budget gives an end."""
    return 1000 * max(min(getattr(problem.domain, "size", 10), 100), 1)


def first_report(stop: int) -> int:
    """A power of two that leaves about six reports."""
    return 1 << (min(max(stop // 64, 1), 1024).bit_length() - 1)
