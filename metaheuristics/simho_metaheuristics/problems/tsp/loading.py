"""The TSPs that `problem=tsp` and `problem=dtsp` describe."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.problems.tsp.distances import EXPLICIT, GEO, XRAY1, XRAY2, Distances
from simho_metaheuristics.problems.tsp.dynamic import DynamicTSP, Schedule
from simho_metaheuristics.problems.tsp.generators import Layout, generate
from simho_metaheuristics.problems.tsp.static import TSP
from simho_metaheuristics.problems.tsp.tsplib import read_instance

DEFAULT_CITIES = 60


def load_tsp(
    instance: Path | None = None,
    layout: Layout | None = None,
    cities: int | None = None,
    seed: int | None = None,
    rounded: bool = True,
    optimum: float | None = None,
) -> TSP:
    """Read `instance`, or without one generate `cities` in a `layout` from a `seed`."""
    tsp = _load(instance, layout, cities, seed, rounded, optimum)
    # TSPLIB's optima are those of rounded distances.
    return tsp if rounded or tsp.distances.metric == EXPLICIT else replace(tsp, optimum=optimum)


def _load(
    instance: Path | None,
    layout: Layout | None,
    cities: int | None,
    seed: int | None,
    rounded: bool,
    optimum: float | None,
) -> TSP:
    require(optimum is None or optimum > 0, "optimum", optimum, "a positive length")
    if instance is None:
        tsp = generate(layout or "uniform", DEFAULT_CITIES if cities is None else cities, seed or 0)
    else:
        for key, value in {"layout": layout, "cities": cities, "seed": seed}.items():
            require(value is None, key, value, "no value, as the instance is read from a file")
        tsp = read_instance(instance)
        if rounded and _lost_in_rounding(tsp.distances):
            raise InputError(
                f"{instance}: its cities lie less than 1 apart, and TSPLIB rounds distances to "
                "whole numbers. Set problem.rounded=false, or scale the coordinates up"
            )
    distances = tsp.distances._replace(rounded=rounded)
    return replace(tsp, distances=distances, optimum=optimum or tsp.optimum)


def _lost_in_rounding(distances: Distances) -> bool:
    """As in a unit square, or with degrees: n cities are about side / √n from their neighbours."""
    table = distances.table
    if distances.metric in (EXPLICIT, GEO, XRAY1, XRAY2) or not (table % 1).any():
        return False
    return bool(np.ptp(table, axis=0).max() < math.sqrt(len(table)))


def load_dynamic_tsp(
    instance: Path | None = None,
    layout: Layout | None = None,
    cities: int | None = None,
    seed: int | None = None,
    rounded: bool = True,
    optimum: float | None = None,
    intensity: float = Schedule.intensity,
    iterations: int = Schedule.iterations,
    first_change: int = Schedule.first_change,
    period: int = Schedule.period,
) -> DynamicTSP:
    schedule = Schedule(intensity, iterations, first_change, period)
    # XF-OPT/META measures unrounded distances against the rounded optima.
    tsp = _load(instance, layout, cities, seed, rounded, optimum)
    return DynamicTSP(tsp.name, tsp.distances, tsp.optimum, tsp.display, schedule)
