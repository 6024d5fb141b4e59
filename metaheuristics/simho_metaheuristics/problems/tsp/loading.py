"""The TSPs that `problem=tsp` and `problem=dtsp` describe."""

from dataclasses import replace
from pathlib import Path

from simho_metaheuristics.core.errors import require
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
    require(optimum is None or optimum > 0, "optimum", optimum, "a positive length")
    if instance is None:
        tsp = generate(layout or "uniform", DEFAULT_CITIES if cities is None else cities, seed or 0)
    else:
        for key, value in {"layout": layout, "cities": cities, "seed": seed}.items():
            require(value is None, key, value, "no value, as the instance is read from a file")
        tsp = read_instance(instance)
    distances = tsp.distances._replace(rounded=rounded)
    return replace(tsp, distances=distances, optimum=optimum or tsp.optimum)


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
    tsp = load_tsp(instance, layout, cities, seed, rounded, optimum)
    return DynamicTSP(tsp.name, tsp.distances, tsp.optimum, tsp.display, schedule)
