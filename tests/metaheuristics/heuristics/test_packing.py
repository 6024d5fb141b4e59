"""The bin packing heuristics, against plain twins and exhaustive search."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.heuristics.hyper_heuristic import HyperHeuristic
from simho_metaheuristics.heuristics.packing import greedy
from simho_metaheuristics.heuristics.packing.ant_colony import AntColony
from simho_metaheuristics.heuristics.packing.overload import OverloadSearch
from simho_metaheuristics.heuristics.packing.threshold import ThresholdAccepting
from simho_metaheuristics.problems.bpp.generators import Recipe
from simho_metaheuristics.problems.bpp.problem import BinPacking

SEARCHES = [ThresholdAccepting(), AntColony(), OverloadSearch(), HyperHeuristic()]
FITS = [
    greedy.FirstFitDecreasing(),
    greedy.BestFitDecreasing(),
    greedy.MatchToFirstFit(),
    greedy.MatchToBestFit(),
    greedy.ModifiedBestFit(),
]


def each(heuristics):
    return pytest.mark.parametrize("heuristic", heuristics, ids=lambda h: type(h).__name__)


def start(heuristic, problem, initial=()):
    return heuristic.start(problem, initial, np.random.default_rng(0))


def instance(capacity, weights):
    return BinPacking("small", np.array(weights), capacity)


@st.composite
def instances(draw, most):
    capacity = draw(st.sampled_from([1, 10, 30, 100, 10**18]))
    return instance(capacity, draw(st.lists(st.integers(1, capacity), min_size=1, max_size=most)))


def fewest_bins(weights, capacity, loads=()):
    if not weights:
        return len(loads)
    weight, *rest = weights
    options = {
        tuple(sorted((*loads[:i], x + weight, *loads[i + 1 :]))) for i, x in enumerate(loads)
    }
    options.add((*loads, weight))
    return min(fewest_bins(rest, capacity, x) for x in options if max(x) <= capacity)


@given(instances(60), st.booleans())
def test_the_heaps_do_what_a_scan_of_the_bins_does(problem, tightest):
    rooms, expected, tried = [], [], 0
    for weight in problem.descending.tolist():
        fitting = [index for index, room in enumerate(rooms) if room >= weight]
        chosen = min(fitting, key=lambda i: rooms[i] * tightest, default=len(rooms))
        rooms += [problem.capacity] * (not fitting)
        rooms[chosen] -= weight
        tried += len(rooms) if tightest else chosen + 1
        expected.append(chosen)
    bins, placements = FITS[tightest].pack(problem.descending, problem.capacity)
    assert (bins.tolist(), placements) == (expected, tried)


@given(instances(8))
def test_the_bound_never_exceeds_the_optimum_which_the_search_finds(problem):
    optimum = fewest_bins(problem.weights.tolist(), problem.capacity)
    assert problem.lower_bound <= optimum
    apart = [np.arange(problem.size)]
    assert start(OverloadSearch(), problem, apart).advance(3000).score == optimum


@each([*FITS, *SEARCHES])
@given(problem=instances(40))
def test_every_packing_is_valid(heuristic, problem):
    run = start(heuristic, problem, [problem.sample(np.random.default_rng(0))])
    progress = run.advance(150)
    bins = run.elite()[0].solution.tolist()
    loads = dict.fromkeys(bins, 0)
    for index, weight in zip(bins, problem.weights.tolist(), strict=True):
        loads[index] += weight
    assert max(loads.values()) <= problem.capacity and len(loads) == progress.score
    assert bool(run.findings().conclusion) == (len(loads) == problem.lower_bound)


@each([greedy.ModifiedBestFit(), *SEARCHES])
def test_the_worst_case_of_first_fit_is_packed_optimally(heuristic):
    """Johnson's instance, on which first fit decreasing takes 11 bins for 9."""
    problem = instance(100, [51] * 6 + [27] * 6 + [26] * 6 + [23] * 12)
    assert start(FITS[0], problem).advance(1).score == 11
    progress = start(heuristic, problem).advance(10**5)
    assert progress.score == 9 and progress.converged and progress.evaluations < 10**5


def test_matching_keeps_a_large_item_for_its_complement():
    bins, _ = greedy.MatchToFirstFit(classes=50).pack(np.array([60, 38, 20, 20]), 100)
    assert bins.tolist() == [0, 0, 1, 1]
    bins, _ = greedy.MatchToFirstFit(classes=50).pack(np.array([78, 60, 21, 19, 3]), 100)
    assert bins.tolist() == [0, 1, 0, 1, 1]


@each(SEARCHES)
def test_slices_do_not_change_where_a_run_concludes(heuristic):
    problem = Recipe("planted", 41, 100, 0.15, 0.6).generate(np.random.default_rng(2))
    whole, run = (
        start(heuristic, problem, [np.arange(41)]),
        start(heuristic, problem, [np.arange(41)]),
    )
    for _ in range(400):
        progress = run.advance(3)
    assert progress == whole.advance(1200) and run.findings() == whole.findings()


def test_solve_ends_at_the_bound():
    keys = ["problem=bpp", "problem.family=planted", "budget.evaluations=100000000"]
    result = tuner.launch("solve", [*keys, "storage.url=memory"])
    assert result.rpd == 0 and result.spent.evaluations < 10**7


def test_tune_works_on_it():
    keys = ["problem=bpp", "heuristic=modified_best_fit", "budget.runs=30", "storage.url=memory"]
    validation = tuner.launch("tune", keys).validation
    assert validation.mean <= validation.default_mean
