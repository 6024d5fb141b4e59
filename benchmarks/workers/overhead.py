"""CPU time per attempt, beside stock Optuna on the same study in the same database.

python -m benchmarks.workers.overhead [sqlite postgres mysql] [--sizes 1000 10000 100000]
"""

import argparse
import gc
import json
import resource
import time
from multiprocessing import Process

import optuna
from sqlalchemy import select, text

from benchmarks.workers.databases import is_available, scratch_database
from benchmarks.workers.workload import SAMPLERS, our_goal, stock_objective
from simho_storage import tables
from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from simho_storage.optuna import tables as optuna_tables
from simho_storage.rows import put
from simho_storage.study import Study
from tuner.runtime.journal import Journal
from tuner.runtime.worker import Worker

SEED_ATTEMPTS, WARM_UP = 250, 3
MEASURED = {"random": 600, "tpe": 60, "stock": 20}
LARGEST_STOCK = 10_000


def ours(backend, sampler, count):
    """Milliseconds per attempt, and the seconds that reading the study took."""
    study, moments = Study(backend), {}
    first = study.totals().attempts + WARM_UP
    goal = our_goal(sampler, first + count)

    def note(history, running):
        if not running and history.counted == first:
            gc.collect()  # its first pass over the history is a cost of starting
        if not running:
            moments.setdefault(history.counted, time.process_time())

    began = time.process_time()
    Worker(Journal(study, goal.scope), goal, note).work()
    return 1000 * (moments[first + count] - moments[first]) / count, moments[first] - began


def optunas(storage, sampler, count):
    study = optuna.load_study(study_name="s", storage=storage, sampler=SAMPLERS[sampler](seed=0))
    study.optimize(stock_objective, n_trials=WARM_UP)
    began = time.process_time()
    study.optimize(stock_objective, n_trials=count)
    return 1000 * (time.process_time() - began) / count


def grow(connection, uuid, size):
    """Copy the study's attempts and trials until there are `size`: running them takes minutes."""
    have = connection.scalar(select(tables.ledgers.c.records))
    records = [
        json.loads(record)
        for record in connection.scalars(select(tables.attempts.c.record_json).order_by("number"))
    ]
    for first in range(have, size, have):
        copies = zip(range(first, size), records, strict=False)
        texts = {n: json.dumps(record | {"number": n, "trial": n}) for n, record in copies}
        put(connection, tables.attempts, [(uuid, n, 1, "complete", None, texts[n]) for n in texts])
    details = (optuna_tables.params, optuna_tables.attributes, optuna_tables.reports)
    while (count := min(have, size - have)) > 0:
        for table in (optuna_tables.trials, *details, optuna_tables.values, tables.payloads):
            names = [
                connection.dialect.identifier_preparer.quote(column.name) for column in table.c
            ]
            shifted = [f"{n} + {have}" if n in ("trial_id", "number") else n for n in names]
            some = f"trial_id <= {count}" if "trial_id" in names else f"number < {count}"
            query = f"SELECT {', '.join(shifted)} FROM {table.name} WHERE {some}"
            connection.execute(text(f"INSERT INTO {table.name} ({', '.join(names)}) {query}"))
        have += count
    connection.execute(tables.ledgers.update().values(records=size, trials=size, attempts=size))
    if connection.dialect.name == "postgresql":
        connection.execute(text(f"SELECT setval('trials_trial_id_seq', {size})"))
        connection.execute(text("ANALYZE"))


def measure(kind, size):
    with scratch_database(kind) as url, Database(url) as database:
        backend = database.create("s", False, {})
        ours(backend, "random", SEED_ATTEMPTS - WARM_UP)
        database.transact(lambda connection: grow(connection, backend.uuid, size), write=True)
        # In this order, as the trials that Optuna adds are no attempts of ours.
        mine = {sampler: ours(backend, sampler, MEASURED[sampler]) for sampler in SAMPLERS}
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        for sampler, (milliseconds, loading) in mine.items():
            line = f"{kind:9}{size:8,}  {sampler:7}{milliseconds:7.2f}"
            if size <= LARGEST_STOCK:
                stock = optunas(optuna.storages.RDBStorage(url), sampler, MEASURED["stock"])
                batched = optunas(BatchedStorage(url), sampler, MEASURED["stock"])
                line += f"{stock:8.1f}{stock / milliseconds:7.1f}{batched:9.1f}"
            print(f"{line:58}{loading:6.1f}{peak:8.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["sqlite", "postgres"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000])
    arguments = parser.parse_args()
    print("Milliseconds of this process's CPU per attempt; seconds to start; its peak megabytes")
    print("database attempts  sampler   ours   stock  ratio  batched  start  memory")
    for size in arguments.sizes:
        for kind in filter(is_available, arguments.kinds):
            process = Process(target=measure, args=(kind, size))  # for a peak memory of its own
            process.start()
            process.join()


if __name__ == "__main__":
    main()
