"""Poolers, missing rights, and what a server cannot hold."""

import shutil
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from sqlalchemy import create_engine, text

import tuner
from benchmarks.workers.databases import pooled
from simho_storage.database import MAX_HANG_UPS, Database
from simho_storage.engines import parse_url
from simho_storage.errors import StorageRefusedError
from simho_storage.records import Limit, Update
from simho_storage.study import Study

SPACE = {"x": {"low": 0, "high": 1}}


def on(*kinds):
    return pytest.mark.parametrize("kind", kinds, indirect=True, scope="session")


@pytest.fixture
def no_waiting(monkeypatch):
    def wait(*_):
        raise AssertionError("it waited for what cannot pass")

    monkeypatch.setattr(Database, "_wait", wait)


def spend(url, name="shared"):
    with Database(url) as database:
        study = Study(database.create(name, False, {}))
        while record := study.claim(1, None, True, Limit(attempts=40), Update({})):
            study.save(record.number, Update({}, "complete", 1))
        return study.ledger.attempts


@on("postgres")
@pytest.mark.skipif(not shutil.which("pgbouncer"), reason="PgBouncer is not installed")
@pytest.mark.parametrize("connections", [1, 3])
def test_workers_start_together_behind_pgbouncer(empty_url, connections):
    with pooled(empty_url, connections) as url, ProcessPoolExecutor(4) as workers:
        assert list(workers.map(spend, [url] * 4)) == [40] * 4
        result = tuner.tune(lambda params: params["x"], SPACE, 20, storage=url, workers=2)
        assert tuner.launch("show", [result.study, f"storage.url={url}"]).workers == 0


@on("postgres")
def test_nothing_outlasts_a_transaction_in_its_session(empty_url):
    """A pooler gives the session to another client next."""
    traces = """SELECT (SELECT count(*) FROM pg_prepared_statements),
        (SELECT count(*) FROM pg_settings WHERE source = 'session' AND name LIKE 'idle%'),
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())"""
    with Database(empty_url) as database:
        study = Study(database.create("mine", False, {}))
        for _ in range(10):
            study.claim(1, None, True, Limit(), Update({}))
        assert database.transact(lambda c: c.execute(text(traces)).one(), False) == (0, 0, 0)


@contextmanager
def user_with(url, rights):
    server, user = parse_url(url), f"simho_{uuid.uuid4().hex[:12]}"
    if server.get_backend_name() == "postgresql":
        start = [f"CREATE USER {user} PASSWORD 'word'"]
        start += [f"GRANT {rights} ON ALL TABLES IN SCHEMA public TO {user}"]
        start += [f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {user}"]
        end = [f"DROP OWNED BY {user}", f"DROP USER {user}"]
    else:
        start = [f"CREATE USER {user} IDENTIFIED BY 'word'"]
        start += [f"GRANT {rights} ON {server.database}.* TO {user}"]
        end = [f"DROP USER {user}"]
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        try:
            for statement in start:
                connection.execute(text(statement))
            yield server.set(username=user, password="word").render_as_string(hide_password=False)
        finally:
            for statement in end:
                connection.execute(text(statement))
    engine.dispose()


@on("postgres", "mysql")
@pytest.mark.parametrize("denied", ["INSERT", "UPDATE", "DELETE"])
def test_a_missing_right_is_refused_before_any_run(url, name, denied, no_waiting):
    tuner.tune(lambda params: params["x"], SPACE, 6, storage=url, study=name)
    calls, rights = [], {"SELECT", "INSERT", "UPDATE", "DELETE"} - {denied}
    with user_with(url, ", ".join(rights)) as limited:
        with pytest.raises(StorageRefusedError, match="denied") as refusal:
            tuner.tune(lambda params: calls.append(1), SPACE, 6, storage=limited)
        assert not calls and "continues" not in str(refusal.value)
        assert tuner.launch("show", [name, f"storage.url={limited}"]).study == name


@pytest.mark.parametrize(
    ("space", "cause", "refusing"),
    [
        (
            {"model": [f"{'long-' * 8}{n}" for n in range(2500)]},
            "choices of target.model",
            ["mysql"],
        ),
        ({"c": [1, 2], "C": [3, 4]}, "target.c and target.C for one", ["mysql"]),
        ({"n" * 600: [1, 2]}, "more than 512 characters", ["mysql", "postgres"]),
    ],
)
def test_parameters_are_stored_whole_or_refused_by_name(space, cause, refusing, kind, url, name):
    calls = []

    def tune():
        options = {"strategy": "optuna", "sampler": "random", "storage": url, "study": name}
        return tuner.tune(
            lambda params: calls.append(1) or len(calls), space, attempts=2, **options
        )

    if kind in refusing:
        with pytest.raises(StorageRefusedError, match=cause):
            tune()
        assert not calls
    else:
        assert tune().params.keys() == space.keys()


@on("mysql")
def test_a_statement_above_the_servers_limit_is_no_outage(database, name):
    largest = database.transact(lambda c: c.scalar(text("SELECT @@max_allowed_packet")), False)
    with pytest.raises(StorageRefusedError, match="max_allowed_packet"):
        database.create(name, False, {"settings": "x" * (largest + 1)})


@on("postgres", "mysql")
def test_a_session_that_the_server_ends_is_opened_again(database, url, name, kind):
    own, end = {
        "postgres": ("SELECT pg_backend_pid()", "SELECT pg_terminate_backend({})"),
        "mysql": ("SELECT connection_id()", "KILL {}"),
    }[kind]
    study, tape = Study(database.create(name, False, {})), np.random.default_rng(0).random(500_000)
    with Database(url) as other:
        for _ in range(MAX_HANG_UPS + 1):
            record = study.claim(1, None, True, Limit(), Update({}))
            session = database.transact(lambda c: c.scalar(text(own)), write=False)
            other.transact(lambda c, s=session: c.execute(text(end.format(s))), write=False)
            assert study.save(record.number, Update({}, "complete", 1))
    record = study.claim(1, None, True, Limit(), Update({}, payloads={"points": tape}))
    assert np.array_equal(study.payload(record.number, "points"), tape)
