import numpy as np
import pytest

import tuner
from simho_metaheuristics.core.domains import Bits
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from simho_metaheuristics.problems.bpp.problem import BinPacking
from simho_metaheuristics.problems.tsp.distances import EUCLIDEAN, Distances
from simho_metaheuristics.problems.tsp.static import TSP
from tuner.landscape.network import Network
from tuner.landscape.objective import Objective
from tuner.landscape.sample import Sample
from tuner.landscape.trajectories import Regions

X = np.random.default_rng(0).uniform(-2, 2, (400, 2))


def probed(objective, groups, **more):
    y = [objective(x) for x in X]
    return tuner.features(X, y, groups, objective=objective, bounds=(-2, 2), **more)


def four_wells(x):
    return ((x * x - 1) ** 2).sum() + x @ [0.1, 0.2]


def test_a_rotated_ellipsoid_is_convex_and_has_its_condition():
    found = probed(
        lambda x: (x[0] + x[1]) ** 2 + 50 * (x[0] - x[1]) ** 2, ["convexity", "curvature"]
    )
    assert found["ela_conv.conv_prob"] == 1
    assert found["ela_curv.hessian_cond.med"] == pytest.approx(50, rel=1e-4)


def test_a_plane_is_linear_and_has_its_gradient():
    found = probed(lambda x: 1e9 * (x @ [3, 4]), ["convexity", "curvature"])
    assert found["ela_conv.lin_prob"] == 1
    assert found["ela_curv.grad_norm.mean"] == pytest.approx(5e9)


@pytest.mark.parametrize("scale", [1e-18, 1])
def test_local_searches_count_the_optima(scale):
    assert probed(lambda x: scale * four_wells(x), "local")["ela_local.n_loc_opt.abs"] == 4


@pytest.mark.parametrize("allowance", [1, 2, 20, 59, 1001])
def test_extra_evaluations_keep_to_the_allowance_and_the_box(allowance):
    calls = []

    def objective(x):
        calls.append(x)
        return four_wells(x) if x[0] < 1.5 else np.nan

    found = probed(objective, ["convexity", "curvature", "local"], evaluations=allowance)
    reported = sum(value for name, value in found.items() if "additional" in name)
    assert len(calls) - len(X) == reported <= allowance
    assert np.abs(calls).max() <= 2


def test_cells_of_a_bowl_and_of_four_wells():
    bowl = tuner.features(X, (X * X).sum(axis=1), "cells", bounds=(-2, 2))
    assert (bowl["cm_conv.convex.hard"], bowl["gcm.near.attractors"]) == (1, 1)
    assert bowl["cm_angle.angle_mean"] > 120
    hill = tuner.features(X, -(X * X).sum(axis=1), "cells", bounds=(-2, 2))
    assert (hill["cm_conv.concave.hard"], hill["gcm.near.attractors"]) == (1, 4)


def test_topology_sees_a_ring():
    pytest.importorskip("ripser")
    disc = X[np.hypot(*X.T) < 2][:150]
    ring = disc / np.hypot(*disc.T)[:, None]
    full, hollow = (tuner.features(x, np.zeros(150), "topology") for x in (disc, ring))
    assert hollow["tla.h1.life.max"] > 3 * full["tla.h1.life.max"]


def test_filters_tell_functions_apart_but_not_their_monotone_images():
    def vector(x, function):
        return np.array(list(tuner.features(x, function(x), "filters").values()))

    def bowl(x):
        return (x * x).sum(axis=1)

    assert np.array_equal(vector(X, bowl), vector(X, lambda x: np.exp(bowl(x))))
    other = np.random.default_rng(1).uniform(-2, 2, X.shape)
    alike, unlike = vector(other, bowl), vector(other, lambda x: np.sin(9 * x).sum(axis=1))
    assert 2 * np.abs(vector(X, bowl) - alike).sum() < np.abs(vector(X, bowl) - unlike).sum()


def test_dynamorep_keeps_iterations_apart_when_an_evaluation_fails():
    found = tuner.features(X[:6], [6, np.nan, 4, 3, 2, 1], "dynamorep", population=3)
    assert len(found) == 4 * 2 * (2 + 1)
    assert (found["dynamorep.0.y.mean"], found["dynamorep.1.y.max"]) == (5, 3)
    assert found["dynamorep.1.x1.min"] == X[3:6, 1].min()


def test_probing_describes_the_course():
    found = tuner.features(X[:11], [10, 5, 7, 0, 1, 1, 1, 1, 1, 1, 1], "probing")
    assert (found["probing.best.01"], found["probing.best.10"]) == (0.5, 0)
    assert (found["probing.improvements"], found["probing.last_improvement"]) == (0.2, 0.3)


def test_clustopt_tells_runs_in_one_region_from_runs_in_another():
    runs = {name: Sample.of(X + far, X[:, 0]) for name, far in {"a": 0, "b": 0, "c": 99}.items()}
    similar = Regions.of(runs, 20).similarities()
    assert similar["clustopt.similarity.a.b"] == pytest.approx(1)
    assert similar["clustopt.similarity.a.c"] == 0


def test_network_of_a_trap_has_its_two_funnels():
    trap = Blackbox("trap", Bits(21), lambda x: min(x.sum(), 21.5 - x.sum()))
    network = Network.sample(trap, Objective(trap.cost, 10**6), np.random.default_rng(0))
    assert sorted(network.costs) == [0, 0.5]
    assert (network.features()["lon.n_funnels"], network.features()["lon.n_global_funnels"]) == (
        2,
        1,
    )


def tsp(cities):
    return TSP("cities", Distances(EUCLIDEAN, np.array(cities, float), rounded=False))


def test_cities_on_a_circle_have_one_local_optimum():
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    circle = tsp(np.column_stack([np.cos(angles), np.sin(angles)]))
    network = Network.sample(circle, Objective(circle.cost, 10**4), np.random.default_rng(0))
    assert network.costs == pytest.approx([24 * np.sin(np.pi / 12)])


def test_tsp_features():
    grid = tsp(list(np.ndindex(20, 20)))
    found = tuner.features(grid)
    assert found["tsp.regularity"] == pytest.approx(2 * 20 / 19)
    assert found["tsp.eigenvalue"] == pytest.approx(np.linalg.eigvalsh(grid.matrix)[-1])
    assert found["tsp.distance.max"] == pytest.approx(19 * 2**0.5)
    assert tuner.features(tsp(X))["tsp.regularity"] == pytest.approx(1, abs=0.1)


def test_the_five_indices_of_bin_packing():
    found = tuner.features(BinPacking("four", np.array([2, 5, 6, 7]), 10))
    expected = [0.004, 0.5, 0.035**0.5, 0.5, 0.5]
    assert [found[f"bpp.{index}"] for index in "ptdfb"] == pytest.approx(expected)
