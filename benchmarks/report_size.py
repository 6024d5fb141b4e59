"""The time and the size of a report on a large study.

python -m benchmarks.report_size [ATTEMPTS]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import tuner
from benchmarks.workers.overhead import grow
from simho_storage.database import Database

SEARCH = [
    *("problem=bbob", "problem.function=8", "heuristic=[de,ga,pso]", "sampler=random"),
    *("budget.attempts=500", "attempt.evaluations=200", "study=s"),
]


def main(attempts):
    with TemporaryDirectory() as folder:
        url, page = f"sqlite:///{folder}/simho.db", Path(folder, "report.html")
        tuner.launch("solve", [*SEARCH, f"storage.url={url}"])
        with Database(url) as database:
            uuid = database.find("s").uuid
            database.transact(lambda connection: grow(connection, uuid, attempts), write=True)
        began = time.process_time()
        tuner.launch("report", [f"storage.url={url}", f"output={page}"])
        seconds, megabytes = time.process_time() - began, page.stat().st_size / 1e6
        print(f"{attempts:,} attempts: {seconds:.1f} CPU seconds, {megabytes:.2f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
