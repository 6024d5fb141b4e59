"""Mechanism B: a utility predictor and an uncertainty controller choose an arm."""

import itertools
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.selectors.controllers import Arms, Controller, Remembering, check_stages
from tuner.selectors.incremental import IncrementalSelector, Notable, qualities_by_arm
from tuner.selectors.predictors import Predictor, Utility
from tuner.selectors.shares import (
    check_divisible,
    check_share,
    portion,
    progress,
    resumable,
    resumed,
)

LATEST = 128
"""A predictor sees an arm's best attempt and this many of its latest."""


@dataclass
class Bandit(IncrementalSelector):
    """The arms are the heuristics. Each first gets `initial` attempts."""

    predictor: Predictor
    controller: Controller
    initial: int = 1
    decides = ("heuristic",)

    def __post_init__(self) -> None:
        check_stages(self.predictor, self.controller)
        require(self.initial >= 1, "initial", self.initial, "at least 1")

    def begin(self, scope: Scope) -> None:
        self._arms = {name: Notable(1, LATEST) for name in scope.heuristics}
        self._previous: Any = None

    def claimed(self, attempt: Attempt) -> None:
        if len(attempt.notes.get("probabilities", ())) == len(self._arms):
            self._previous = np.array(attempt.notes["probabilities"])

    def read(self, attempt: Attempt) -> None:
        if attempt.heuristic in self._arms:
            self._arms[attempt.heuristic].add(attempt)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        if draft.heuristic or isinstance(draft.init, Resume):
            return draft
        self.catch_up(history)
        names = list(self._arms)
        running = Counter(attempt.heuristic for attempt in history.running.values())
        pulls = np.array([arm.count + running[name] for name, arm in self._arms.items()], float)
        if pulls.min() < self.initial:
            name = names[rng.choice(np.flatnonzero(pulls == pulls.min()))]
            return draft.fill(Draft(heuristic=name, why="a first look at the heuristic"))

        used = progress(history)
        ahead = pulls.sum() * (1 - used) / max(used, 1e-6)
        seen = qualities_by_arm([arm.attempts() for arm in self._arms.values()])
        utilities = [self.predictor(qualities, ahead) for qualities in seen]
        probabilities = self.controller(Arms(utilities, pulls, used, self._previous))
        if not probabilities.any():  # every interval has closed
            probabilities = np.eye(len(names))[np.argmax([utility.low for utility in utilities])]
        arm = rng.choice(len(names), p=probabilities / probabilities.sum())
        remembers = isinstance(self.controller, Remembering)
        notes = {"probabilities": probabilities.tolist()} if remembers else {}
        why = _why(utilities[arm], probabilities[arm])
        return draft.fill(Draft(heuristic=names[arm], why=why, notes=notes))


@dataclass
class RunBandit(IncrementalSelector):
    """The arms are `runs` runs, and a pull resumes one until it is `growth` times as long.

    Each begins with `share` of the budget, and is judged by where it may be after `horizon`
    pulls. When none is worth another pull, a new set of runs begins.
    """

    predictor: Predictor
    controller: Controller
    runs: int = 8
    share: float = 0.01
    growth: float = 2.0
    horizon: int = 6
    decides = ("stop",)
    leads = True

    def __post_init__(self) -> None:
        check_stages(self.predictor, self.controller)
        check_share(self.share)
        require(2 <= self.runs <= 1000, "runs", self.runs, "2 to 1,000")
        require(1 < self.growth <= 100, "growth", self.growth, "a number above 1, at most 100")
        require(self.horizon >= 1, "horizon", self.horizon, "at least 1")

    def check(self, scope: Scope) -> None:
        check_divisible(scope)

    def begin(self, scope: Scope) -> None:
        self._set = 0

    def claimed(self, attempt: Attempt) -> None:
        self._set = max(self._set, attempt.notes.get("set", 0))

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        self.catch_up(history)
        runs = [self._attempts(history, run) for run in range(self.runs)]
        if [] in runs:
            return self._new_run(history.scope, self._set, runs.index([]))
        seen = qualities_by_arm([[attempt for attempt in run if attempt.finished] for run in runs])
        utilities = [
            self.predictor(qualities, max(self.horizon - len(qualities), 1)) for qualities in seen
        ]
        if free := [index for index, run in enumerate(runs) if resumable(run[-1])]:
            lengths = np.array([self.growth ** (len(runs[index]) - 1) for index in free])
            assured = max(u.low for u, run in zip(utilities, runs, strict=True) if run[0].finished)
            arms = Arms([utilities[i] for i in free], lengths, progress(history), None, assured)
            if (probabilities := self.controller(arms)).any():
                arm = rng.choice(len(free), p=probabilities)
                index, more = free[arm], lengths[arm] * (self.growth - 1)
                return resumed(runs[index][-1], portion(history.scope, self.share, more)).fill(
                    Draft(
                        slot=_slot(self._set, index, len(runs[index])),
                        why=_why(utilities[index], probabilities[arm]),
                    )
                )
        if not all(run[-1].finished for run in runs):
            return None
        return self._new_run(history.scope, self._set + 1, 0)

    def _attempts(self, history: History, run: int) -> list[Attempt]:
        slots = (_slot(self._set, run, pull) for pull in itertools.count())
        return [history.slots[s] for s in itertools.takewhile(history.slots.__contains__, slots)]

    def _new_run(self, scope: Scope, number: int, run: int) -> Draft:
        why = f"run {run + 1} of {self.runs} in set {number + 1}"
        stop = portion(scope, self.share)
        return stop.fill(
            Draft(slot=_slot(number, run, 0), pausable=True, why=why, notes={"set": number})
        )


def _slot(number: int, run: int, pull: int) -> str:
    return f"pull:{number}:{run}:{pull}"


def _why(utility: Utility, probability: float) -> str:
    _, low, high = utility
    promise = f"{low:.2f} to {high:.2f}" if high > low else f"{low:.2f}"
    return f"utility {promise}, chosen with probability {probability:.2f}"
