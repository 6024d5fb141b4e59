"""Never paying twice for a point of a deterministic, discrete or mixed problem."""

import hashlib
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from simho_metaheuristics.core.costs import (
    error_of,
    findings_of,
    metrics_of,
    pack,
    unpack,
    with_metrics,
)
from simho_metaheuristics.core.domains import Bits, Box, Permutation
from simho_metaheuristics.core.info import evaluate, info_of
from simho_metaheuristics.core.protocols import (
    Checkpoint,
    Evaluated,
    Findings,
    Observer,
    Problem,
    Progress,
    Run,
    Solution,
)
from simho_metaheuristics.core.search import ELITE
from tuner.core.history import History

KEY_BYTES = 12
MAX_REMEMBERED = 1_000_000
MAX_COUNTED = 20_000
REPEATS_PER_POINT = 20
"""A run that repeats more than this many points for each new one has stalled."""


class Cache:
    """The costs that any attempt of the study has paid for."""

    def __init__(self, domain: Any, evaluations: int | None) -> None:
        self.domain, self._evaluations = domain, evaluations or 0
        self.costs: dict[bytes, float] = {}
        self._read: dict[int, int] = {}

    @cached_property
    def total(self) -> float:
        """How many points there are; of a large conditional space, an upper bound."""
        domain = self.domain
        if isinstance(domain, Box):
            return math.inf if np.any(domain.low < domain.high) else 1
        if isinstance(domain, Bits | Permutation):
            size = min(domain.size, 100)
            return 2**size if isinstance(domain, Bits) else math.factorial(size)
        if domain.count > MAX_COUNTED:
            return float(domain.count)
        return sum(1 for _ in domain.configurations())

    @property
    def within_reach(self) -> bool:
        """Whether the study can expect to see most of the points."""
        return self.total <= min(max(self._evaluations, 4 * len(self.costs)), MAX_REMEMBERED)

    def catch_up(self, history: History) -> None:
        for attempt in history.attempts:
            number = attempt.number
            if attempt.spent > self._read.get(number, 0):
                self._read[number] = attempt.spent
                if seen := history.archive.payload(number, "seen"):
                    self.costs.update(zip(map(bytes, seen[0]), unpack(seen[1]), strict=True))

    def key(self, x: Solution) -> bytes:
        if isinstance(x, Mapping):
            data = repr(sorted(x.items())).encode()
        else:
            data = np.asarray(x, float).tobytes()
        return hashlib.blake2b(data, digest_size=KEY_BYTES).digest()

    def unseen(self) -> Iterator[Solution]:
        return (x for x in self._points() if self.key(x) not in self.costs)

    def _points(self) -> Iterator[Solution]:
        domain = self.domain
        if isinstance(domain, Bits):
            return map(np.array, itertools.product((0, 1), repeat=domain.size))
        if isinstance(domain, Permutation):
            return map(np.array, itertools.permutations(range(domain.size)))
        return iter([domain.low] if isinstance(domain, Box) else domain.configurations())


class Remembering:
    """The problem as one run sees it."""

    def __init__(self, problem: Problem, cache: Cache) -> None:
        self.name, self.traits, self.domain = problem.name, problem.traits, problem.domain
        self._problem, self._info, self._cache = problem, info_of(problem), cache
        self.info = replace(self._info, costs=self.costs)
        self.paid = self.staleness = self.failures = 0
        self.error = ""
        self.news: dict[bytes, float] = {}
        self.observer: Observer | None = None

    def cost(self, x: Solution) -> float:
        return next(self.costs([x]))

    def costs(self, batch: Sequence[Solution]) -> Iterator[float]:
        known, keys = self._cache.costs, [self._cache.key(x) for x in batch]
        new = {key: x for key, x in zip(keys, batch, strict=True) if key not in known}
        results = iter(evaluate(self._problem, self._info, list(new.values())) if new else ())
        fresh: dict[bytes, float] = {}
        for key in keys:
            if key in new and key not in fresh:
                fresh[key] = self._pay(key, next(results))
                if self.observer:
                    self.observer(new[key], fresh[key])
            else:
                self.staleness += 1
            yield fresh[key] if key in fresh else known[key]

    def _pay(self, key: bytes, cost: float) -> float:
        self.paid += 1
        self.staleness = max(0, self.staleness - REPEATS_PER_POINT)
        if cost == math.inf:
            self.failures, self.error = self.failures + 1, self.error or error_of(cost)
            cost = math.inf
        if len(self._cache.costs) < MAX_REMEMBERED:
            self._cache.costs[key] = self.news[key] = cost
        return cost


