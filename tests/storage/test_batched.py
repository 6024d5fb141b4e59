import time
from concurrent.futures import ThreadPoolExecutor

import optuna
import pytest
from optuna.testing.pytest_storages import StorageTestCase
from sqlalchemy import Engine, event

from simho_storage.batched.storage import BatchedStorage
from simho_storage.engines import parse_url


# On MySQL, Optuna's schema keeps whole seconds, and the suite compares microseconds.
@pytest.mark.parametrize("kind", ["sqlite", "postgres"], indirect=True, scope="session")
class TestConformance(StorageTestCase):
    @pytest.fixture
    def storage(self, database):
        storage = BatchedStorage(database)
        for study in storage.get_all_studies():
            storage.delete_study(study._study_id)
        yield storage
        storage.flush()


def objective(trial):
    x = trial.suggest_float("x", -1, 1) + trial.suggest_categorical("c", [0, 1, 2])
    trial.set_user_attr("note", {"x": x})
    for step in range(3):
        trial.report(x, step)
        if trial.should_prune():
            raise optuna.TrialPruned
    return x


def run(storage, name):
    sampler = optuna.samplers.TPESampler(seed=1, n_startup_trials=4)
    study = optuna.create_study(storage=storage, sampler=sampler, study_name=name)
    study.enqueue_trial({"x": 0.25})
    study.optimize(objective, n_trials=15)
    return study


def essence(study):
    return [(t.state, t.params, t.value, t.intermediate_values, t.user_attrs) for t in study.trials]


def test_stock_optuna_reads_the_study_that_it_would_have_made(database, url, name):
    ours = run(BatchedStorage(database), name)
    stock = optuna.storages.RDBStorage(parse_url(url).render_as_string(hide_password=False))
    read = optuna.load_study(study_name=name, storage=stock)
    assert essence(read) == essence(ours) == essence(run(None, name))
    assert {trial.state.name for trial in read.trials} == {"COMPLETE", "PRUNED"}
    stock.engine.dispose()


def test_each_enqueued_trial_runs_once(database, name):
    study = optuna.create_study(storage=BatchedStorage(database), study_name=name)
    for x in range(24):
        study.enqueue_trial({"x": x})
    seen = []

    def work(storage):
        mine = optuna.load_study(study_name=name, storage=storage)
        mine.optimize(lambda trial: seen.append(trial.suggest_int("x", 0, 99)) or 0, n_trials=6)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, [BatchedStorage(database) for _ in range(4)]))
    assert sorted(seen) == list(range(24)) == [trial.number for trial in study.trials]


def test_others_see_a_running_trial_with_no_further_call(database, name):
    trial = optuna.create_study(storage=BatchedStorage(database), study_name=name).ask()
    x = trial.suggest_float("x", 0, 1)
    other = optuna.load_study(study_name=name, storage=BatchedStorage(database))
    deadline = time.monotonic() + 60
    while other.trials[0].params != {"x": x}:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    other.tell(0, 5.0)
    with pytest.raises(optuna.exceptions.UpdateFinishedTrialError):
        trial.study.tell(trial, 6.0)
    assert trial.study.best_value == 5.0


def test_a_cache_does_not_outlive_its_study():
    first, second = BatchedStorage("sqlite:///a.db"), BatchedStorage("sqlite:///a.db")
    assert len(run(first, "s").trials) == 15
    optuna.delete_study(study_name="s", storage=second)
    optuna.create_study(study_name="s", storage=second).optimize(lambda _: 7, n_trials=20)
    assert [t.value for t in optuna.load_study(study_name="s", storage=first).trials] == [7] * 20


def test_reading_again_asks_only_for_what_is_new():
    run(BatchedStorage("sqlite:///a.db"), "s")
    reader, statements = BatchedStorage("sqlite:///a.db"), []
    before = reader.get_all_trials(1)

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        assert reader.get_all_trials(1) == before
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert sum(statement.startswith("SELECT") for statement in statements) == 1
