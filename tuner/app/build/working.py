"""Putting workers on a study, and showing their progress."""

from contextlib import nullcontext
from functools import partial
from math import isfinite

from simho_metaheuristics.core.threads import one_thread
from simho_storage.errors import DeletedError, StorageError, StorageRefusedError
from tuner.app.words.terminal import Terminal, number
from tuner.core.attempt import Attempt
from tuner.core.description import unit_of
from tuner.core.history import History
from tuner.core.protocols import Goal
from tuner.core.results import StudyResult
from tuner.core.wording import counted
from tuner.runtime.enqueued import warn_of_waiting
from tuner.runtime.journal import Journal
from tuner.runtime.pool import Pool
from tuner.runtime.worker import Worker

BUILT_IN = ("tsp", "dtsp", "bpp", "bbob")
"""Problems that run none of the user's code, which might gain from BLAS threads."""


def work(
    journal: Journal, goal: Goal[StudyResult], processes: int, kind: str, terminal: Terminal
) -> tuple[bool, str]:
    """Whether it was interrupted, and why it stopped."""
    threads = one_thread() if kind in BUILT_IN else nullcontext()
    with terminal.progress() as offer, threads:

        def watch(history: History, running: Attempt | None) -> None:
            offer(partial(_status, goal, history, running))

        parts = journal, goal, watch
        worker = Worker(*parts) if processes == 1 else Pool(*parts, processes)
        try:
            worker.work()
        except KeyboardInterrupt:
            return True, "interrupted"
        except (DeletedError, StorageRefusedError):
            raise
        except StorageError as error:
            advice = "What was saved is whole, and the same command continues from there."
            raise StorageError(f"{error}\n{advice}") from None
    warn_of_waiting(journal.study)
    return False, worker.reason or "the budget is spent"


def _status(
    goal: Goal[StudyResult], history: History, running: Attempt | None
) -> tuple[float, str]:
    spent = history.spent
    if running:
        spent += running.spent - history.attempts[running.number].spent
    attempts = history.counted - sum(a.trial is not None for a in history.running.values())
    used = attempts, spent, history.archive.seconds
    shares = [done / limit for done, limit in zip(used, goal.budget, strict=True) if limit]
    best = goal.scope.objectives.value(goal.leading_score(history, running))
    stage = f", {running.stage}" if running and running.stage != "search" else ""
    counts = f"{counted(attempts, 'attempt')}, {spent:,} {unit_of(goal.command)}{stage}"
    lead = f"; best so far {number(best)}" if isfinite(best) else ""
    return min(max([*shares, goal.share(history)]), 1), counts + lead
