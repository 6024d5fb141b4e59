import csv
import tarfile
from pathlib import Path

import numpy as np
import pytest

import tuner
from simho_metaheuristics.problems.bpp.bounds import lower_bound
from simho_metaheuristics.problems.bpp.generators import STRATA, stratified

COLLECTION = "2\n first\n 100.0 3 1\n 33.3\n 33.3\n 33.4\n second\n 10 2 5\n 6\n 7\n"


def read(text, **settings):
    Path("items.txt").write_bytes(text.encode())
    return tuner.read_problem("items.txt", **settings)


@pytest.mark.parametrize(
    "text",
    [
        "3\r\n10\r\n5\r\n4\r\n7\r\n",
        "\ufeff# items\n3 10\n\n5\t4 7.0  # the last",
        "3\n10\n5 4 7\n",
        "1\np\n10 3 2\n5 4 7\n",
        "1\n01\n10 3 2\n5\n4\n7\n",
    ],
)
def test_layouts_of_one_instance(text):
    problem = read(text)
    assert (problem.capacity, problem.weights.tolist()) == (10, [5, 4, 7])


def test_decimals_add_up_exactly():
    assert 0.1 + 0.2 > 0.3
    assert read("2\n0.3\n0.1\n0.2\n").cost([0, 0]) == 1
    with pytest.raises(tuner.InputError, match="overloads bin 0"):
        read("2\n1\n0.5\n0.50000000000000000000001\n").cost([0, 0])


def test_a_collection_s_member_is_chosen_by_name_or_number():
    assert read(COLLECTION, member="first").optimum == 1
    second = read(COLLECTION, member=1)
    assert (second.name, second.optimum) == ("second", None)
    with pytest.raises(tuner.InputError, match=r"problem\.member.*first, second"):
        read(COLLECTION)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n10\n4\n11\n", "line 4: an item of 11 is larger than the capacity of 10"),
        ("3\n10\n4\n5\n", "ends before weight 3 of 3"),
        ("1\n10\n4\n5\n", "line 4: '5' follows the 1 weights"),
        ("2\n10\n4\n5,5\n", "line 4: weight 2 of 2 is '5,5'"),
        ("2\n10\n4\n-5\n", "expected a positive number"),
        ("2\n10\n4\nnan\n", "expected a positive number"),
        ("1000000000\n10\n", "from 1 to 1,000,000"),
        ("", "ends before the number of items"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, message):
    with pytest.raises(tuner.InputError, match=message):
        read(text)


@pytest.mark.parametrize("packing", [[0, 0, 0], [0, 1], [0, 1, 3], [0, -1, 1], [0.5, 1, 2]])
def test_an_invalid_packing_has_no_cost(packing):
    with pytest.raises(tuner.InputError, match="packing"):
        read("3\n10\n5\n4\n7\n").cost(packing)


@pytest.mark.parametrize(
    ("weights", "bins"), [([51] * 7, 7), ([34] * 7, 4), ([26] * 7, 3), ([70, 70, 35, 35, 35], 4)]
)
def test_the_bound_sees_more_than_the_total_weight(weights, bins):
    assert lower_bound(np.array(weights), 100) == bins > -(-sum(weights) // 100)


def test_the_bound_is_below_published_optima_and_mostly_meets_them(data):
    with (data / "bpp" / "optima.csv").open() as table:
        optima = {row["name"]: int(row["optimum"]) for row in csv.DictReader(table)}
    with tarfile.open(data / "bpp" / "instances.tar.gz") as archive:
        files = [member for member in archive if member.isfile()][::10]
        texts = {Path(f.name).stem: archive.extractfile(f).read().decode() for f in files}
    gaps = np.array([optima[name] - read(text).lower_bound for name, text in texts.items()])
    assert gaps.min() == 0 and np.mean(gaps == 0) > 0.85


def test_a_stratified_sample_visits_every_stratum_once():
    strata, problems = zip(*stratified(len(STRATA), seed=1), strict=True)
    assert sorted(strata) == list(range(len(STRATA)))
    for problem in problems:
        assert 1 <= problem.weights.min() <= problem.weights.max() <= problem.capacity
        assert problem.optimum in (None, -(-problem.weights.sum() // problem.capacity))
