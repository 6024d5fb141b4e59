"""F-race, and elitist iterated racing (López-Ibáñez et al. 2016)."""

import itertools
import math
from collections.abc import Generator as Coroutine
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, configuration_key
from tuner.core.encoding import Encoding
from tuner.core.history import History
from tuner.core.rounds import Plan, Rounds
from tuner.core.scales import shared_means
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import Configuration, TuningScope
from tuner.selectors.racing.entries import entry
from tuner.stats import elimination

USUAL_RUNS = 600
"""The runs that are planned for at a time, where the budget is not a count."""


@dataclass(eq=False)
class IteratedRace:
    iterations: int | None = None
    """1 is F-race. By default 2 + log2(parameters), and more while budget is left."""
    test: Literal["friedman", "t"] = "friedman"
    first_test: int = 5
    each_test: int = 1
    confidence: float = 0.95

    def __post_init__(self) -> None:
        require(
            self.iterations is None or self.iterations > 0,
            "iterations",
            self.iterations,
            "1 or more",
        )
        require(self.first_test >= 2, "first_test", self.first_test, "2 or more")
        require(self.each_test >= 1, "each_test", self.each_test, "1 or more")
        require(0 < self.confidence < 1, "confidence", self.confidence, "between 0 and 1")
        self._history: History | None = None

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        return self._attached(history)(draft, history, rng)

    def ranking(self, history: History) -> list[Standing]:
        self._attached(history).catch_up(history)
        standings = Standings.live(history)
        ranked = [standings[s.key] for s in self._races.order if s.key in standings]
        others = sorted(standings.values(), key=lambda s: (-len(s.values), s.mean()))
        return sorted((s for s in (*ranked, *others) if s.values), key=lambda s: s.failed)[:8]

    def _attached(self, history: History) -> Rounds:
        """A larger budget begins new races, from what the earlier ones found."""
        if history is not self._history:
            scope = history.scope
            assert isinstance(scope, TuningScope)
            name = f"race:{'/'.join(map(str, (*scope.budget, scope.target_seconds)))}"
            own = (a.number for a in history.attempts if (a.slot or "").startswith(name + ":"))
            earlier = history.attempts[: next(own, None)]
            self._history, self._races = history, Races(self, scope, earlier)
            self._rounds = Rounds(self._races, name)
        return self._rounds


