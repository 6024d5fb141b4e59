"""Which method is better, and whether the difference is real."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError, require
from tuner.analysis.comparison.curves import Curve, Runs, areas, mean_curve, spaced
from tuner.core.milestones import milestones
from tuner.stats import rank_tests
from tuner.stats.friedman import Friedman

MAX_METHODS, MAX_PAPER_POINTS = 100, 100_000
USUAL_BUDGETS = 5


@dataclass(frozen=True)
class Protocol:
    on_curve_points: bool = False
    """Kruskal-Wallis takes the points of the mean curves, as in the XF-OPT/META paper."""
    first_call: float | None = None
    last_call: float | None = None
    alpha: float = 0.05
    budgets: Sequence[float] = ()
    targets: Sequence[float] = ()


class Contest:
    """All methods on one instance. Values are minimized."""

    def __init__(self, curves: dict[str, list[Curve]], runs: Runs, protocol: Protocol) -> None:
        self.curves, self.methods, self._runs, self._protocol = curves, [*curves], runs, protocol
        self.finals = [np.array([curve.final for curve in own]) for own in curves.values()]
        self._valued = [curve for own in curves.values() for curve in own if len(curve.calls)]
        self.grid = self._grid()
        self.tests = rank_tests.rank_sums(self.finals)
        self.best = self._unbeaten(self.tests)
        self.kruskal = rank_tests.kruskal(self._samples())

    def best_at(self, budget: float) -> list[str]:
        values = [np.array([c.at([budget])[0] for c in own]) for own in self.curves.values()]
        return self._unbeaten(rank_tests.rank_sums(values))

    def beats(self, method: str) -> list[str]:
        """Those that it is significantly better than."""
        duels = [
            (a, b) if test.a12 > 0.5 else (b, a)
            for (a, b), test in self.tests.items()
            if test.p < self._protocol.alpha
        ]
        return [self.methods[loser] for winner, loser in duels if self.methods[winner] == method]

    @cached_property
    def targets(self) -> Array:
        if self._protocol.targets:
            return self._runs.sign * np.array(self._protocol.targets)
        if self._runs.usual_targets is not None:
            return self._runs.usual_targets
        if not self._valued:
            return np.zeros(1)
        best = min(curve.values[-1] for curve in self._valued)
        start = np.median([curve.at(self.grid[:1]) for curve in self._valued])
        return np.append(best + max(start - best, 0) * np.logspace(0, -3, 19), best)

    def reached(self, method: str, calls: Array) -> Array:
        """The share of all pairs of a run and a target."""
        values = np.array([curve.at(calls) for curve in self.curves[method]])
        missed = np.searchsorted(np.sort(self.targets), values)
        return np.asarray(1 - missed.mean(axis=0) / len(self.targets))

    def summary(self) -> dict[str, Any]:
        kruskal, pairs = self.kruskal, []
        for (a, b), test in self.tests.items():
            t, p = kruskal.conover[a, b] if kruskal else (None, None)
            names = {"first": self.methods[a], "second": self.methods[b]}
            conover = {"conover_t": t and t * self._runs.sign, "conover_p": p}
            pairs.append(names | conover | {"rank_sum_p": test.p, "a12": test.a12})
        return {
            "methods": dict(
                zip(self.methods, map(self._figures, self.methods, self.finals), strict=True)
            ),
            "kruskal": {key: kruskal and kruskal._asdict()[key] for key in ("h", "p", "effect")},
            "pairs": pairs,
        }

    def _figures(self, method: str, finals: Array) -> dict[str, Any]:
        sign, spread = self._runs.sign, len(finals) > 1 and np.isfinite(finals).all()
        area = areas(self.curves[method], self.grid).mean() if len(self.grid) > 1 else math.nan
        return {
            "runs": len(finals),
            "auc": sign * float(area),
            "best": sign * float(finals.min()),
            "mean_final": sign * float(finals.mean()),
            "median_final": sign * float(np.median(finals)),
            "sd_final": float(finals.std(ddof=1)) if spread else None,
            "targets_reached": float(self.reached(method, np.array([math.inf]))[0]),
            "statistically_best": method in self.best,
        }

    def _grid(self) -> Array:
        """From where every run that ever has a value has one."""
        if not self._valued:
            return np.zeros(0)
        first = max(self._protocol.first_call or 0, *(curve.calls[0] for curve in self._valued))
        calls = np.concatenate([[first], *(curve.calls for curve in self._valued)])
        if self._runs.stepwise and calls.max() > first:
            calls = np.append(calls, spaced(first, calls.max(), 2001, self._runs.unit != "seconds"))
        return np.unique(calls[calls >= first])

    def _samples(self) -> list[Array]:
        if not (self._protocol.on_curve_points and len(self.grid)):
            return self.finals
        allowed = f"runs, as these curves have more than {MAX_PAPER_POINTS:,} points"
        require(len(self.grid) <= MAX_PAPER_POINTS, "protocol", "paper", allowed)
        return [mean_curve(own, self.grid) for own in self.curves.values()]

    def _unbeaten(self, tests: dict[rank_tests.Pair, rank_tests.RankSum]) -> list[str]:
        indices = rank_tests.unbeaten(len(self.methods), tests, self._protocol.alpha)
        return [self.methods[index] for index in indices]


class Comparison:
    def __init__(self, runs: Runs, protocol: Protocol | None = None) -> None:
        self.runs, self.protocol, self.methods = runs, protocol or Protocol(), runs.methods
        if len(self.methods) > MAX_METHODS:
            raise InputError(f"{len(self.methods):,} methods; compare takes at most {MAX_METHODS}")
        last = self.protocol.last_call or math.inf
        curves = {
            instance: {m: [c.until(last) for c in own[m]] for m in self.methods if m in own}
            for instance, own in runs.curves.items()
        }
        ends = [c.calls[-1:] for own in curves.values() for each in own.values() for c in each]
        self.last = float(np.concatenate(ends).max(initial=0))
        self._check_calls()
        self.runs = replace(runs, curves=curves)
        self.contests = {name: Contest(own, runs, self.protocol) for name, own in curves.items()}
        self.shared = [c for c in self.contests.values() if c.methods == self.methods]
        """The instances on which every method ran."""
        self.friedman: Friedman | None = None
        if len(self.shared) > 1 and len(self.methods) > 1:
            means = np.array([[finals.mean() for finals in c.finals] for c in self.shared])
            self.friedman = Friedman(means)

    @cached_property
    def first(self) -> float:
        return min((float(c.grid[0]) for c in self.contests.values() if len(c.grid)), default=0)

    @cached_property
    def best_by_budget(self) -> dict[float, dict[str, list[str]]]:
        """The statistically best methods on each instance."""
        budgets = self.protocol.budgets or self._usual_budgets()
        return {
            int(b) if b == int(b) else b: {name: c.best_at(b) for name, c in self.contests.items()}
            for b in sorted(budgets)
        }

    def counts(self, best: Sequence[Sequence[str]]) -> dict[str, int]:
        return {method: sum(method in names for names in best) for method in self.methods}

    @cached_property
    def ranking(self) -> list[str]:
        """By mean rank; then, or without one, by the chance that a run beats another method's."""
        chances: dict[str, list[float]] = {method: [] for method in self.methods}
        for contest in self.contests.values():
            for (a, b), test in contest.tests.items():
                chances[contest.methods[a]].append(test.a12)
                chances[contest.methods[b]].append(1 - test.a12)
        ranks = dict(zip(self.methods, self.friedman.ranks, strict=True)) if self.friedman else {}
        return sorted(self.methods, key=lambda m: (ranks.get(m, 0), -np.mean(chances[m] or [0])))

    @cached_property
    def summary(self) -> dict[str, Any]:
        friedman = self.friedman
        return {
            "value": self.runs.value,
            "unit": self.runs.unit,
            "maximize": self.runs.maximize,
            "protocol": "paper" if self.protocol.on_curve_points else "runs",
            "ranking": self.ranking,
            "instances": {name: contest.summary() for name, contest in self.contests.items()},
            "statistically_best": self.counts([c.best for c in self.contests.values()]),
            "budgets": [
                {"budget": budget, "statistically_best": self.counts([*best.values()])}
                for budget, best in self.best_by_budget.items()
            ],
            "friedman": friedman
            and {
                "statistic": friedman.statistic,
                "p": friedman.p,
                "ranks": dict(zip(self.methods, friedman.ranks.tolist(), strict=True)),
                "critical_difference": friedman.critical_difference(self.protocol.alpha),
            },
        }

    def _usual_budgets(self) -> list[float]:
        if self.first >= self.last or len(self.methods) < 2:
            return []
        marks = [m for m in milestones(int(self.last)) if m >= max(self.first, self.last / 100)]
        picks = np.linspace(0, len(marks) - 1, USUAL_BUDGETS if marks else 0).round()[:-1]
        return [*{*(marks[int(pick)] for pick in picks), self.last}]

    def _check_calls(self) -> None:
        first, within = self.protocol.first_call, f"at most {self.last:g}, where the runs end"
        if not self.last and self.protocol.last_call:
            raise InputError(f"last_call={self.protocol.last_call:g}: no run has a value by then")
        require(not first or first <= self.last, "first_call", first, within)
        for budget in self.protocol.budgets:
            require(0 < budget <= self.last, "budgets", budget, f"above 0 and {within}")
