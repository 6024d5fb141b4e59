"""Round budgets, ten to a decade, at which studies can be compared exactly."""

import bisect
from collections.abc import Iterator

TENTHS = (10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 100)
MILESTONES = sorted({10**decade * tenths // 10 for decade in range(19) for tenths in TENTHS})


def next_milestone(spent: int) -> int:
    """The first of 1, 2, ... 8, 10, 15, 20, 25, 30, 40, ... 80, 100, 150, ... above `spent`."""
    return MILESTONES[bisect.bisect(MILESTONES, spent)]


def milestones(last: int) -> Iterator[int]:
    mark = 0
    while (mark := next_milestone(mark)) <= last:
        yield mark
