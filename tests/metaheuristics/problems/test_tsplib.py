import csv
import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.problems.tsp.tsplib import format_tour, read_tour

SQUARE = """NAME : square
TYPE : TSP
DIMENSION : 4
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 0
3 3 4
4 0 4
EOF
"""


def read(text, name="instance.tsp"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tuner.read_problem(name)


def explicit(layout, n, weights, kind="TSP"):
    return read(
        f"TYPE: {kind}\nDIMENSION: {n}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
        f"EDGE_WEIGHT_SECTION\n{' '.join(map(str, weights))}\n"
    )


def test_lower_diagonal_rows_are_not_transposed():
    matrix = explicit("LOWER_DIAG_ROW", 4, [0, 1, 0, 2, 4, 0, 8, 16, 32, 0]).matrix
    assert (matrix[2, 1], matrix[3, 0]) == (4, 8)


@pytest.mark.parametrize("order", ["ROW", "COL"])
@pytest.mark.parametrize("diagonal", ["", "_DIAG"])
@pytest.mark.parametrize("half", ["UPPER", "LOWER"])
def test_every_triangular_format_gives_the_same_matrix(half, diagonal, order):
    full = np.triu(np.arange(25).reshape(5, 5), 1)
    full += full.T
    cells = [(a, b) if order == "ROW" else (b, a) for a in range(5) for b in range(5)]
    kept = [(i, j) for i, j in cells if (diagonal if i == j else (i < j) == (half == "UPPER"))]
    problem = explicit(f"{half}{diagonal}_{order}", 5, [full[cell] for cell in kept])
    assert np.array_equal(problem.matrix, full)


def test_an_asymmetric_tour_has_a_direction():
    problem = explicit("FULL_MATRIX", 3, [99, 1, 10, 10, 99, 1, 1, 10, 99], "ATSP")
    assert (problem.cost([0, 1, 2]), problem.cost([2, 1, 0])) == (3, 30)


@pytest.mark.parametrize(
    ("kind", "point", "distance"),
    [
        ("EUC_2D", "1.5 2", 3),
        ("CEIL_2D", "1 1", 2),
        ("MAN_2D", "3 4", 7),
        ("MAX_2D", "3 4", 4),
        ("ATT", "30 40", 16),
        ("EUC_3D", "2 3 6", 7),
        ("MAN_3D", "2 3 6", 11),
        ("MAX_3D", "2 3 6", 6),
    ],
)
def test_distance_types(kind, point, distance):
    origin = " 0" * len(point.split())
    nodes = f"1{origin}\n2 {point}\n3{origin}\n"
    problem = read(f"DIMENSION: 3\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{nodes}")
    assert problem.matrix[0, 1] == distance


def test_published_tours_have_the_published_length(data):
    with (data / "tsplib/optima.csv").open() as file:
        optima = {row[0]: float(row[-1]) for row in list(csv.reader(file))[1:]}
    tours = sorted(data.glob("tsplib/*.opt.tour"))
    assert tours
    for path in tours:
        name = path.name.split(".")[0]
        problem = tuner.read_problem(path.with_name(f"{name}.tsp"))
        assert problem.cost(read_tour(path)) == problem.optimum == optima[name]


def test_a_name_alone_earns_no_optimum():
    assert read(SQUARE.replace("square", "eil51"), "eil51.tsp").optimum is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EUC_2D", "EUC_9D", r"instance.tsp, line 4.*EUC_9D"),
        ("DIMENSION : 4", "DIMENSION : 5", r"instance.tsp, line \d+.*5"),
        ("DIMENSION : 4", "DIMENSION : 1000000000", r"instance.tsp, line 3.*DIMENSION"),
        ("3 3 4", "3 3 four", r"instance.tsp, line 8.*four"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(old, new, message):
    with pytest.raises(tuner.InputError, match=message):
        read(SQUARE.replace(old, new))


@pytest.mark.parametrize(
    "text",
    [
        SQUARE.replace("\n", "\r\n"),
        "\ufeff" + SQUARE,
        SQUARE.replace(" : ", ":"),
        SQUARE.lower(),
        SQUARE.replace("EOF\n", "").rstrip(),
        SQUARE.replace("\n", "\n\n"),
    ],
)
def test_a_file_as_people_save_it(text):
    assert np.array_equal(read(text).matrix, read(SQUARE).matrix)


def test_a_compressed_file():
    assert read(gzip.compress(SQUARE.encode()), "square.tsp.gz").cost([0, 1, 2, 3]) == 14


@given(tour=st.permutations(range(9)))
def test_a_written_tour_reads_back(tmp_path_factory, tour):
    path = tmp_path_factory.getbasetemp() / "written.tour"
    path.write_text(format_tour("nine", tour, 1.0))
    assert read_tour(path) == tour


@pytest.mark.parametrize("key", ["EDGE_DATA_SECTION", "FIXED_EDGES :", "DEMAND_SECTION"])
def test_data_that_would_change_the_problem_is_not_passed_over(key):
    with pytest.raises(tuner.InputError, match=f"line 10: {key.split()[0]} is not supported"):
        read(SQUARE.replace("EOF", f"{key}\n1 3\n-1\nEOF"))


def test_cities_that_rounding_cannot_tell_apart_are_refused():
    with pytest.raises(tuner.InputError, match=r"problem\.rounded=false"):
        read(SQUARE.replace(" 3", " 0.3").replace(" 4", " 0.4").replace(": 0.4", ": 4"))
    exact = tuner.read_problem("instance.tsp", rounded=False)
    assert exact.cost([0, 1, 2, 3]) == pytest.approx(1.4)


def test_the_optimum_of_rounded_distances_is_not_that_of_exact_ones(data):
    (path,) = data.glob("tsplib/eil51.tsp")
    assert tuner.read_problem(path).optimum == 426
    assert tuner.read_problem(path, rounded=False).optimum is None
    assert tuner.read_problem(path, "dtsp", rounded=False).optimum == 426
