"""Getting the run that an attempt starts or continues."""

from dataclasses import replace

from simho_metaheuristics.core.protocols import Run
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points, Resume, Tasks
from tuner.core.history import History
from tuner.core.protocols import Goal
from tuner.runtime.journal import Journal

MAX_PAUSED = 64


class Runs:
    """Paused runs stay alive here, as restoring one may mean replaying it."""

    def __init__(self, goal: Goal, journal: Journal) -> None:
        self._goal, self._journal = goal, journal
        self._paused: dict[int, Run] = {}

    def open(self, attempt: Attempt) -> Run:
        history = self._journal.history
        if attempt.checkpoint and attempt.checkpoint[0] in self._paused:
            return self._paused.pop(attempt.checkpoint[0])
        run = self._goal.start(history.attempts[attempt.run], history)
        if attempt.checkpoint:
            run.restore(self._journal.study.payload(attempt.checkpoint[0], "checkpoint"))
        return run

    def pause(self, attempt: Attempt, run: Run) -> None:
        self._paused[attempt.number] = run
        if len(self._paused) > MAX_PAUSED:
            del self._paused[next(iter(self._paused))]


def planned(draft: Draft, stage: str, history: History) -> Attempt:
    """The attempt that a complete draft describes, before it is claimed."""
    assert draft.heuristic is not None and draft.params is not None and draft.stop
    attempt = Attempt(
        stage=stage,
        heuristic=draft.heuristic,
        params=draft.params,
        until=draft.stop,
        slot=draft.slot,
        seconds=draft.seconds,
        pausable=draft.pausable,
        notes=draft.notes,
    )
    match draft.init:
        case Points():
            return replace(attempt, init="points")
        case Tasks(first, held_out):
            return replace(attempt, init="tasks", first_task=first, held_out=held_out)
        case Resume(number):
            parent = history.attempts[number]
            assert parent.checkpoint, "only a pausable attempt that succeeded can be resumed"
            return replace(
                attempt,
                init="resume",
                parent=number,
                origin=parent.run,
                first_task=parent.first_task,
                checkpoint=parent.checkpoint,
                evaluations=parent.evaluations,
                until=parent.evaluations + draft.stop,
            )
    return attempt


def retry_of(ended: Attempt) -> Attempt:
    """The same alternative again, from its latest checkpoint."""
    position = ended.checkpoint[1] if ended.checkpoint else 0
    return Attempt(
        **{name: getattr(ended, name) for name in _ALTERNATIVE},
        slot=ended.slot or f"retry:{ended.number}",
        origin=ended.run,
        retries=ended.number,
        losses=ended.losses + (ended.state == "lost"),
        evaluations=position,
        curve=[point for point in ended.curve if point[0] <= position],
    )


_ALTERNATIVE = (
    *("stage", "heuristic", "params", "init", "first_task", "held_out", "until", "seconds"),
    *("pausable", "notes", "parent", "checkpoint"),
)
