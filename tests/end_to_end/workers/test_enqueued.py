"""Trials that stock Optuna adds to our studies."""

import optuna
import pytest
from sqlalchemy.pool import NullPool

import tuner
from simho_storage.database import Database
from simho_storage.engines import parse_url
from simho_storage.optuna.tables import trials
from simho_storage.records import Limit, Update
from simho_storage.study import Study
from tests.contracts.test_strategies import PRESETS, Objective, goal_of, work

FILE = "sqlite:///simho.db"
SPACE = {
    "x": {"low": 0, "high": 1},
    "mode": ["plain", "deep"],
    "depth": {"type": "int", "low": 1, "high": 9, "when": "mode == 'deep'"},
}
NEEDLE = {"x": 0.123456, "mode": "plain"}


def needle(params, seed):
    return seed % 7 / 100 + (0 if params == NEEDLE else 1 + params["x"])


def tune(runs, url=FILE, name="mine", **options):
    return tuner.tune(needle, SPACE, runs, storage=url, study=name, **options)


def stock(url=FILE, name="mine"):
    address = parse_url(url).render_as_string(hide_password=False)
    storage = optuna.storages.RDBStorage(address, {"poolclass": NullPool})
    return optuna.load_study(study_name=name, storage=storage)


def numbers(url, name):
    """From the table, since Optuna hides one of two trials that share a number."""
    with Database(url) as database:
        rows = trials.select().filter_by(study_id=database.find(name).study_id)
        return sorted(
            row.number for row in database.transact(lambda c: c.execute(rows).all(), False)
        )


def test_an_enqueued_trial_is_tried_once_and_numbers_stay_unique(url, name):
    options = {"strategy": "optuna", "sampler": "random"}
    tune(20, url, name, **options)
    study = stock(url, name)
    number = len(study.trials)
    study.enqueue_trial({"target.x": NEEDLE["x"], "target.mode": "plain", "target.depth": 3})
    study.add_trial(optuna.trial.create_trial(value=5.0))
    result = tune(60, url, name, workers=2, **options)

    found = stock(url, name).trials
    assert result.params == NEEDLE and numbers(url, name) == list(range(len(found)))
    assert [t.number for t in found if t.params.get("target.x") == NEEDLE["x"]] == [number]
    assert found[number].state.name == "COMPLETE" and found[number + 1].value == 5


@pytest.mark.parametrize("strategy", ["auto", "irace", "frace"])
def test_an_enqueued_configuration_can_win_a_race(strategy):
    tune(30, strategy=strategy)
    stock().enqueue_trial(NEEDLE)
    assert tune(110, strategy=strategy).params == NEEDLE == stock().user_attrs["best_params"]


@pytest.mark.parametrize("preset", ["auto", *PRESETS])
def test_every_preset_goes_on_around_an_enqueued_attempt(preset):
    with Database(FILE) as database:
        goal = goal_of(preset, Objective(), evaluations=300, attempts=6)
        backend, heuristic = database.create("mine", False, {}), list(goal.scope.heuristics)[-1]
        study = optuna.load_study(study_name="mine", storage=tuner.BatchedStorage(database))
        study.enqueue_trial({"heuristic": heuristic})
        first, *others = work(goal, backend).attempts
    assert (first.heuristic, first.trial, first.enqueued) == (heuristic, 0, 1) and first.succeeded
    assert others and not any(other.enqueued for other in others)


@pytest.mark.parametrize(
    ("params", "cause"),
    [({"y": 1}, "unknown parameter 'y'"), ({"x": 7}, "x=7: expected"), ({"x": "a"}, "x='a'")],
)
def test_an_enqueued_trial_that_does_not_fit_fails_with_its_cause(params, cause, caplog):
    tune(10)
    (study := stock()).enqueue_trial(params)
    number = study.trials[-1].number
    tune(10)
    assert f"still wait ({number})" in caplog.text
    tune(30)
    trial = stock().trials[number]
    assert (
        trial.state.name == "FAIL" and cause in trial.user_attrs["error"] and cause in caplog.text
    )


def test_a_waiting_trial_goes_to_one_worker_and_loses_a_number_that_it_shared(database, url, name):
    first, second = (Study(database.create(name, False, {})) for _ in range(2))
    first.claim(1, None, True, Limit(), Update({}))
    stock(url, name).enqueue_trial({})
    [waiting] = second.enqueued()
    shared = trials.update().filter_by(trial_id=waiting.key).values(number=0)
    database.transact(lambda connection: connection.execute(shared), write=True)

    claims = [
        s.claim(1, None, True, Limit(), Update({}), None, waiting.key) for s in (first, second)
    ]
    assert claims[0].trial == 1 and claims[1] is None and numbers(url, name) == [0, 1]
