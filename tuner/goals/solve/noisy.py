"""Solving a noisy problem: search, then let the best candidates race on fresh evaluations."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.costs import findings_of, metrics_of, objective_of, pack, unpack
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.protocols import (
    Evaluated,
    Findings,
    Metrics,
    Problem,
    Progress,
    Run,
    Solution,
)
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.core.space import Space
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points
from tuner.core.history import History
from tuner.core.protocols import Exhausted, Stage, Strategy
from tuner.core.results import Fields, SolveResult
from tuner.core.scope import Budget
from tuner.goals.solve.cache import Cache
from tuner.goals.solve.goal import Solve
from tuner.stats.halving import halvings, promoted
from tuner.stats.intervals import interval

RACE = "confirm"
RACE_SHARE = 0.25
MAX_FINALISTS, MAX_SOURCES = 64, 12


def search_budget(whole: Budget) -> Budget:
    """What is left to the strategy."""
    units = whole.units and whole.units - int(whole.units * RACE_SHARE)
    return Budget(whole.attempts, units, whole.seconds and whole.seconds * (1 - RACE_SHARE))


@dataclass(frozen=True, kw_only=True)
class NoisySolve(Solve):
    whole: Budget

    @property
    def budget(self) -> Budget:
        return self.whole

    def stages(self, history: History) -> Iterator[Stage]:
        yield from super().stages(history)
        yield Stage(RACE, Strategy([self._plan_race]), self.whole._replace(attempts=None))

    def start(self, origin: Attempt, history: History) -> Run:
        if origin.stage != RACE:
            return super().start(origin, history)
        return Race(self.scope.problem, history.points(origin), origin.until)

    def answer(self, history: History) -> SolveResult:
        races = [a for a in history.attempts if a.stage == RACE and a.findings.notes.get("samples")]
        if not races:
            return replace(super().answer(history), samples=1)
        race, noted = races[-1], races[-1].findings.notes
        source = history.attempts[race.notes["sources"][noted["leader"]]]
        low, high = self.scope.objectives.interval(noted["low"], noted["high"])
        return replace(
            self.describe(race, history),
            samples=noted["samples"],
            low=low,
            high=high,
            heuristic=source.heuristic,
            params=Fields(source.params),
            attempt=source.number,
        )

    def _plan_race(self, draft: Draft, history: History, rng: Generator) -> Draft:
        """One race, and another whenever the search has gone on."""
        searched = [a for a in history.attempts if a.stage != RACE]
        spent = sum(attempt.spent for attempt in searched)
        stop = math.ceil(spent * RACE_SHARE / (1 - RACE_SHARE))
        if self.whole.units:
            stop = min(stop, self.whole.units - history.spent)
        slot = f"{RACE}:{spent}"
        if history.best is None or slot in history.slots:
            raise Exhausted
        finalists = _finalists(history, min(max(int(stop) // 6, 2), MAX_FINALISTS))
        return draft.fill(
            Draft(
                heuristic=history.best.heuristic,
                params=history.best.params,
                init=Points([solution for solution, _ in finalists]),
                stop=int(stop),
                slot=slot,
                counted=False,
                why="to judge the best on a mean",
                notes={"sources": [n for _, n in finalists]},
            )
        )


class Race(SearchRun):
    """Successive halving on means. The winner's figure rests on evaluations after the choice."""

    def __init__(self, problem: Problem, finalists: Sequence[Solution], evaluations: int) -> None:
        super().__init__(problem, self._race(evaluations))
        self._finalists, self._leader = finalists, 0
        self._samples: list[float] = []

    def advance(self, evaluations: int) -> Progress:
        progress = super().advance(evaluations)
        self.pending()  # hands the last costs to the race
        return progress._replace(score=float(_mean(self._samples)))

    def elite(self) -> Sequence[Evaluated]:
        return [Evaluated(self._finalists[self._leader], _mean(self._samples))]

    def findings(self) -> Findings:
        finite, own = [cost for cost in self._samples if cost < math.inf], super().findings()
        low, high = interval(list(map(objective_of, finite)))
        return findings_of(_mean(self._samples))._replace(
            failures=own.failures,
            error=own.error,
            metrics=_mean_metrics(list(filter(None, map(metrics_of, finite)))),
            notes={"leader": self._leader, "samples": len(finite), "low": low, "high": high},
        )

    def _race(self, evaluations: int) -> Search:
        alive = list(range(len(self._finalists)))
        seen: list[list[float]] = [[] for _ in alive]
        left, rounds = evaluations, halvings(len(alive))
        per_round = evaluations * 3 // 4 // max(rounds, 1)
        while len(alive) > 1 and len(alive) < left:
            for _ in range(max(per_round // len(alive), 1)):
                costs = yield [self._finalists[index] for index in alive]
                for index, cost in zip(alive, costs, strict=True):
                    seen[index].append(cost)
                left -= len(alive)
                self._samples = seen[self._leader]
            alive = promoted(alive, lambda index: _mean(seen[index]))
            self._leader, self._samples = alive[0], seen[alive[0]]
        fresh: list[float] = []
        while (count := min(left - len(fresh), max(len(fresh) // 4, 8))) > 0:
            fresh += yield [self._finalists[self._leader]] * count
            if _mean(fresh) < math.inf:
                self._samples = fresh


def _mean(costs: Sequence[float]) -> float:
    """Of the evaluations that succeeded; under constraints, of their values too."""
    finite = [cost for cost in costs if cost < math.inf]
    return unpack(pack(finite).mean(axis=0, keepdims=True))[0] if finite else math.inf


def _mean_metrics(samples: Sequence[Metrics]) -> Metrics:
    """Of those that are numbers in every sample."""
    columns = {name: [each.get(name) for each in samples] for name in next(iter(samples), {})}
    return {
        name: float(np.mean(np.array(values, float)))
        for name, values in columns.items()
        if all(isinstance(value, int | float) for value in values)
    }


def _finalists(history: History, count: int) -> list[tuple[Solution, int]]:
    """Different candidates, the most promising first, each with the attempt that it came from."""
    domain = history.scope.problem.domain
    # The winner of an earlier race comes first: no other cost is a mean.
    ranked = sorted(
        (attempt for attempt in history.attempts if attempt.cost < math.inf),
        key=lambda attempt: (-attempt.number if attempt.stage == RACE else 1, attempt.cost),
    )[:MAX_SOURCES]
    entries = []
    for place, attempt in enumerate(ranked):
        elite = [solution for solution, _ in history.elite(attempt)]
        # Single costs mostly tell which points were lucky; their centre cancels the luck.
        centres = [_centre(elite[:k], domain) for k in (len(elite), 5)] if len(elite) > 2 else []
        candidates = [x for x in (*centres, *elite) if x is not None]
        entries += [(place + 2 * rank, x, attempt.number) for rank, x in enumerate(candidates)]
    cache = Cache(domain, count)
    finalists: dict[Any, tuple[Solution, int]] = {}
    for _, solution, number in sorted(entries, key=lambda entry: entry[0]):
        finalists.setdefault(cache.key(solution), (solution, number))
    if isinstance(domain, Space) and cache.within_reach:
        for solution in cache.unseen():
            finalists.setdefault(cache.key(solution), (solution, ranked[0].number))
    return list(finalists.values())[:count]


def _centre(points: Sequence[Solution], domain: Any) -> Solution | None:
    if isinstance(domain, Box):
        return np.clip(np.mean(points, axis=0), domain.low, domain.high)
    if not isinstance(domain, Space):
        return None
    # A choice has no mean, so only the points that agree with the best one's choices count.
    choices = [name for name, parameter in domain.parameters.items() if not parameter.numeric]
    alike = [p for p in points if all(p.get(name) == points[0].get(name) for name in choices)]
    centre = domain.from_unit(np.mean([domain.to_unit(point) for point in alike], axis=0))
    return centre if domain.allows(centre) else None
