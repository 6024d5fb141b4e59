"""Attempts with 7 parameters and 6 reports that cost nothing, for us and for stock Optuna."""

import time
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import optuna

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.info import ProblemInfo
from simho_metaheuristics.core.protocols import Evaluated, Progress, Run
from simho_metaheuristics.core.space import Space
from tuner.core.protocols import Strategy
from tuner.core.scope import Budget, HeuristicSpec, Scope
from tuner.goals.solve.goal import Solve
from tuner.selectors.sampled import Sampled

NAMES = [f"x{index}" for index in range(7)]
REPORTS = [1, 2, 4, 8, 16, 32]
SAMPLERS = {"random": optuna.samplers.RandomSampler, "tpe": optuna.samplers.TPESampler}

optuna.logging.set_verbosity(optuna.logging.ERROR)


@dataclass(frozen=True)
class Nothing:
    """A problem that no run evaluates."""

    info: ProblemInfo = field(default_factory=ProblemInfo)
    name, traits, domain = "nothing", frozenset(), Box(np.full(7, -5.0), np.full(7, 5.0))


def bowl(x):
    return float(np.sum(np.square(np.subtract(x, 0.3))))


@dataclass
class Constant(Run):
    """A heuristic and its run in one. Its score is a function of its parameters."""

    x: list
    score: float
    pause: float
    done: int = 0

    def start(self, problem, initial, rng):
        return self

    def advance(self, evaluations):
        if self.pause and evaluations and not self.done:
            time.sleep(self.pause)
        self.done += evaluations
        return Progress(self.done, self.score)

    def elite(self):
        return [Evaluated(np.array(self.x), self.score)]

    def checkpoint(self):
        return {"done": self.done}

    def restore(self, checkpoint):
        self.done = checkpoint["done"]


def our_goal(sampler, attempts=None, seconds=None, function=bowl, seed=0, pause=0.0):
    """`pause` is the time that an attempt sleeps, in its first evaluation."""
    space = Space.parse({name: {"type": "float", "low": -5, "high": 5} for name in NAMES})
    spec = HeuristicSpec("h", space, partial(_build, function, pause))
    scope = Scope({"h": spec}, Nothing(), Budget(attempts, None, seconds), seed)
    return Solve(scope, Strategy([Sampled(SAMPLERS[sampler])]), REPORTS[-1])


def stock_objective(trial, function=bowl):
    """It stores what our trials hold, and no solution."""
    score = function([trial.suggest_float(f"h.{name}", -5, 5) for name in NAMES])
    for step in REPORTS:
        trial.report(score, step)
    trial.set_user_attr("attempt", trial.number)
    trial.set_user_attr("spent", REPORTS[-1])
    return score


def _build(function, pause, **params):
    x = [params[name] for name in NAMES]
    return Constant(x, function(x), pause)
