"""Tickets between dispatchers that share nothing but the database."""

import json
import math
import time

import pytest

import tuner
from simho_metaheuristics.core.protocols import Progress
from simho_storage.database import Database
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tests.storage.conftest import database, kind, name, url  # noqa: F401
from tuner.app.build.strategies import load_strategy
from tuner.app.config.keys import Config
from tuner.core.draft import Draft
from tuner.core.protocols import Strategy
from tuner.core.rows import Prior, RunRow
from tuner.goals.tune.own import load_own
from tuner.goals.tune.policy import tune_goal
from tuner.goals.tune.spec import TuneSpec
from tuner.runtime.dispatcher import Dispatcher
from tuner.runtime.journal import Journal
from tuner.runtime.stored import StoredStudy
from tuner.runtime.tickets import Outcome, Ticket
from tuner.runtime.worker import Worker
from tuner.selectors.racing.guided import predictor

SPACE = {"x": {"low": 0.0, "high": 1.0}}


def goal_of(strategy=None, priors=(), **keys):
    spec = TuneSpec(target=lambda params: params["x"], space=SPACE, storage="memory", **keys)
    strategy = strategy or load_strategy(Config("tune", [])).build()
    return tune_goal(spec, load_own(spec), strategy, predictor, priors)


@pytest.fixture
def visit(database, name):  # noqa: F811
    """A dispatcher as a short-lived process would have it, and its journal."""
    database.create(name, False, {})
    journals = []

    def visit():
        for earlier in journals[-1:]:
            earlier.study.leave()
        goal = goal_of(runs=12)
        journals.append(Journal(Study(database.find(name)), goal.scope))
        return Dispatcher(journals[-1], goal), journals[-1]

    return visit


def outcome(attempt):
    if attempt.verdict is not None:
        return Outcome(Progress(0, attempt.verdict, True))
    score = attempt.params["x"]
    return Outcome(Progress(1, score), runs=[RunRow(attempt.first_task, 2, values=[score])])


def test_each_ticket_is_answered_by_another_and_counts_once(visit):
    while ticket := visit()[0].ask(lease=math.inf):
        ticket = Ticket(*json.loads(json.dumps(ticket)))
        answering, journal = visit()
        found = outcome(answering.attempt(ticket))
        assert not journal.study.workers() and answering.tell(ticket, found)
        assert not answering.tell(ticket, found) and not visit()[0].tell(ticket, found)
    history = visit()[1].refresh()
    assert (history.spent, history.reserved) == (12, 0)
    assert all(attempt.succeeded for attempt in history.attempts)
    assert {attempt.stage for attempt in history.attempts} == {"search", "validation", "verdict"}


def test_an_expired_ticket_is_asked_again_and_its_late_answer_is_dropped(visit):
    first, _ = visit()
    lasting, brief = first.ask(lease=math.inf), first.ask(lease=0.01)
    lost = first.attempt(brief)
    time.sleep(0.05)
    second, journal = visit()
    retry = second.attempt(second.ask(lease=math.inf))
    assert (retry.retries, retry.params) == (lost.number, lost.params)
    assert not first.tell(brief, outcome(lost))
    assert second.tell(lasting, outcome(second.attempt(lasting)))
    assert [a.state for a in journal.refresh().attempts] == ["pruned", "lost", "running"]


def test_priors_shape_proposals_and_never_the_answer():
    tuner.tune(
        lambda p, instance: -p["x"] - 100,
        SPACE,
        30,
        instances=["a"],
        study="old",
        storage="sqlite:///a.db",
    )
    with Database("sqlite:///a.db") as stored:
        priors = StoredStudy.open(stored, "old").table().priors("old")
    assert len(priors) == 30 and all(
        isinstance(p, Prior) and p.instance == "a" and p.digest for p in priors
    )

    def by_priors(draft, history, rng):
        ranked = sorted({p.candidate["x"] for p in history.scope.priors}, reverse=True)
        return draft.fill(Draft(params={"x": ranked[history.counted]}))

    goal = goal_of(Strategy([by_priors]), priors, attempts=3, repeats=1, validation_runs=0)
    Worker(journal := Journal(Study(MemoryBackend()), goal.scope), goal).work()
    tried = [attempt.params["x"] for attempt in journal.history.attempts]
    assert (
        journal.history.spent == 3
        and tried[0] == min(priors, key=lambda p: p.values).candidate["x"]
    )
    assert goal.answer(journal.history).params.x == min(tried)
