"""One run in a race."""

from tuner.core.draft import Draft, Tasks
from tuner.core.standings import Standing
from tuner.core.tasks import Configuration


def entry(
    entrant: Configuration | Standing, task: int, new: bool, leader: Standing | None
) -> Draft:
    """A new configuration's run is its trial, which is too short to compare with others."""
    run = Draft(entrant.heuristic, entrant.params, Tasks(task), 1, counted=new, partial=new)
    return run.fill(Draft(leader=leader.key)) if leader else run
