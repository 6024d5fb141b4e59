import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import optuna
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select

from simho_storage import sql, tables
from simho_storage.batched.storage import BatchedStorage
from simho_storage.engines import parse_url
from simho_storage.errors import DeletedError, StorageRefusedError
from simho_storage.memory import MemoryBackend
from simho_storage.optuna import studies as optuna_studies
from simho_storage.records import Limit, TrialChange, Update
from simho_storage.study import Study

NO_LIMIT = Limit()


@pytest.fixture
def join(database, name):
    """Each call gives another worker of one study."""
    database.create(name, False, {})
    return lambda: Study(database.find(name))


def claim(study, wanted=10, slot=None, limit=NO_LIMIT, at_risk=0):
    return study.claim(wanted, slot, True, limit, Update({}, at_risk=at_risk))


def done(spent=10, value=1.0, **payloads):
    return Update({}, "complete", spent, trial=TrialChange(values=[value]), payloads=payloads)


def trials(url, name):
    stock = optuna.storages.RDBStorage(parse_url(url).render_as_string(hide_password=False))
    try:
        return sorted(optuna.load_study(study_name=name, storage=stock).trials)
    finally:
        stock.engine.dispose()


def turn_back(study, seconds, workers=(), **changes):
    """As if the workers had last renewed their leases that long ago."""

    def work(transaction):
        for lease in transaction.leases():
            if lease.worker in [worker.worker for worker in workers]:
                transaction.put_lease(replace(lease, expires=lease.expires - seconds, **changes))
        if study in workers:
            transaction.ledger.clock -= seconds

    study.backend.transact(work, write=True)


def test_racing_workers_share_the_budget_and_the_slots(join):
    def work(study):
        won = []
        for slot in range(40):
            if record := claim(study, 7, str(slot), Limit(units=200)):
                won.append((record.slot, record.granted))
                study.save(record.number, done(record.granted))
        return won

    with ThreadPoolExecutor(6) as threads:
        won = [pair for pairs in threads.map(work, [join() for _ in range(6)]) for pair in pairs]
    assert sorted(granted for _, granted in won) == [4] + [7] * 28
    assert len(dict(won)) == 29
    totals = join().totals()
    assert (totals.spent, totals.reserved, totals.attempts) == (200, 0, 29)


def test_a_silent_worker_forfeits_only_what_was_at_risk(join, url, name):
    silent, other = join(), join()
    record = claim(silent, 100, "slot")
    silent.save(record.number, Update({"at": 30}, spent=30, at_risk=5))
    assert claim(other, slot="slot") is None
    turn_back(other, 31, [silent])
    other.renew()

    assert (other.ledger.spent, other.ledger.reserved, other.ledger.attempts) == (35, 0, 0)
    assert not silent.save(record.number, done(100))
    assert claim(other, slot="slot").number == 1 and other.ledger.spent == 35
    assert [trial.state.name for trial in trials(url, name)] == ["FAIL", "RUNNING"]


def test_an_outage_longer_than_the_lease_loses_no_attempt(join):
    first, second = join(), join()
    first.renew()
    record = claim(second)
    turn_back(first, 100, [first, second])
    first.renew()
    assert second.save(record.number, done())


def test_a_commit_whose_reply_was_lost_counts_once(join, database, monkeypatch, url, name):
    study, transact = join(), database.transact
    monkeypatch.setattr(database, "transact", lambda *a: [transact(*a), transact(*a)][1])
    record = claim(study)
    progress = Update({}, spent=4, trial=TrialChange(reports=[(4, 2.0)]), payloads={"elite": [1]})
    assert study.save(record.number, progress) and study.save(record.number, done(elite=[2]))
    assert (study.ledger.records, study.ledger.spent, study.ledger.reserved) == (1, 10, 0)
    assert study.payload(0, "elite") == [2]
    assert [(t.value, t.intermediate_values) for t in trials(url, name)] == [(1.0, {4: 2.0})]


def test_time_passes_only_while_a_worker_is_active(join):
    dead, later = join(), join()
    claim(dead)
    turn_back(dead, 1000, [dead])
    later.renew()
    assert later.seconds < 500
    turn_back(later, 1000, [later])
    assert claim(later, limit=Limit(seconds=999)) is None


