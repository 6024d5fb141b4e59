"""The methods of selection, by name. Each scores all algorithms on an instance; lower is better."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection import forests, neighbours, tree
from tuner.algorithm_selection.training import Model, Training

Name: TypeAlias = Literal[
    "auto", "blend", "pairwise", "regression", "knn", "clusters", "som", "tree", "single_best"
]


class Method(NamedTuple):
    fit: Callable[[Training], Model]
    score: Callable[[Model, Array, int], Array]


METHODS = {
    "pairwise": Method(forests.fit_pairwise, forests.pairwise),
    "regression": Method(forests.fit_regression, forests.regression),
    "knn": Method(neighbours.fit_knn, neighbours.knn),
    "clusters": Method(neighbours.fit_clusters, neighbours.clusters),
    "som": Method(neighbours.fit_som, neighbours.som),
    "tree": Method(tree.fit_tree, tree.tree),
    "single_best": Method(
        lambda training: {"losses": training.losses.mean(axis=0)},
        lambda model, x, algorithms: np.tile(model["losses"], (len(x), 1)),
    ),
}
BLEND = ("pairwise", "regression", "knn")


def parts_of(name: str) -> tuple[str, ...]:
    return BLEND if name == "blend" else (name,)


def blended(scores: Mapping[str, Array], name: str) -> Array:
    """Each part's scores on an instance count from 0, for its choice, to 1."""
    total = 0
    for part in parts_of(name):
        above = scores[part] - scores[part].min(axis=1, keepdims=True)
        total += above / np.maximum(above.max(axis=1, keepdims=True), 1e-300)
    return np.asarray(total)
