"""The arithmetic of successive halving, whatever is raced and however it is measured."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def halvings(entrants: int) -> int:
    """The rounds after which one is left."""
    return (entrants - 1).bit_length()


def promoted(
    entrants: Iterable[T], cost: Callable[[T], float], places: int | None = None
) -> list[T]:
    """Best first: the better half, or as many as there are places. The earlier wins a tie."""
    ranked = sorted(entrants, key=cost)
    return ranked[: math.ceil(len(ranked) / 2) if places is None else places]
