"""Monotonic local optima networks, sampled by iterated local search."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.landscape.neighbourhoods import neighbourhood_of
from tuner.landscape.objective import Objective, Spent
from tuner.landscape.sample import Features, mean, ratio

WALKS, PATIENCE, MAX_HOPS = 30, 25, 1000
"""A walk ends after `PATIENCE` kicks in a row without a gain."""
EQUAL = 1e-7
"""As a share of the range of the optima's costs."""


@dataclass
class Network:
    costs: list[float] = field(default_factory=list)
    walks: list[list[int]] = field(default_factory=list)
    """The optima that each walk went through, each no worse than the one before."""

    @classmethod
    def sample(cls, problem: Any, objective: Objective, rng: Generator) -> "Network":
        """A walk that the allowance cuts short is left out: its end is no bottom of a funnel."""
        moves, network = neighbourhood_of(problem, objective, rng), cls()
        first_costs: dict[object, float] = {}
        numbers: dict[object, int] = {}

        def optimum(start: Any) -> tuple[Any, object, float]:
            solution, cost = moves.descend(start)
            if math.isnan(cost):
                return solution, None, math.inf
            key = moves.key(solution)
            return solution, key, first_costs.setdefault(key, cost)

        with suppress(Spent):
            for _ in range(WALKS):
                here, key, cost = optimum(problem.domain.sample(rng))
                path, idle = [key], 0
                while key is not None and idle < PATIENCE and len(path) < MAX_HOPS:
                    there, other, found = optimum(moves.kick(here))
                    idle = 0 if found < cost else idle + 1
                    if found <= cost and other != key:
                        here, key, cost = there, other, found
                        path.append(key)
                if key is not None:
                    network.walks.append([numbers.setdefault(k, len(numbers)) for k in path])
        if not network.walks:
            raise InputError(
                f"no walk of the group lon ended within {objective.allowance:,} evaluations: "
                "allow more of them"
            )
        network.costs = [first_costs[key] for key in numbers]
        return network

    @property
    def edges(self) -> Counter[tuple[int, int]]:
        return Counter(step for walk in self.walks for step in pairwise(walk))

    def plateaus(self) -> NDArray[np.int64]:
        """Joined optima of equal cost are one node of the compressed network."""
        costs, size = np.array(self.costs), len(self.costs)
        a, b = np.array(list(self.edges), np.int64).reshape(-1, 2).T
        flat = self._equal(costs[a], costs[b])
        graph = coo_array((np.ones(flat.sum()), (a[flat], b[flat])), shape=(size, size))
        return connected_components(graph, directed=False)[1]

    def bottoms(self) -> NDArray[np.bool_]:
        """Which optima lie on a plateau that no walk has left."""
        plateau = self.plateaus()
        return ~np.isin(plateau, [plateau[a] for a, b in self.edges if plateau[a] != plateau[b]])

    def best(self) -> NDArray[np.bool_]:
        return self._equal(np.array(self.costs), min(self.costs))

    def features(self) -> Features:
        plateau, bottom, best, edges = self.plateaus(), self.bottoms(), self.best(), self.edges
        descents = [(b, n) for (a, b), n in edges.items() if bottom[b] and not bottom[a]]
        into_best = sum(n for b, n in descents if best[b])
        return {
            "lon.walks": len(self.walks),
            "lon.n_optima": len(plateau),
            "lon.n_edges": len(edges),
            "lon.n_funnels": len(set(plateau[bottom])),
            "lon.n_global_funnels": len(set(plateau[bottom & best])),
            "lon.neutral_nodes_proportion": mean(np.bincount(plateau)[plateau] > 1),
            "lon.global_funnel_strength_norm": ratio(into_best, sum(n for _, n in descents)),
            "lon.success_rate": mean(best[[walk[-1] for walk in self.walks]]),
            "lon.walk_length": mean(np.array([len(walk) - 1 for walk in self.walks])),
        }

    def _equal(self, a: Array, b: Array | float) -> NDArray[np.bool_]:
        return np.abs(a - b) <= EQUAL * np.ptp(self.costs)