def test_only_sqlite_refuses_a_second_host(join, kind):
    far, near = join(), join()
    far.renew()
    turn_back(near, 0, [far], host=f"not-{socket.gethostname()}")
    if kind == "sqlite":
        with pytest.raises(StorageRefusedError, match="SQLite corrupts"):
            near.renew()
    else:
        near.renew()
        assert sorted(lease.seat for lease in near.workers()) == [0, 1]


def test_payloads_come_back_whole_and_shrink(join, monkeypatch):
    monkeypatch.setattr(sql, "PART_BYTES", 1000)
    study, tape = join(), np.random.default_rng(0).random(1000)
    number = claim(study).number
    study.save(number, Update({}, spent=1, payloads={"checkpoint": {"tape": tape}, "other": "é"}))
    assert np.array_equal(join().payloads("checkpoint")[number]["tape"], tape)
    study.save(number, done(checkpoint=tape[:3], other=None))
    assert study.payload(number, "checkpoint").tolist() == tape[:3].tolist()
    assert study.payload(number, "other") is None


def test_workers_follow_a_stock_dashboards_rename_and_mend_its_copy(join, database, url, name):
    study, storage = join(), BatchedStorage(database)
    study.save(claim(study).number, done(value=0.0))
    caught = claim(study)
    source = optuna.load_study(study_name=name, storage=storage)
    copy = optuna.create_study(study_name=f"{name}-new", storage=storage)
    copy.add_trials(source.trials)
    for key, value in source.user_attrs.items():
        copy.set_user_attr(key, value)
    with pytest.raises(StorageRefusedError, match="copied"):
        database.find(copy.study_name)
    study.save(caught.number, done(value=1.0))
    study.save(claim(study).number, done(value=2.0))
    straddling = claim(study)
    stock = optuna.storages.RDBStorage(parse_url(url).render_as_string(hide_password=False))
    optuna.delete_study(study_name=name, storage=stock)
    stock.engine.dispose()

    study.save(straddling.number, done(value=3.0))
    study.save(claim(study).number, done(value=4.0))
    study.mend_trials(lambda record: TrialChange(values=[record.number]))
    assert [(t.number, t.value) for t in trials(url, copy.study_name)] == [(n, n) for n in range(5)]
    assert Study(database.find(copy.study_name)).totals().spent == 50


def test_a_deleted_study_stops_its_workers_and_leaves_nothing(join, database, url, name):
    study = join()
    study.save(claim(study).number, done(elite=[1]))
    record, backend = claim(study), study.backend
    database.transact(lambda c: optuna_studies.delete_study(c, backend.study_id), write=True)
    database.create(name, False, {})  # SQLite gives it the same id
    with pytest.raises(DeletedError):
        study.save(record.number, done())
    assert trials(url, name) == []
    for table in tables.STUDY_TABLES:
        left = select(func.count()).select_from(table).filter_by(study=backend.uuid)
        assert database.transact(lambda c, left=left: c.scalar(left), write=False) == 0


ACTIONS = st.tuples(st.integers(0, 2), st.sampled_from("ccssed"), st.integers(1, 9))


@given(st.lists(ACTIONS, max_size=60))
def test_the_ledger_always_equals_the_sum_of_the_records(actions):
    backend, limit = MemoryBackend(), Limit(attempts=8, units=30)
    workers, held = [Study(backend) for _ in range(3)], {}
    for seat, action, amount in actions:
        study = workers[seat]
        if action == "c" and seat not in held:
            if record := claim(study, amount, str(amount), limit, at_risk=2):
                held[seat] = record
        elif action == "d":
            turn_back(Study(backend), 99, [study])
            workers[seat] = Study(backend)
            workers[seat].renew()
            held.pop(seat, None)
        elif record := held.pop(seat, None):
            spent = min(record.spent + amount, record.granted)
            state = "running" if action == "s" else "complete"
            assert study.save(record.number, Update({}, state, spent, at_risk=2))
            held |= {seat: replace(record, spent=spent)} if action == "s" else {}
        reader = Study(backend)
        reader.refresh()
        records, ledger = reader.changes()
        counted = [record for record in records if record.state != "lost"]
        assert ledger.spent == sum(record.spent for record in records)
        assert ledger.reserved == sum(r.granted - r.spent for r in held.values())
        assert ledger.spent + ledger.reserved <= 30
        assert ledger.attempts == len(counted) == len({record.slot for record in counted}) <= 8