class Races:
    """The plan. `order` holds the configurations that are alive, best first."""

    def __init__(self, rules: IteratedRace, scope: TuningScope, earlier: Sequence[Attempt]) -> None:
        self._rules, self._scope, self._encoding = rules, scope, Encoding(scope.heuristics)
        self._standings = Standings(earlier)
        self._survivors = int(2 + math.log2(max(self._encoding.size - 1, 1)))
        tried = [s for s in self._standings.values() if s.values and not s.failed]
        self.order = sorted(tried, key=lambda s: (-len(s.values), s.mean()))[: self._survivors]
        wished = {self._standings.of(a.heuristic, a.params) for a in earlier if a.enqueued}
        self.order += [s for s in tried if s in wished - set(self.order) and len(s.values) == 1]
        self._task = max((s.next_task for s in self._standings.values()), default=0)
        counted = scope.budget.units is not None
        self._left = (scope.budget.units or math.inf) - counted * sum(a.spent for a in earlier)

    def __call__(self, history: History, rng: Generator) -> Plan:
        rules, planned = self._rules, self._rules.iterations or self._survivors
        for iteration in range(rules.iterations) if rules.iterations else itertools.count():
            share = (
                USUAL_RUNS / planned
                if math.isinf(self._left)
                else self._left / max(planned - iteration, 1)
            )
            each = min(
                rules.first_test + rules.each_test * min(iteration + 1, 5),
                self._scope.tasks.count(),
            )
            known = sum(min(len(elite.values), each) for elite in self.order)
            size = max(int((share + known) / each), len(self.order) + 1, 2)
            room = (self._scope.budget.attempts or math.inf) - len(self._standings)
            wanted = int(max(min(size - len(self.order), room), 0))
            if self.order and self._left < each + len(self.order):
                wanted = 0  # too little for a newcomer to prove itself, so the elites race on
            new = [
                self._standings.of(*c)
                for c in itertools.islice(self._unseen(iteration, size, rng), wanted)
            ]
            last = not new or iteration + 1 == rules.iterations
            before = self._left, len(self._standings.runs)
            yield from self._race([*self.order, *new], math.inf if last else share, last)
            if self._left <= 0 or before == (self._left, len(self._standings.runs)):
                return

    def _race(
        self, alive: list[Standing], share: float, last: bool
    ) -> Coroutine[Sequence[Draft], Sequence[Attempt], None]:
        """Elites cannot be dropped before the others have run all of their tasks."""
        rules, elites = self._rules, set(self.order)
        done: list[int] = []
        old = sorted({task for elite in elites for task in elite.values})
        fresh = itertools.takewhile(
            lambda t: t < self._scope.tasks.count(), itertools.count(self._task)
        )
        self.order = alive
        for task in itertools.chain(itertools.islice(fresh, 1), old, fresh):
            lacking = [s for s in alive if task not in s.values]
            if not alive or (len(done) >= rules.first_test and len(lacking) > share):
                break
            self._task, share = max(self._task, task + 1), share - len(lacking)
            self._left -= len(lacking)
            leader = alive[0] if alive[0].values else None
            for attempt in (
                yield [entry(s, task, not s.values and not s.failed, leader) for s in lacking]
            ):
                self._standings.add(attempt)
            if done and all(task in s.failures for s in alive):
                continue  # a task on which all fail tells nothing
            done.append(task)
            alive = [s for s in alive if task in s.values]
            tested = (
                len(done) >= rules.first_test
                and not (len(done) - rules.first_test) % rules.each_test
            )
            protected = elites if not set(old) <= set(done) else set()
            self.order = alive = self._sorted(alive, done, tested, protected)
            if tested and not protected and not last and len(alive) <= self._survivors:
                break
            if last and len(alive) == 1:
                break
        self.order = alive[: self._survivors]

    def _sorted(
        self, alive: list[Standing], done: list[int], tested: bool, protected: set[Standing]
    ) -> list[Standing]:
        """Best first, without those that the test drops."""
        if len(alive) < 2:
            return alive
        costs, rules = np.array([[s.values[task] for task in done] for s in alive]), self._rules
        by_ranks = rules.test == "friedman"
        means = shared_means(alive, self._scope)
        merit = elimination.ranks(costs).sum(axis=1) if by_ranks else np.zeros(len(alive))
        test = elimination.friedman_survivors if by_ranks else elimination.t_survivors
        kept = test(costs, rules.confidence) if tested else np.ones(len(alive), dtype=bool)
        order = np.lexsort((np.array([means[s] for s in alive]), merit))
        return [alive[i] for i in order if kept[i] or alive[i] in protected]

    def _unseen(self, iteration: int, size: int, rng: Generator) -> Iterator[Configuration]:
        """Around the elites, the better ones more often, and closer in each iteration."""
        encoding, elites = self._encoding, self._encoding.points(self.order)
        weights = np.arange(len(elites), 0, -1)
        spread = max(0.5 * size ** (-iteration / max(encoding.size - 1, 1)), 0.01)
        loyalty = min(iteration / self._survivors, 0.9)

        def child() -> Configuration | None:
            parent = elites[rng.choice(len(elites), p=weights / weights.sum())]
            drawn = np.where(rng.random(encoding.size) < loyalty, parent, rng.random(encoding.size))
            folded = np.abs((parent + spread * rng.normal(size=encoding.size) + 1) % 2 - 1)
            return encoding.decode(np.where(encoding.unordered, drawn, folded), rng)

        children = (child() for _ in range(10 * size if len(elites) else 0))
        anywhere = (encoding.decode(rng.random(encoding.size), rng) for _ in range(10 * size))
        for idea in itertools.chain(
            self._scope.starts, children, anywhere, encoding.fallbacks(rng)
        ):
            if idea and configuration_key(*idea) not in self._standings:
                yield idea
