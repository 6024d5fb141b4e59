"""A target gets the arguments that it asks for."""

from functools import partial, wraps

import pytest

import tuner
from tuner.goals.tune.signature import Binding

VALUES = {"params": "P", "instance": "I", "seed": "S", "cutoff": "C", "report": "R"}


class Model:
    def __call__(self, config, seed):
        return config, seed


def decorated(function):
    return wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (lambda params: params, "P"),
        (lambda params, instance: (params, instance), "PI"),
        (lambda p, i, s: (p, i, s), "PIS"),
        (lambda config, seed, instance: (config, seed, instance), "PSI"),
        (lambda params, *, seed: (params, seed), "PS"),
        (lambda p, seed, data: (p, seed, data), "PSI"),
        (lambda p, instance, rng: (p, instance, rng), "PIS"),
        (lambda p, cutoff, i, /, s: (p, cutoff, i, s), "PCIS"),
        (lambda p, report: (p, report), "PR"),
        (lambda seed, x: (seed, x), "PI"),
        (lambda p, i=None, s=0, own="O": (p, i, s, own), "PISO"),
        (lambda p, i, s, own="O", cutoff=None: (p, i, s, own, cutoff), "PISOC"),
        (lambda p, *, own="O", data: (p, own, data), "POI"),
        (lambda *args: args, "PIS"),
        (lambda p, **rest: (p, rest["instance"], rest["seed"]), "PIS"),
        (partial(lambda p, i, seed, own: (p, i, seed, own), seed="F", own="O"), "PIFO"),
        (decorated(lambda p, seed, i: (p, seed, i)), "PSI"),
        (Model(), "PS"),
    ],
)
def test_arguments_are_bound_by_name_and_then_in_order(target, expected):
    assert "".join(Binding.of(target, "f", True).call(target, **VALUES)) == expected


def test_without_instances_a_default_stays():
    def target(params, scale="O"):
        return scale

    assert Binding.of(target, "f", False).call(target, **VALUES) == "O"


@pytest.mark.parametrize("target", [lambda: 0, lambda **all: 0, lambda p, seed, a, b: 0])
def test_a_target_that_cannot_be_called_is_refused(target):
    with pytest.raises(tuner.InputError, match="expected a function such as"):
        tuner.tune(target, {"x": [1, 2]})


def test_reported_steps_are_counted_and_ignored_instances_are_mentioned():
    def target(params, report):
        for epoch in range(params["epochs"]):
            report(epoch, 1 / (1 + epoch))
        return 1 / params["epochs"]

    result = tuner.tune(target, {"epochs": [2, 5]}, 20, instances=["a", "b"])
    assert all(row["steps"] == row["params.epochs"] for row in result.history)
    assert result.params.epochs == 5 and "takes no instance" in result.notes[0]
