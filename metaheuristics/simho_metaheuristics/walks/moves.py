"""Moves on permutations and on bits whose cost is a black box."""

import math
from collections.abc import Iterable, Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.int64]

SWAP, INSERT, REVERSE = range(3)
FLIP, EXCHANGE, FLIP_SEVERAL = range(3)
KINDS = range(3)


class PermutationMoves:
    """A move is a kind and two positions. The elements are the items."""

    always: tuple[int, ...] = ()
    """The kinds that a descent tries however seldom they pay."""

    def __init__(self, size: int, random: Random) -> None:
        self._size, self._random = size, random

    def apply(self, x: Vector, kind: int, i: int, j: int) -> Vector:
        y, low, high = x.copy(), min(i, j), max(i, j)
        if kind == SWAP:
            y[i], y[j] = x[j], x[i]
        elif kind == REVERSE:
            y[low : high + 1] = x[low : high + 1][::-1]
        elif i < j:
            y[i:j], y[j] = x[i + 1 : j + 1], x[i]
        else:
            y[j + 1 : i + 1], y[j] = x[j:i], x[i]
        return y

    def any_partner(self, x: Vector, kind: int, i: int) -> int:
        return (i + self._random.randrange(1, self._size)) % self._size

    def all_moves(self) -> Iterator[tuple[int, int]]:
        """An element's kinds and offsets, in a scattered order that takes no memory."""
        count = len(KINDS) * self._size
        first, stride = self._random.randrange(count), self._random.randrange(count)
        while math.gcd(stride, count) != 1:
            stride += 1
        return (divmod((first + k * stride) % count, self._size) for k in range(count))

    def partner(self, x: Vector, kind: int, i: int, offset: int) -> int | None:
        j = (i + offset) % self._size
        # Between neighbours, the other kinds repeat a swap.
        return j if abs(i - j) >= (1 if kind == SWAP else 2) else None

    def element(self, x: Vector, position: int) -> int:
        return int(x[position])

    def position(self, x: Vector, element: int) -> int:
        return int((x == element).argmax())

    def unsettled(self, old: Vector, new: Vector) -> Iterable[int]:
        """The items at an end, or next to an item that they were not next to, and did move."""
        before = np.argsort(old)[new]
        broken = np.abs(np.diff(before)) != 1
        ends = np.zeros(self._size, bool)
        ends[1:] |= broken
        ends[:-1] |= broken
        ends[[0, -1]] |= old[[0, -1]] != new[[0, -1]]
        return list(new[ends].tolist())

    def kick(self, x: Vector, strength: int, kind: int) -> Vector:
        for _ in range(strength):
            if kind == REVERSE and self._size > 3:  # no reversal undoes an exchange of blocks
                a, b, c = sorted(self._random.sample(range(self._size + 1), 3))
                x = np.concatenate([x[:a], x[b:c], x[a:b], x[c:]])
                continue
            for _ in range(self._random.randint(2, 3)):
                i = self._random.randrange(self._size)
                x = self.apply(x, kind, i, self.any_partner(x, kind, i))
        return x

    def cross(self, mother: Vector, father: Vector, kind: int) -> Vector:
        """Some positions from the mother. The father fills the rest: where swaps pay, with the
        item at that position if it is free, and otherwise in his order."""
        low, high = sorted(self._random.sample(range(self._size + 1), 2))
        child, free = np.full(self._size, -1), np.ones(self._size, bool)
        child[low:high], free[mother[low:high]] = mother[low:high], False
        if kind == SWAP:
            fits = (child < 0) & free[father]
            child[fits], free[father[fits]] = father[fits], False
        child[child < 0] = father[free[father]]
        return child


class BitMoves:
    """A move is a kind and two positions, which are equal in a single flip."""

    always: tuple[int, ...] = (FLIP,)

    def __init__(self, size: int, random: Random) -> None:
        self._size, self._random = size, random

    def apply(self, x: Vector, kind: int, i: int, j: int) -> Vector:
        y = x.copy()
        y[i], y[j] = 1 - x[i], 1 - x[j]
        if kind == FLIP_SEVERAL:
            for _ in range(int(self._random.paretovariate(1.5)) % self._size):
                k = self._random.randrange(self._size)
                y[k] = 1 - x[k]
        return y

    def any_partner(self, x: Vector, kind: int, i: int) -> int:
        """An exchange keeps the number of ones, as a capacity often demands."""
        if kind == EXCHANGE and len(opposite := np.flatnonzero(x != x[i])):
            return int(opposite[self._random.randrange(len(opposite))])
        return i

    def all_moves(self) -> Iterator[tuple[int, int]]:
        """The flip, and one sample of the far larger neighbourhood of exchanges."""
        return iter([(FLIP, 0), (EXCHANGE, 0)])

    def partner(self, x: Vector, kind: int, i: int, offset: int) -> int | None:
        j = self.any_partner(x, kind, i)
        return j if kind == FLIP or j != i else None

    def element(self, x: Vector, position: int) -> int:
        return position

    def position(self, x: Vector, element: int) -> int:
        return element

    def unsettled(self, old: Vector, new: Vector) -> Iterable[int]:
        """Any bit may depend on those that changed, which come last."""
        order = np.roll(np.arange(self._size), self._random.randrange(self._size))
        return list(order[np.argsort((old != new)[order], kind="stable")].tolist())

    def kick(self, x: Vector, strength: int, kind: int) -> Vector:
        flips = min(self._random.randint(2 * strength, 3 * strength), (self._size + 1) // 2)
        y = x.copy()
        y[self._random.sample(range(self._size), flips)] ^= 1
        return y

    def cross(self, mother: Vector, father: Vector, kind: int) -> Vector:
        """Uniform crossover."""
        coins = np.frombuffer(self._random.randbytes(self._size), np.uint8) & 1
        return np.where(coins, mother, father).astype(np.int64)
