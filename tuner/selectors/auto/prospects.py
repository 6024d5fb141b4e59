"""Whether a paused run is worth more of the budget."""

import math
from dataclasses import dataclass

from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.protocols import Solution
from tuner.core.attempt import Attempt
from tuner.core.history import History

OPTIMISM = 3
"""A run is expected to gain at most this many times its momentum."""
SAME_BASIN = 1e-3
SCATTERED = 0.05
"""A run whose best points lie further apart, per axis, has not yet chosen its basin."""


@dataclass(frozen=True)
class Prospect:
    attempt: Attempt
    momentum: float
    """What its run has gained lately, or how far apart its best costs are if that is more."""
    straggler: Solution
    """The last of its few best solutions."""

    @classmethod
    def of(cls, attempt: Attempt, history: History) -> "Prospect":
        elite, domain = history.elite(attempt), history.scope.problem.domain
        first, last = elite[0], elite[-1]
        momentum = max(_earlier_score(attempt, history) - attempt.score, last.cost - first.cost)
        if isinstance(domain, Box):
            scatter = domain.distance(first.solution, last.solution) / math.sqrt(domain.size)
            momentum = math.inf if scatter > SCATTERED else momentum
        return cls(attempt, momentum, last.solution)

    def is_hopeless(self, history: History) -> bool:
        """It lags by far more than it gains, or it is closing in on a known optimum."""
        attempt, best = self.attempt, history.best
        if best is None or best.run == attempt.run or attempt.cost <= best.cost:
            return False
        if attempt.cost < INFEASIBLE and attempt.cost - best.cost > OPTIMISM * self.momentum:
            return True
        domain = history.scope.problem.domain
        if not (best.converged and isinstance(domain, Box)):
            return False
        return domain.distance(self.straggler, history.elite(best)[0].solution) < SAME_BASIN


def _earlier_score(attempt: Attempt, history: History) -> float:
    earlier = attempt
    while earlier.parent is not None and earlier.evaluations > 0.75 * attempt.evaluations:
        earlier = history.attempts[earlier.parent]
    if earlier is not attempt:
        return earlier.score
    middle = attempt.evaluations / 2
    return min((score for at, score in attempt.curve if at <= middle), default=math.inf)