class ThriftyRun(Run):
    """Counts only new points. Once its heuristic finds no more, it sweeps a small space."""

    def __init__(self, start: Callable[[Problem], Run], problem: Problem, cache: Cache) -> None:
        self._cache, self._problem = cache, Remembering(problem, cache)
        self._run = start(self._problem)
        self._patience = min(100 + 50 * problem.domain.size, 10 * cache.total, 5000)
        self.breakable = self._run.breakable
        self._stalled = self._exhausted = False
        self._swept: list[Evaluated] = []
        self._unseen: Iterator[Solution] | None = None

    def advance(self, evaluations: int) -> Progress:
        problem, cache = self._problem, self._cache
        target = problem.paid + evaluations
        while problem.paid < target and not (self._stalled or self._covered):
            step = int(min(target - problem.paid, self._patience - problem.staleness))
            progress = self._run.advance(step)
            self._stalled = progress.converged or problem.staleness >= self._patience
        sweeps = self._stalled and cache.within_reach
        while sweeps and problem.paid < target and not self._covered:
            self._sweep(target - problem.paid)
        score = min([self._run.advance(0).score, *(float(best.cost) for best in self._swept)])
        return Progress(problem.paid, score, self._covered or (self._stalled and not sweeps))

    def ready(self) -> int:
        return self._problem.info.parallel if self._stalled else self._run.ready()

    def watch(self, observer: Observer) -> None:
        self._problem.observer = observer

    def elite(self) -> Sequence[Evaluated]:
        return sorted([*self._run.elite(), *self._swept], key=lambda best: best.cost)[:ELITE]

    def findings(self) -> Findings:
        problem, elite, count = self._problem, self.elite(), len(self._cache.costs)
        points = f"all {count:,} points of the space have" if count > 1 else "the only point has"
        return findings_of(elite[0].cost if elite else math.inf)._replace(
            failures=problem.failures,
            error=problem.error or None,
            conclusion=f"{points} been evaluated" if self._covered else None,
        )

    def payloads(self) -> dict[str, Any]:
        news = self._problem.news
        keys = np.frombuffer(b"".join(news), np.uint8).reshape(-1, KEY_BYTES)
        return {"seen": [keys, pack(list(news.values()))]}

    def checkpoint(self) -> Checkpoint:
        problem = self._problem
        return {
            "run": self._run.checkpoint(),
            "counts": [problem.paid, problem.staleness, problem.failures, problem.error],
            "stalled": self._stalled,
            "swept": [best.solution for best in self._swept],
            "swept_costs": pack([best.cost for best in self._swept]),
            "swept_metrics": [metrics_of(best.cost) for best in self._swept],
        }

    def restore(self, checkpoint: Checkpoint) -> None:
        problem = self._problem
        self._run.restore(checkpoint["run"])
        problem.paid, problem.staleness, problem.failures, problem.error = checkpoint["counts"]
        self._stalled = checkpoint["stalled"]
        metrics = checkpoint.get("swept_metrics", itertools.repeat({}))
        costs = map(with_metrics, unpack(checkpoint["swept_costs"]), metrics)
        self._swept = list(map(Evaluated, checkpoint["swept"], costs))

    @property
    def _covered(self) -> bool:
        return self._exhausted or len(self._cache.costs) >= self._cache.total

    def _sweep(self, count: int) -> None:
        self._unseen = self._unseen or self._cache.unseen()
        batch = list(itertools.islice(self._unseen, count))
        found = [e for e in map(Evaluated, batch, self._problem.costs(batch)) if e.cost < math.inf]
        self._swept = sorted(self._swept + found, key=lambda best: best.cost)[:ELITE]
        self._exhausted = not batch
