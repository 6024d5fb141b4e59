import time
from dataclasses import dataclass, field

import pytest

from benchmarks.workers.workload import Constant, Nothing
from simho_metaheuristics.core.info import ProblemInfo
from simho_metaheuristics.core.space import Space
from simho_storage.database import Database
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.core.protocols import Strategy
from tuner.core.scope import Budget, HeuristicSpec, Scope
from tuner.goals.solve.goal import Solve
from tuner.runtime.journal import Journal
from tuner.runtime.pace import Pace
from tuner.runtime.worker import Worker


@dataclass
class Batches(Constant):
    """Slow evaluations in generations of ten. Notes each slice, and what was reserved for it."""

    study: Study = None
    slices: list = field(default_factory=list)

    def ready(self):
        return 10 - self.done % 10

    def advance(self, evaluations):
        if evaluations:
            (record,) = self.study.running()
            self.slices.append((evaluations, record.at_risk, record.spent == self.done))
            time.sleep(0.3)
        return super().advance(evaluations)


def work(study, run, problem, evaluations):
    spec = HeuristicSpec("h", Space({}), lambda: run)
    goal = Solve(Scope({"h": spec}, problem, Budget(1)), Strategy([]), evaluations)
    journal = Journal(study, goal.scope)
    Worker(journal, goal).work()
    return journal.history.attempts[0]


def test_slices_are_as_wide_as_the_problem_and_each_is_saved():
    with Database("sqlite:///a.db") as database:
        study = Study(database.create("s", False, {}))
        run = Batches([0.0], 1.0, 0.0, study=study)
        attempt = work(study, run, Nothing(ProblemInfo(parallel=4)), 25)
    assert run.slices == [(size, size, True) for size in (4, 4, 2, 4, 4, 2, 4, 1)]
    assert attempt.spent == 25 and attempt.curve[-1] == (25, 1.0)


def test_marks_fall_on_round_budgets_of_the_study():
    attempt = work(Study(MemoryBackend()), Constant([0.0], 1.0, 0.0), Nothing(), 100)
    steps = sorted(step for step, _ in [*attempt.curve, *attempt.marks])
    assert steps == [*range(1, 9), 10, 15, 16, 20, 25, 30, 32, 40, 50, 60, 64, 70, 80, 100]


@pytest.mark.parametrize(("unit_seconds", "slice", "allowance"), [(1e-6, 5e4, 1e5), (0.5, 1, 1)])
def test_pace_follows_the_cost_of_an_evaluation(unit_seconds, slice, allowance):
    pace = Pace()
    for _ in range(6):
        pace.observe(units := pace.slice(10**9), units * unit_seconds)
    assert (pace.slice(10**9), pace.allowance) == pytest.approx((slice, allowance), rel=0.01)
    pace.observe_save(seconds=60, cpu_seconds=0.001)
    assert pace.save_interval == 5 and (pace.allowance == 1) == (allowance == 1)


def test_a_kill_risks_little_of_a_small_budget():
    pace = Pace(budget=600)
    pace.observe(50, 0.05)
    pace.observe_save(seconds=0.2, cpu_seconds=0.001)
    assert pace.allowance == 12
