"""A steady-state genetic algorithm for permutations and bits."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import hot, inlined
from simho_metaheuristics.core.populations import check_population
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import Row, Walk

USUAL_POPULATION = 20
MAX_CELLS = 250_000_000
"""Members times elements: 1 GB."""


class Members(NamedTuple):
    rows: NDArray[np.int32]
    costs: NDArray[np.float64]
    child: Row


@dataclass
class Memory:
    count: int = 0


@hot
def breed(walk: Walk, params: Any, memory: Memory, members: Members) -> None:
    """Where moves are cheap, `repair` takes each child to a local optimum."""
    while walk.going():
        if walk.repair():
            continue
        place = memory.count
        if place == params.population:
            walk.store(members.child)
            place = _place_of_child(members, walk.cost())
        if place >= 0:
            walk.store(members.rows[place])
            members.costs[place] = walk.cost()
            memory.count = max(memory.count, place + 1)
        if memory.count < params.population:
            walk.restart()
            continue
        mother = _tournament(walk, members.costs, params.tournament)
        father = _tournament(walk, members.costs, params.tournament)
        walk.cross(members.rows[mother], members.rows[father], params.mutation)


@inlined
def _place_of_child(members: Members, cost: float) -> int:
    """That of the worst member; -1 if the child is worse still, or a copy of a member."""
    worst = 0
    for member in range(len(members.costs)):
        if members.costs[member] == cost and _are_equal(members.rows[member], members.child):
            return -1
        if members.costs[member] > members.costs[worst]:
            worst = member
    return worst if cost <= members.costs[worst] else -1


@inlined
def _are_equal(a: Row, b: Row) -> bool:
    index = 0
    while index < len(a) and a[index] == b[index]:
        index += 1
    return index == len(a)


@inlined
def _tournament(walk: Walk, costs: NDArray[np.float64], size: int) -> int:
    winner = -1
    for _ in range(size):
        rival = int(walk.uniform() * len(costs))
        if winner < 0 or costs[rival] < costs[winner]:
            winner = rival
    return winner


@dataclass(frozen=True)
class DiscreteGA(WalkHeuristic):
    population: int | None = None
    tournament: int = 2
    mutation: float = 0.5

    steer = breed
    memory = Memory

    def __post_init__(self) -> None:
        check_population(self.population, 2)
        require(1 <= self.tournament <= 1000, "tournament", self.tournament, "1 to 1000")
        require(0 <= self.mutation <= 1, "mutation", self.mutation, "a chance from 0 to 1")

    def usual_population(self, problem: Any) -> int:
        return USUAL_POPULATION

    def check(self, problem: Any) -> None:
        most = MAX_CELLS // problem.domain.size
        allowed = f"at most {most:,} on {problem.name}, for the members to fit into 1 GB"
        require(
            (self.population or USUAL_POPULATION) <= most, "population", self.population, allowed
        )

    def tables(self, problem: Any) -> tuple[Members]:
        count = self.population or USUAL_POPULATION
        rows = np.zeros((count, problem.domain.size), np.int32)
        return (Members(rows, np.zeros(count), rows[0].copy()),)
