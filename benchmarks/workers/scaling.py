"""Wall-clock figures, which need a quiet machine. All three parts take about 90 seconds.

python -m benchmarks.workers.scaling [speedup] [busy] [throughput]
"""

import sys
from statistics import median

import tuner
from benchmarks.workers.databases import is_available, scratch_database
from benchmarks.workers.workload import our_goal
from simho_storage.database import Database
from simho_storage.study import Study
from tuner.runtime.journal import Journal
from tuner.runtime.pool import Pool

SLEEPERS, ROUNDS = 32, 10


def speedup(kind):
    """The same 48 seeds of H-SPPBO on a dynamic TSP, by the study's own clock."""

    def seconds(workers):
        settings = ["problem=dtsp", "problem.cities=50", "repeats=48", f"workers={workers}"]
        with scratch_database(kind) as url:
            return tuner.launch("run", [*settings, f"storage.url={url}"]).spent.seconds

    pairs = [(seconds(1), seconds(2)) for _ in range(2)]
    shown = ", ".join(f"{one:.2f} s against {two:.2f} s" for one, two in pairs)
    return f"two workers are {median(a / b for a, b in pairs):.2f} times as fast as one ({shown})"


def busy(kind):
    """Only the sleeping counts as busy, so waiting for the database within an attempt does not."""
    attempts = _attempts(kind, SLEEPERS, our_goal("tpe", SLEEPERS * ROUNDS, pause=1.0))
    starts = sorted(attempt.started for attempt in attempts)
    running = [sum(a.started <= moment < a.ended for a in attempts) for moment in starts]
    start, end = starts[running.index(max(running))], starts[-1]  # all at work; the last claim
    slept = 0.0
    for attempt in attempts:
        inside = max(min(attempt.ended, end) - max(attempt.started, start), 0)
        slept += inside / (attempt.ended - attempt.started)
    share = slept / (SLEEPERS * (end - start))
    return f"{SLEEPERS} workers with TPE and attempts of 1 s are {share:.1%} busy after start-up"


def throughput(kind):
    rates = []
    for workers in (1, 2, 8):
        attempts = _attempts(kind, workers, our_goal("random", seconds=2))
        span = max(a.ended for a in attempts) - min(a.started for a in attempts)
        rates.append(f"{len(attempts) / span:.0f} with {workers}")
    return f"attempts per second, by workers: {', '.join(rates)}"


def _attempts(kind, workers, goal):
    with scratch_database(kind) as url, Database(url) as database:
        journal = Journal(Study(database.create("s", False, {})), goal.scope)
        Pool(journal, goal, lambda *_: None, workers).work()
        return journal.history.attempts


if __name__ == "__main__":
    for part in (speedup, busy, throughput):
        kinds = ["sqlite", "postgres"] + ["mysql"] * (part is throughput)
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            for kind in filter(is_available, kinds):
                print(f"{kind:9}{part(kind)}", flush=True)
