"""A walk on permutations or bits, where each look at a neighbour is one evaluation."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.domains import Bits, Permutation
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.search import Search
from simho_metaheuristics.walks.moves import KINDS, BitMoves, PermutationMoves, Vector
from simho_metaheuristics.walks.protocols import Row

DECAY = 0.95
"""What is left of the record of each kind of move after an improvement."""
LEAST_SHARE = 0.05


class BlackBoxWalk:
    """Which kind of move suits the problem is unknown, so the walk favours those that have paid."""

    def __init__(self, domain: Permutation | Bits, rng: Generator) -> None:
        self._domain, self._rng = domain, rng
        self._random = Random(int(rng.integers(2**63)))
        moves = BitMoves if isinstance(domain, Bits) else PermutationMoves
        self._moves = moves(domain.size, self._random)
        self._x, self._cost = domain.sample(rng), math.inf
        self._kept = self._shortlisted = self._drawn = self._x, self._cost
        self._starts: list[tuple[Vector, float]] = []
        self._offer: tuple[Vector, float, int | None] | None = None
        """A candidate to evaluate, the limit on its increase in cost, and its kind of move."""
        self._change, self._positions = math.inf, (0, 0)
        self._wins, self._tries = [1.0 for _ in KINDS], [1.0 for _ in KINDS]
        self._examined: Vector | None = None
        """The solution that the queue of unsettled elements is up to date with."""
        self._queue: OrderedDict[int, Iterator[tuple[int, int]] | None] = OrderedDict()
        """With the moves that each has left, once it has had a turn."""

    def search(self, initial: Sequence[Solution], steer: Callable[[], None]) -> Search:
        starts = [np.array(x, np.int64) for x in initial] or [self._x]
        if self.size() == 1:
            yield [np.array([value]) for value in range(1 + isinstance(self._domain, Bits))]
            return
        costs = yield starts
        self._starts = sorted(zip(starts, costs, strict=True), key=lambda start: -start[1])
        self.restart()
        while True:
            steer()
            assert self._offer is not None
            (candidate, limit, kind), self._offer = self._offer, None
            (cost,) = yield [candidate]
            self._drawn = candidate, cost
            # Among failures there is no slope, and the walk must be free to leave them.
            self._change = 0.0 if cost == self._cost else cost - self._cost
            if kind is not None:
                self._credit(kind)
            if self._change < limit or limit == math.inf:
                self._x, self._cost = self._drawn

    def going(self) -> bool:
        return self._offer is None

    def size(self) -> int:
        return self._domain.size

    def cost(self) -> float:
        return self._cost

    def uniform(self) -> float:
        return self._random.random()

    def keep(self) -> None:
        self._kept = self._x, self._cost

    def revert(self) -> None:
        self._x, self._cost = self._kept
        self._examined = self._x

    def store(self, row: Row) -> None:
        row[:] = self._x

    def restart(self) -> None:
        self._examined = None
        if self._starts:
            self._x, self._cost = self._starts.pop()
        else:
            self._offer = self._domain.sample(self._rng), math.inf, None

    def descend(self) -> bool:
        """The unsettled elements take turns, so a short descent sees a fair sample of moves."""
        if self._examined is not self._x:
            self._unsettle()
        shares = self._shares()
        while self._queue:
            element, moves = self._queue.popitem(last=False)
            i = self._moves.position(self._x, element)
            moves = moves or self._moves.all_moves()
            for kind, offset in moves:
                wanted = kind in self._moves.always or self.uniform() < shares[kind]
                if wanted and (j := self._moves.partner(self._x, kind, i, offset)) is not None:
                    self._queue[element] = moves
                    self._offer = self._moves.apply(self._x, kind, i, j), 0.0, kind
                    return True
        return False

    def kick(self, strength: int) -> None:
        self._offer = self._moves.kick(self._x, strength, self._draw_kind()), math.inf, None

    def cross(self, mother: Row, father: Row, mutation: float) -> None:
        self._x = self._examined = mother.astype(np.int64)
        child = self._moves.cross(self._x, father.astype(np.int64), self._draw_kind())
        known = np.array_equal(child, mother) or np.array_equal(child, father)
        kind = self._draw_kind() if known or self.uniform() < mutation else None
        if kind is not None:
            child = self._random_move(child, kind)
        self._offer = child, math.inf, None

    def try_move(self, limit: float) -> None:
        kind = self._draw_kind()
        self._offer = self._random_move(self._x, kind), limit, kind

    def change(self) -> float:
        return self._change

    def moved(self) -> tuple[int, int]:
        i, j = self._positions
        return self._moves.element(self._x, i), self._moves.element(self._x, j)

    def shortlist(self) -> None:
        self._shortlisted = self._drawn

    def take_shortlisted(self) -> None:
        self._x, self._cost = self._shortlisted

    def operate(self, operator: int) -> None:
        """One move of each kind, and then kicks."""
        if operator in KINDS:
            self._offer = self._random_move(self._x, operator), math.inf, operator
        else:
            self.kick(operator - len(KINDS) + 1)

    def repair(self) -> bool:
        """A descent would take hundreds of evaluations for one choice of an operator."""
        return False

    def _random_move(self, x: Vector, kind: int) -> Vector:
        i = self._random.randrange(self.size())
        self._positions = i, self._moves.any_partner(x, kind, i)
        return self._moves.apply(x, kind, *self._positions)

    def _unsettle(self) -> None:
        if self._examined is None:
            elements = self._rng.permutation(self.size()).tolist()
        else:
            elements = self._moves.unsettled(self._examined, self._x)
        self._queue.update(dict.fromkeys(elements))
        self._examined = self._x

    def _credit(self, kind: int) -> None:
        self._tries[kind] += 1
        if self._change < 0:
            self._wins[kind] += 1
            self._wins = [DECAY * wins for wins in self._wins]
            self._tries = [DECAY * tries for tries in self._tries]

    def _shares(self) -> list[float]:
        """For each kind of move: 1 for the most successful one, and less for the others."""
        rates = [(w + 0.5) / (t + 1) for w, t in zip(self._wins, self._tries, strict=True)]
        best = max(rates)
        return [max((rate / best) ** 2, LEAST_SHARE) for rate in rates]

    def _draw_kind(self) -> int:
        return self._random.choices(KINDS, self._shares())[0]
