"""What a heuristic may ask of a walk."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Row = NDArray[np.int32]

OPERATORS = 5
MAX_STRENGTH = 30


class Walk(Protocol):
    """A current solution, and the ways to change it.

    A heuristic loops while the walk is `going`, and ends each round with at most one *action*.
    The outcome is known in the next round. That is why one text serves twice: compiled, where
    actions take effect at once, and as plain Python on a black box, where the loop is left
    for each evaluation.
    """

    def going(self) -> bool: ...

    def size(self) -> int:
        """The number of elements: cities, items or bits."""

    def cost(self) -> float: ...

    def uniform(self) -> float:
        """A random number in [0, 1)."""

    def keep(self) -> None:
        """Make the current solution the one that `revert` returns to."""

    def revert(self) -> None: ...

    def store(self, row: Row) -> None:
        """Write the current solution into a row."""

    def restart(self) -> None:
        """Action: go to the next starting point; after the given ones, to a new one."""

    def descend(self) -> bool:
        """Action: look for an improvement. At a local optimum, do nothing and return False."""

    def kick(self, strength: int) -> None:
        """Action: that many random changes, of a kind that a descent does not easily undo."""

    def cross(self, mother: Row, father: Row, mutation: float) -> None:
        """Action: go to a child of two stored solutions, which mutates with that chance."""

    def try_move(self, limit: float) -> None:
        """Action: draw a move, and make it if it adds less than `limit` to the cost."""

    def change(self) -> float:
        """What the move drawn last adds to the cost. It is infinite for an impossible one."""

    def moved(self) -> tuple[int, int]:
        """The two elements that the move drawn last is about."""

    def shortlist(self) -> None:
        """Set the move drawn last aside."""

    def take_shortlisted(self) -> None:
        """Make the move set aside. The solution must not have changed since."""

    def operate(self, operator: int) -> None:
        """Action: apply one of the `OPERATORS` low-level heuristics, which go from mild to wild."""

    def repair(self) -> bool:
        """Action: after `operate` or `cross`, mend the solution as far as that is cheap.

        Once that is done, do nothing and return False.
        """


class CompiledWalk(Protocol):
    """What a problem with delta moves returns from `walk(initial, rng)`.

    It is a named tuple with the methods of `Walk`, and these besides.
    """

    @property
    def now(self) -> Any:
        """A record. The walk is going while `moves` is below `allowed`."""

    def changing(self) -> Sequence[NDArray[Any]]:
        """The arrays that a checkpoint must hold."""

    def best_solution(self) -> NDArray[np.int64]: ...
