"""After a sampler's search, the top few configurations race, so that no lucky run wins."""

import math
from collections.abc import Callable, Sequence

from numpy.random import Generator

from tuner.core.draft import Draft, Tasks
from tuner.core.history import History
from tuner.core.rounds import Plan
from tuner.core.scales import shared_means
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import TuningScope
from tuner.stats.halving import halvings, promoted

MAX_FINALISTS = 8


class FinalRace:
    """Successive halving on means over shared tasks. The default takes part, and wins ties."""

    def __init__(self, standings: Standings, scope: TuningScope, runs: int) -> None:
        self._standings, self._scope, self._runs = standings, scope, runs
        default = standings.of(*scope.starts[0])
        self._tried = sorted(
            (standing for standing in standings.values() if standing.values),
            key=lambda s: (
                s.failed,
                s.pruned,
                -len(s.values) * s.pruned,
                s.mean(),
                s is not default,
            ),
        )
        self.leader = self._tried[0] if self._tried else None
        affordable = [k for k in range(2, MAX_FINALISTS + 1) if 2 * k * halvings(k) <= runs]
        rivals = [standing for standing in self._tried if standing is not default]
        self._finalists = [default, *rivals[: max(affordable, default=2) - default.failed]]

    def __call__(self, history: History, rng: Generator) -> Plan:
        finalists, runs = [f for f in self._finalists if not f.failed], self._runs
        while len(finalists) > 1 and (share := math.ceil(runs / halvings(len(finalists)))):
            runs -= share
            for attempt in (yield _level_up(finalists, share, self._scope.tasks.count())):
                self._standings.add(attempt)
            finalists = [f for f in finalists if f.values and not f.failed]
            if not finalists:
                self.leader = next((s for s in self._tried if not s.failed), self.leader)
                return
            means = shared_means(finalists, self._scope)
            default_first = sorted(finalists, key=lambda f: f is not self._finalists[0])
            finalists = promoted(default_first, means.__getitem__)
            self.leader = finalists[0]


def single_round(drafts: Sequence[Draft]) -> Callable[[History, Generator], Plan]:
    def plan(history: History, rng: Generator) -> Plan:
        yield drafts

    return plan


def _level_up(standings: Sequence[Standing], runs: int, tasks: float) -> list[Draft]:
    """Give each run to whichever has had the fewest; a tie goes to the earlier one."""
    following, drafts = {standing: standing.next_task for standing in standings}, []
    for _ in range(runs):
        standing = min(standings, key=following.__getitem__)
        if following[standing] < tasks:
            drafts.append(standing.draft(Tasks(following[standing]), 1))
            following[standing] += 1
    return drafts
