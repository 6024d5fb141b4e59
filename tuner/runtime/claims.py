"""The attempt that a draft or a retry stands for, before it is claimed."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

from simho_metaheuristics.core.protocols import Solution
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points, Resume, Tasks
from tuner.core.history import History
from tuner.core.protocols import Stage

_SHARED = {each.name for each in fields(Draft)} & {each.name for each in fields(Attempt)} - {"init"}
_ALTERNATIVE = _SHARED | {"stage", "edition", "init", "first_task", "held_out", "until", "parent"}


class Claim(NamedTuple):
    attempt: Attempt
    counted: bool
    points: Sequence[Solution] | None = None


def planned(draft: Draft, stage: Stage, history: History) -> Claim:
    assert draft.heuristic is not None and draft.params is not None and draft.stop
    shared = {name: vars(draft)[name] for name in _SHARED}
    attempt = Attempt(**shared, stage=stage.name, edition=stage.edition, until=draft.stop)
    match draft.init:
        case Points(solutions):
            return Claim(attempt.changed(init="points"), draft.counted, solutions)
        case Tasks(first, held_out):
            attempt = attempt.changed(init="tasks", first_task=first, held_out=held_out)
        case Resume(number):
            parent = history.attempts[number]
            assert parent.checkpoint, "only a pausable attempt that succeeded can be resumed"
            attempt = attempt.changed(
                init="resume",
                parent=number,
                origin=parent.run,
                first_task=parent.first_task,
                checkpoint=parent.checkpoint,
                evaluations=parent.evaluations,
                until=parent.evaluations + draft.stop,
            )
    return Claim(attempt, draft.counted)


def retry_of(ended: Attempt) -> Claim:
    """The same alternative again, from its latest checkpoint."""
    position = ended.checkpoint[1] if ended.checkpoint else 0
    attempt = Attempt(**{name: vars(ended)[name] for name in _ALTERNATIVE}).changed(
        slot=ended.slot or f"retry:{ended.number}",
        origin=ended.run,
        retries=ended.number,
        losses=ended.losses + (ended.state == "lost"),
        checkpoint=ended.checkpoint,
        evaluations=position,
        curve=[point for point in ended.curve if point[0] <= position],
        pruner_state=ended.pruner_state,
    )
    return Claim(attempt, ended.trial is not None)
