"""A run of H-SPPBO: drives the kernel from one change of the problem to the next."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import new_stream
from simho_metaheuristics.core.protocols import Checkpoint, Evaluated, Progress, Run, Solution
from simho_metaheuristics.heuristics.hsppbo.construction import (
    Successors,
    bonus_factors,
    new_unvisited,
)
from simho_metaheuristics.heuristics.hsppbo.parameters import Parameters
from simho_metaheuristics.heuristics.hsppbo.population import (
    Population,
    Rules,
    build_tours,
    measure,
)
from simho_metaheuristics.heuristics.hsppbo.tables import build_tables
from simho_metaheuristics.problems.tsp.dynamic import DynamicTSP
from simho_metaheuristics.problems.tsp.static import TSP


class HSPPBORun(Run):
    def __init__(
        self, params: Parameters, problem: TSP, initial: Sequence[Solution], rng: Generator
    ) -> None:
        # Drawn first, so that all configurations meet the same changes under one seed.
        self._change_seed = int(rng.integers(2**63))
        self._problem = problem
        self._entities = params.entities
        self._length = params.length(problem)
        self._tables = build_tables(problem.matrix, params.beta)
        weights = params.w_persprev, params.w_persbest, params.w_parentbest
        self._bonus = bonus_factors(weights, params.alpha, problem.size)
        self._unvisited = new_unvisited(problem.size)
        leaves = params.children ** (params.levels - 1)
        self._rules = Rules(
            children=params.children,
            swap_limit=float(params.theta * self._entities),
            pause=params.pause,
            first_reset=0 if params.reaction == "full" else self._entities - leaves,
        )
        self._population = self._first_population(initial, rng)
        self._evaluations = 0
        self._measured: list[float] = []
        self._trace = np.zeros((0, 3))

    def advance(self, evaluations: int) -> Progress:
        target, problem = self._evaluations + evaluations, self._problem
        if not isinstance(problem, DynamicTSP):
            self._build_until(target)
            return Progress(self._evaluations, float(self._population.record_length[0]))

        for iteration in problem.schedule.changes[len(self._measured) :]:
            if target <= iteration * self._entities:
                break
            self._build_until(iteration * self._entities)
            self._measured.append(self._root_length)
            self._move_cities(problem.change(np.random.default_rng([self._change_seed, iteration])))
        self._build_until(min(target, self._length))
        score = fmean([*self._measured, self._root_length]) if self._evaluations else np.inf
        return Progress(self._evaluations, score, self._evaluations == self._length)

    def elite(self) -> Sequence[Evaluated]:
        if not self._evaluations:
            return []
        tour = _in_order(self._population.record)
        return [Evaluated(tour, self._problem.cost(tour))]

    def start_trace(self) -> None:
        """Record the iterations from here to the heuristic's own length."""
        self._trace = np.zeros((self._length // self._entities, 3))

    def trace(self) -> dict[str, NDArray[np.generic]]:
        """After each iteration: the root's best length, the swaps, and whether it reacted."""
        length, swaps, reacted = self._trace[: self._evaluations // self._entities].T
        return {"best_length": length, "swaps": swaps.astype(int), "reactions": reacted > 0}

    def checkpoint(self) -> Checkpoint:
        return {
            "population": [array.copy() for array in self._population],
            "evaluations": self._evaluations,
            "measured": list(self._measured),
            "trace": self._trace.copy(),
        }

    def restore(self, checkpoint: Checkpoint) -> None:
        # Copying into our own arrays refuses other shapes, which the kernel would not notice.
        for array, saved in zip(self._population, checkpoint["population"], strict=True):
            np.copyto(np.asarray(array), saved)
        self._evaluations = checkpoint["evaluations"]
        self._measured = list(checkpoint["measured"])
        self._trace = checkpoint["trace"].copy()

    @property
    def _root_length(self) -> float:
        return float(self._population.best_length[self._population.occupant[0]])

    def _first_population(self, initial: Sequence[Solution], rng: Generator) -> Population:
        tours = [self._problem.domain.sample(rng) for _ in range(2 * self._entities)]
        given = initial[: self._entities]
        tours[: len(given)] = given
        best, previous = np.split(np.array([_successors(tour) for tour in tours]), 2)
        lengths = np.array([measure(self._problem.matrix, tour) for tour in best])
        return Population(
            previous=previous,
            best=best,
            best_length=lengths,
            occupant=np.arange(self._entities),
            record=best[lengths.argmin()].copy(),
            record_length=np.array([lengths.min()]),
            last_reaction=np.array([-self._rules.pause]),
            stream=new_stream(rng),
        )

    def _build_until(self, evaluations: int) -> None:
        tours, self._evaluations = (self._evaluations, evaluations), evaluations
        build_tours(
            self._population,
            self._rules,
            self._problem.matrix,
            self._tables,
            self._bonus,
            self._unvisited,
            tours,
            self._trace,
        )

    def _move_cities(self, destination: NDArray[np.int64]) -> None:
        population = self._population
        moved = np.append(destination, self._problem.size)
        for tours in (population.previous, population.best):
            tours[:, moved] = moved[tours]
        population.best_length[:] = [measure(self._problem.matrix, t) for t in population.best]


def _successors(tour: NDArray[np.int64]) -> Successors:
    cycle = np.append(tour, len(tour))
    successors = np.empty(len(cycle), np.uint16)
    successors[cycle] = np.roll(cycle, -1)
    return successors


def _in_order(successors: Successors) -> NDArray[np.int64]:
    following, tour = successors.tolist(), [int(successors[-1])]
    while len(tour) < len(following) - 1:
        tour.append(following[tour[-1]])
    return np.array(tour)
