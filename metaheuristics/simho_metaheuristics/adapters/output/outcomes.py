"""What reading can come to."""

from collections.abc import Sequence
from typing import NamedTuple


class Found(NamedTuple):
    values: Sequence[float]
    """The cost, and then any constraints."""
    line: str
    """Where the cost stood."""


class NoCostError(Exception):
    """This run failed, and another may succeed."""


class TimedOutError(NoCostError):
    """The program itself says that it ran out of time."""


class DoubtError(Exception):
    """The output can be read in more than one way, so only the user can go on."""
