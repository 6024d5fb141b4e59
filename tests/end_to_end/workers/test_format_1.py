"""Studies that release 0.1.0 stored, on each kind of database.

format_1_studies.sql.gz is a dump of what that release made of `COMMANDS`, with SIGINT in the
call that each names. Its table `calls` has the seed, instance and value of each run of `target`.
"""

import gzip
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, Table, create_engine, select, text

import tuner
from simho_storage import format1, tables
from simho_storage.database import Database
from simho_storage.rows import put
from simho_storage.study import Study
from tests.end_to_end.workers.harness import read

OLD_MODEL = """
import json, os, signal, time

calls = []


def called(*arguments):
    calls.append(arguments)
    if len(calls) == int(os.environ.get("INTERRUPT", 0)):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(5)
    with open("calls", "a") as file:
        print(json.dumps(arguments), file=file)
    return arguments[-1]


def cost(x):
    return called(float(x @ x + x[0]))


def target(params, instance, seed):
    value = instance * (1 + (params["x"] - 0.2) ** 2) + seed % 7 / 100
    return called(seed, instance, value if params["x"] < 0.9 else None)
"""
FUNCTION = "problem=function problem.objective=old.py:cost problem.bounds=[[-2,2],[-2,2]]"
TARGET = "target=old.py:target space={x:{low:0.0,high:1.0}} instances=[1,2,3] test_instances=[4,5]"
COMMANDS = [
    (f"solve {FUNCTION} maximize=true budget.evaluations=", 90, 40),
    (f"run {FUNCTION} heuristic=de attempt.evaluations=10 repeats=", 3, None),
    (f"tune {TARGET} strategy=irace budget.runs=", 30, None),
    (f"tune {TARGET} strategy=hyperband budget.runs=", 70, 41),
]


@pytest.fixture
def old(empty_url, monkeypatch):
    """The database, with the calls of each study by its name."""
    Path("old.py").write_text(OLD_MODEL)
    dump = gzip.decompress(Path(__file__).with_name("format_1_studies.sql.gz").read_bytes())
    with closing(sqlite3.connect("dump.db")) as connection:
        connection.executescript(dump.decode())
        calls = {name: json.loads(rows) for name, rows in connection.execute("SELECT * FROM calls")}
        connection.executescript("DROP TABLE calls; DELETE FROM alembic_version")

    def copy(connection):
        connection.execute(tables.formats.delete())
        for table in schema.sorted_tables:
            if table.name != "version_info" and (rows := source.execute(table.select()).all()):
                typed = Table(table.name, MetaData(), autoload_with=connection)
                connection.execute(typed.insert(), [row._asdict() for row in rows])
                if connection.dialect.name == "postgresql" and not table.name.startswith("simho"):
                    key = table.primary_key.columns[0].name
                    sequence = f"pg_get_serial_sequence('{table.name}', '{key}')"
                    connection.execute(text(f"SELECT setval({sequence}, 100000)"))

    with create_engine("sqlite:///dump.db").connect() as source, Database(empty_url) as database:
        (schema := MetaData()).reflect(source)
        database.transact(copy, write=True)
    monkeypatch.setenv("SIMHO_STORAGE", empty_url)
    return calls


def contents(url):
    def work(connection):
        return [sorted(connection.execute(select(t)).all()) for t in tables.metadata.sorted_tables]

    with Database(url, create=False) as database:
        return database.transact(work, write=False)


def exports(names):
    rows = ("attempts", "history")
    return [tuner.launch("export", [name, f"rows={r}"]).to_dict() for name in names for r in rows]


def launch(command, budget):
    name, *keys = f"{command}{budget}".split()
    return tuner.launch(name, keys)


def test_they_read_whole_without_being_written_to_and_migrate_unchanged(old, empty_url):
    before, exported = contents(empty_url), exports(old)
    for name, calls in old.items():
        assert tuner.launch("show", [name]).result["study"] == name
        assert "Nothing succeeded" not in tuner.launch("report", [f"study={name}"]).answer
        history, trials = read(empty_url, name)
        assert len(trials) == sum(a.trial is not None for a in history.attempts) > 1
        if name.startswith("tune"):
            rows = tuner.launch("export", [name, "rows=history"]).history
            found = [[row["seed"], row["instance"], row["cost"]] for row in rows]
            assert found == [[seed, f"#{(i - 1) % 3 + 1}", value] for seed, i, value in calls]
    assert contents(empty_url) == before

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Database.migrate, [Database(empty_url) for _ in range(4)]))
    assert exports(old) == exported and contents(empty_url) != before


def test_they_go_on_under_their_names(old):
    for (name, calls), (command, budget, interrupted) in zip(old.items(), COMMANDS, strict=True):
        Path("calls").write_text("")
        stored, result = tuner.launch("show", [name]).result, launch(command, budget)
        more = [json.loads(line) for line in Path("calls").read_text().splitlines()]
        assert result.study == name
        if interrupted:  # the call that was broken off is paid for
            assert len(calls) + 1 + len(more) == budget
        else:
            assert not more and result.params == stored.params
        if name.startswith("tune"):
            assert [row["cost"] for row in result.history] == [c[-1] for c in [*calls, *more]]
            assert {row["instance"] for row in launch(command, 2 * budget).history} == {
                *range(1, 6)
            }


def test_a_migration_that_fails_changes_nothing(old, empty_url, monkeypatch):
    before, checkpoint = contents(empty_url), format1.checkpoint

    def failing(record):
        if record.data.get("rung"):  # in the last study
            raise KeyboardInterrupt
        return checkpoint(record)

    monkeypatch.setattr(format1, "checkpoint", failing)
    with Database(empty_url) as database, pytest.raises(KeyboardInterrupt):
        database.migrate()
    assert contents(empty_url) == before


def test_it_waits_for_older_workers_to_end(old, empty_url):
    with Database(empty_url) as database:
        backend = database.find(name := list(old)[-1])
        lease = backend.uuid, "w", 0, "node7", "", time.time() + 600
        database.transact(lambda connection: put(connection, tables.leases, [lease]), write=True)
        with pytest.raises(tuner.StorageError, match=f"older simho-tuner on node7 .* {name}"):
            launch(*COMMANDS[0][:2])
        assert len(Study(backend).workers()) == 1
