"""What every preset in conf/strategy must do."""

import contextlib
import copy
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.commands.solve import prepare
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config
from tuner.core.protocols import Strategy
from tuner.runtime.journal import Journal
from tuner.runtime.worker import Worker

TREES = {name: Catalog().load("strategy", name) for name in Catalog().names("strategy")}
PRESETS = [name for name, tree in TREES.items() if "paper" in tree["about"]]
BOX = {"problem.bounds": [[-4, 5]] * 2, "heuristic": ["de", "pso", "nelder_mead"]}
BITS = {"problem.bits": 60}
MIXED = {
    "problem.space": {
        "a": {"low": 0, "high": 3},
        "b": [0, 1, 2],
        "c": {"low": 0, "high": 1, "when": "b == 1"},
    },
    "problem.forbidden": ["b == 2 and a > 1"],
    "heuristic": ["de", "nelder_mead"],
}
PERMUTATION = {"problem.permutation": 20, "heuristic": ["discrete_ga", "ils"]}

every_preset = pytest.mark.parametrize("preset", PRESETS)


class Death(BaseException):
    """Ends a worker in the middle of an evaluation, with nothing settled."""


class SharedMemory(MemoryBackend):
    def __init__(self):
        super().__init__()
        self._lock = threading.Lock()

    def transact(self, work, write):
        with self._lock:
            return super().transact(work, write)


class Objective:
    def __init__(self, change=lambda cost, calls: cost):
        self.costs, self._change = [], change

    def __call__(self, x):
        x = np.array(list(x.values()) if isinstance(x, dict) else x, float)
        cost = float(np.sum((1 + np.arange(len(x))) * (x * x - 3 * np.cos(6 * x) + 3)))
        self.costs.append(math.inf)
        self.costs[-1] = cost = self._change(cost, len(self.costs))
        return cost


def goal_of(preset, objective, domain=None, **budget):
    domain = domain or (BITS if TREES[preset].get("suits") == ["bits"] else BOX)
    keys = {"problem": "function", "problem.objective": objective, "strategy": preset, **domain}
    return prepare(Config("solve", [*keys.items(), ("budget", budget)])).goal


def work(goal, backend=None):
    journal = Journal(Study(backend or MemoryBackend()), goal.scope)
    Worker(journal, goal).work()
    history = journal.refresh()
    assert not [a.error for a in history.attempts if "tuner/" in (a.error or "")]
    return history


@every_preset
def test_it_is_classified_and_states_its_departures(preset):
    about = TREES[preset]["about"]
    *criteria, utility = about["taxonomy"].items()
    assert [component for component, _ in criteria] == ["heuristic", "parameters", "start", "stop"]
    criteria = {criterion for _, criterion in criteria}
    assert criteria <= {None, "fixed", "scheduled", "adaptive"}
    assert utility[1] in (("EMQ", "EQI", "EMQ+EQI") if "adaptive" in criteria else (None,))
    assert about["departures"] and all(isinstance(text, str) for text in about["departures"])
    assert set(TREES[preset].get("prefers", ())) <= {"all", *Catalog().names("heuristic")}


@every_preset
@pytest.mark.parametrize("evaluations", [1, 59])
def test_it_spends_exactly_its_evaluations(preset, evaluations):
    objective = Objective()
    history = work(goal_of(preset, objective, evaluations=evaluations))
    assert len(objective.costs) == history.spent == evaluations
    assert history.best.cost == min(objective.costs)


@every_preset
def test_it_keeps_to_attempts_and_to_seconds(preset):
    assert work(goal_of(preset, Objective(), attempts=3, evaluations=10_000)).counted <= 3
    assert work(goal_of(preset, Objective(), attempts=1)).counted == 1
    goal = goal_of(preset, Objective(), seconds=0.03)
    assert all(a.seconds or a.until < 10**9 for a in work(goal).attempts)


@every_preset
def test_a_new_worker_decides_as_an_old_one_does_whatever_the_costs(preset):
    """On costs that are tiny and negative, and fail for a stretch."""
    objective = Objective(lambda cost, calls: math.nan if 30 < calls < 90 else (cost - 99) * 2**-70)
    goal = goal_of(preset, objective, evaluations=300)
    pristine = copy.deepcopy(goal.strategy)

    def both(draft, history, rng):
        twin = copy.deepcopy(rng)
        old = goal.strategy.select(history, rng)
        if len(history.attempts) % 4 == 2:
            assert repr(copy.deepcopy(pristine).select(history, twin)) == repr(old)
        return old

    history = work(replace(goal, strategy=Strategy([both])))
    assert len(objective.costs) == 300 and history.best.cost == np.nanmin(objective.costs)


@every_preset
def test_four_workers_survive_a_death_and_a_larger_budget(preset):
    backend, lock, calls = SharedMemory(), threading.Lock(), []

    def objective(x):
        with lock:
            calls.append(x)
            if len(calls) == 70:
                raise Death
        time.sleep(0)
        return Objective()(x)

    def join(goal):
        with contextlib.suppress(Death):
            work(goal, backend)

    for budget in (200, 300):
        goals = [goal_of(preset, objective, evaluations=budget) for _ in range(4)]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(join, goals))
        history = work(goals[0], backend)
        assert len(calls) <= history.spent == budget and not history.running
    assert [a.state for a in history.attempts].count("lost") == 1
    slots = [a.slot for a in history.finished if a.slot]
    assert len(set(slots)) == len(slots)
    parents = [a.parent for a in history.finished if a.parent is not None]
    assert len(set(parents)) == len(parents)


@every_preset
def test_it_runs_on_other_domains_and_on_a_constant(preset):
    suits = TREES[preset].get("suits", ["mixed", "permutation"])
    for domain in [
        d for trait, d in [("mixed", MIXED), ("permutation", PERMUTATION)] if trait in suits
    ]:
        assert work(goal_of(preset, Objective(), domain, evaluations=100)).spent == 100
    assert work(goal_of(preset, Objective(lambda *_: 7.0), evaluations=100)).best.cost == 7
