"""Reading TSPLIB instances and tours, and writing tours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.problems.tsp import distances
from simho_metaheuristics.problems.tsp.optima import known_optimum
from simho_metaheuristics.problems.tsp.sections import Entry, Sections
from simho_metaheuristics.problems.tsp.static import TSP

MAX_CITIES = 2_000_000
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION")

# EDGE_WEIGHT_TYPE: the metric and the number of coordinates.
COORDINATE_TYPES = {
    "EUC_2D": (distances.EUCLIDEAN, 2),
    "EUC_3D": (distances.EUCLIDEAN, 3),
    "CEIL_2D": (distances.CEILING, 2),
    "MAN_2D": (distances.MANHATTAN, 2),
    "MAN_3D": (distances.MANHATTAN, 3),
    "MAX_2D": (distances.MAXIMUM, 2),
    "MAX_3D": (distances.MAXIMUM, 3),
    "ATT": (distances.ATT, 2),
    "GEO": (distances.GEO, 2),
    "XRAY1": (distances.XRAY1, 3),
    "XRAY2": (distances.XRAY2, 3),
}

# EDGE_WEIGHT_FORMAT: whether rows fill the upper triangle, and whether the diagonal is given.
# A symmetric matrix's upper columns are its lower rows.
TRIANGLES = {
    "UPPER_ROW": (True, False),
    "LOWER_ROW": (False, False),
    "UPPER_DIAG_ROW": (True, True),
    "LOWER_DIAG_ROW": (False, True),
    "UPPER_COL": (False, False),
    "LOWER_COL": (True, False),
    "UPPER_DIAG_COL": (False, True),
    "LOWER_DIAG_COL": (True, True),
}


def read_instance(path: Path) -> TSP:
    file = Sections(path)
    if "TYPE" in file:
        _one_of(file["TYPE"], ["TSP", "ATSP"])
    for key, entry in file.items():
        if key == "FIXED_EDGES" or (key.endswith("_SECTION") and key not in SECTIONS):
            raise entry.error(f"{key} is not supported: a tour has no fixed edges or other rules")
    n = _dimension(file["DIMENSION"])
    weight_type = _one_of(file["EDGE_WEIGHT_TYPE"], [*COORDINATE_TYPES, "EXPLICIT"])
    display = None
    if weight_type == "EXPLICIT":
        metric, table = distances.EXPLICIT, _matrix(file, n)
        if "DISPLAY_DATA_SECTION" in file:
            display = _coordinates(file["DISPLAY_DATA_SECTION"], n, 2)
    else:
        metric, axes = COORDINATE_TYPES[weight_type]
        table = _coordinates(file["NODE_COORD_SECTION"], n, axes)
    measure = distances.Distances(metric, table)
    return TSP(path.name.split(".")[0], measure, known_optimum(measure), display)


def read_tour(path: Path) -> list[int]:
    """The file's first tour, with cities counted from 0."""
    file = Sections(path)
    section = file["TOUR_SECTION"]
    numbers = np.append(section.numbers(), -1)
    cities = numbers[: np.argmax(numbers == -1)]
    n = _dimension(file["DIMENSION"]) if "DIMENSION" in file else len(cities)
    if len(cities) != n or not n:
        raise section.error(f"the tour has {len(cities)} cities, but DIMENSION is {n}")
    return [int(city) for city in _from_zero(section, cities)]


def format_tour(name: str, tour: Sequence[int], length: float) -> str:
    header = [f"NAME : {name}.tour", f"COMMENT : Length {length:.15g}", "TYPE : TOUR"]
    cities = [str(city + 1) for city in tour]
    return "\n".join([*header, f"DIMENSION : {len(tour)}", "TOUR_SECTION", *cities, "-1", "EOF\n"])


def _one_of(entry: Entry, allowed: Sequence[str]) -> str:
    if entry.word not in allowed:
        raise entry.error(f"{entry.key} is {entry.value!r:.60}; supported: {', '.join(allowed)}")
    return entry.word


def _dimension(entry: Entry) -> int:
    if not (entry.word.isdecimal() and len(entry.word) < 20 and 2 <= int(entry.word) <= MAX_CITIES):
        raise entry.error(f"DIMENSION is {entry.value!r:.60}; expected 2 to {MAX_CITIES:,} cities")
    return int(entry.word)


def _from_zero(section: Entry, cities: NDArray[np.float64]) -> NDArray[np.int64]:
    first = 0 if cities.min() == 0 else 1
    missing = np.setdiff1d(np.arange(len(cities)) + first, cities)
    if len(missing):
        raise section.error(f"{section.key} must list each city once; {missing[0]} is missing")
    return cities.astype(np.int64) - first


def _coordinates(section: Entry, n: int, axes: int) -> NDArray[np.float64]:
    numbers, rows = section.numbers(), section.rows()
    for line, words in rows:
        if len(words) != axes + 1:
            raise section.error(f"expected a city's number and {axes} coordinates", line)
    if len(rows) != n:
        last = rows[-1][0] if rows else None
        raise section.error(f"{section.key} ends after {len(rows)} cities; DIMENSION is {n}", last)
    table = numbers.reshape(n, axes + 1)
    return np.ascontiguousarray(table[np.argsort(_from_zero(section, table[:, 0])), 1:])


def _matrix(file: Sections, n: int) -> NDArray[np.float64]:
    layout = _one_of(file["EDGE_WEIGHT_FORMAT"], ["FULL_MATRIX", *TRIANGLES])
    section = file["EDGE_WEIGHT_SECTION"]
    weights = section.numbers()
    upper, diagonal = TRIANGLES.get(layout, (False, False))
    expected = n * n if layout == "FULL_MATRIX" else n * (n - 1) // 2 + n * diagonal
    if len(weights) != expected:
        raise section.error(
            f"{len(weights)} weights, but {layout} with DIMENSION {n} takes {expected}"
        )
    if layout == "FULL_MATRIX":
        matrix = weights.reshape(n, n)
    else:
        triangle = np.tri(n, k=0 if diagonal else -1, dtype=bool)
        matrix = np.zeros((n, n))
        matrix[triangle.T if upper else triangle] = weights
        matrix += matrix.T
    np.fill_diagonal(matrix, 0)
    return matrix
