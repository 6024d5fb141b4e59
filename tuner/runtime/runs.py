"""Getting the run that an attempt starts or continues."""

from simho_metaheuristics.core.protocols import Run
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.protocols import Goal
from tuner.core.results import StudyResult

MAX_PAUSED = 64


class Runs:
    """Paused runs stay alive here, as restoring one may mean replaying it."""

    def __init__(self, goal: Goal[StudyResult], history: History) -> None:
        self._goal, self._history = goal, history
        self._paused: dict[int, Run] = {}

    def open(self, attempt: Attempt) -> Run:
        history = self._history
        if attempt.checkpoint and attempt.checkpoint[0] in self._paused:
            return self._paused.pop(attempt.checkpoint[0])
        run = self._goal.start(history.attempts[attempt.run], history)
        if attempt.checkpoint:
            run.restore(history.archive.payload(attempt.checkpoint[0], "checkpoint"))
        return run

    def pause(self, attempt: Attempt, run: Run) -> None:
        self._paused[attempt.number] = run
        if len(self._paused) > MAX_PAUSED:
            del self._paused[next(iter(self._paused))]
