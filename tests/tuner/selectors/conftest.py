"""Presets on scripted heuristics, whose results are known in advance."""

import math
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.protocols import Evaluated, Progress, Run
from simho_metaheuristics.core.space import Space
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.build.strategies import load_strategy
from tuner.app.config.keys import Config
from tuner.core.scope import Budget, HeuristicSpec, Scope
from tuner.goals.solve.goal import Solve
from tuner.runtime.journal import Journal
from tuner.runtime.worker import Worker


@dataclass
class ScriptedRun(Run):
    """Its script is given the run, and returns its score. It may set `end` and `limit`."""

    script: Any
    x: float
    luck: float
    start: Any
    end: Any
    evaluations: int = 0
    limit: float = math.inf

    def advance(self, evaluations):
        self.evaluations += evaluations
        self.score = self.script(self) if self.evaluations else math.inf
        self.evaluations = min(self.evaluations, self.limit)
        return Progress(self.evaluations, self.score, self.evaluations >= self.limit)

    def elite(self):
        return [Evaluated(self.end, self.score)]

    def checkpoint(self):
        return {"evaluations": self.evaluations}

    def restore(self, checkpoint):
        self.evaluations = checkpoint["evaluations"]


@dataclass(frozen=True)
class Scripted:
    script: Any
    x: float
    population: int = 5

    def start(self, problem, initial, rng):
        start = initial[0] if len(initial) else problem.domain.sample(rng)
        return ScriptedRun(self.script, self.x, rng.random(), start, start)


@pytest.fixture
def play():
    """Runs a strategy on a unit box, and returns the history. Each script is a heuristic with
    one parameter, x from 0 to 1."""

    def run(strategy, scripts, evaluations=None, attempts=None, keys=None, seed=0, axes=2):
        scripts = scripts if isinstance(scripts, dict) else {"only": scripts}
        space = Space.parse({"x": {"low": 0, "high": 1}})
        specs = {n: HeuristicSpec(n, space, partial(Scripted, s)) for n, s in scripts.items()}
        box = Box(np.zeros(axes), np.ones(axes))
        problem = SimpleNamespace(name="box", traits={"box", "bits"}, domain=box)
        scope = Scope(specs, problem, Budget(attempts, evaluations), seed)
        loaded = load_strategy(Config("solve", [("strategy", strategy), *(keys or {}).items()]))
        loaded.check(scope)
        journal = Journal(Study(MemoryBackend()), scope)
        Worker(journal, Solve(scope, loaded.build())).work()
        assert not [a.error for a in journal.history.attempts if "Traceback" in (a.error or "")]
        return journal.history

    return run
