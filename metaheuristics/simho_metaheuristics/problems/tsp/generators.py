"""Seeded random instances in a square, after the DIMACS TSP challenge's two families."""

from typing import Literal

import numpy as np

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.problems.tsp.distances import EUCLIDEAN, Distances
from simho_metaheuristics.problems.tsp.static import TSP
from simho_metaheuristics.problems.tsp.tsplib import MAX_CITIES

Layout = Literal["uniform", "clustered"]
SIDE = 1_000_000
CITIES_PER_CLUSTER = 10


def generate(layout: Layout, cities: int, seed: int) -> TSP:
    require(3 <= cities <= MAX_CITIES, "cities", cities, f"3 to {MAX_CITIES:,}")
    require(seed >= 0, "seed", seed, "at least 0")
    rng = np.random.default_rng(seed)
    if layout == "uniform":
        points = rng.uniform(0, SIDE, (cities, 2))
    else:
        centres = rng.uniform(0, SIDE, (max(1, cities // CITIES_PER_CLUSTER), 2))
        points = rng.normal(rng.choice(centres, cities), SIDE / np.sqrt(cities) / 2)
    return TSP(f"{layout}{cities}", Distances(EUCLIDEAN, points.round()))
