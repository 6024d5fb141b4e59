"""A library that owns its loop, turned into a generator."""

from collections.abc import Callable, Generator
from typing import Any, TypeAlias

from greenlet import getcurrent, greenlet

Evaluate: TypeAlias = Callable[[Any], list[float]]


class Converged(Exception):
    """Raised by an objective to leave the library's loop."""


def inverted(loop: Callable[[Evaluate], object]) -> Generator[Any, list[float], None]:
    """Each batch that `loop` evaluates is yielded. A switch takes under a microsecond."""

    def evaluate(points: Any) -> list[float]:
        return library.parent.switch(points)

    library = greenlet(loop)
    try:
        points = library.switch(evaluate)
        while not library.dead:
            costs = yield points
            library.parent = getcurrent()
            points = library.switch(costs)
    except Converged:
        return
    finally:
        # The garbage collector cannot see into a suspended greenlet.
        if library:
            library.parent = getcurrent()
            library.throw()
