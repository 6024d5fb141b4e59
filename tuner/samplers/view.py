"""Any Optuna sampler on one of our spaces."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from numpy.random import Generator
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.samplers import BaseSampler, RandomSampler, TPESampler
from optuna.trial import FrozenTrial, TrialState

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params, Space
from tuner.core.attempt import Attempt
from tuner.samplers.base import UnitCubeSampler
from tuner.samplers.distributions import distribution_of
from tuner.samplers.nearby import NEARBY_SHARE, sample_nearby
from tuner.samplers.window import LATEST, Window, new_trial

SamplerFactory = Callable[..., BaseSampler]
"""Called with `seed`."""


def check_sampler(factory: SamplerFactory) -> None:
    wanted = "a reference such as ${sampler:tpe}, or a _target_ with _partial_: true"
    require(callable(factory), "sampler", factory, wanted)
    sampler = factory(seed=0)
    require(isinstance(sampler, BaseSampler), "sampler", sampler, "an Optuna sampler")


class Observation(NamedTuple):
    params: Params
    value: float
    """Infinite for a failure."""
    pruned_at: int | None = None

    @classmethod
    def of(cls, attempt: Attempt, params: Params) -> "Observation":
        pruned_at = attempt.evaluations if attempt.state == "pruned" else None
        return cls(params, attempt.score if attempt.succeeded else math.inf, pruned_at)


class View:
    """Samplers see a fixed space: an inactive parameter has its default, and an ordinal one or
    one with dependent bounds is a position on the unit interval."""

    def __init__(self, space: Space, factory: SamplerFactory, seed: int) -> None:
        self.space, self._factory = space, factory
        self._sampler = factory(seed=seed)
        ours = self._sampler if isinstance(self._sampler, UnitCubeSampler) else None
        self.sequential = ours is not None and ours.sequential
        self._window = Window(bounded=not (ours and ours.incremental))
        self.count = 0
        self._uniform = type(self._sampler) is RandomSampler
        free = {name: space.parameters[name] for name in space.free}
        self._distributions: dict[str, BaseDistribution] = {
            name: FloatDistribution(0, 1) if _as_unit(parameter) else distribution_of(parameter)
            for name, parameter in free.items()
        }
        self._inactive = {
            name: 0.5 if _as_unit(parameter) else parameter.default_value({})
            for name, parameter in free.items()
        }

    def add(self, observation: Observation) -> None:
        self.count += 1
        if self._uniform or self.sequential:
            return
        params, value, pruned_at = observation
        state = TrialState.COMPLETE if pruned_at is None else TrialState.PRUNED
        steps = None if pruned_at is None else {pruned_at: value}
        self._window.add(self._trial(self.count - 1, params, state, value, steps))

    def suggest(self, running: Iterable[Params], rng: Generator, index: int = 0) -> Params:
        """It may be forbidden. A sequential sampler gives its point number `index`."""
        if self._uniform or not self._distributions:  # no need for Optuna's study and trial
            return self.space.from_unit(rng.random(self.space.size))
        pending = [self._trial(n, params) for n, params in enumerate(running, self.count)]
        study, sampler = self._window.study(pending), self._sampler
        trial = new_trial(index if self.sequential else int(rng.integers(2**30, 2**31)))
        if not isinstance(sampler, UnitCubeSampler):  # Optuna's own keep a generator's state
            sampler = self._factory(seed=trial.number)
        joint: dict[str, Any] = {}
        if isinstance(sampler, TPESampler) and self.count > LATEST and rng.random() < NEARBY_SHARE:
            joint = sample_nearby(sampler, study, trial, self._distributions, rng)
        joint = joint or sampler.sample_relative(study, trial, self._distributions)

        def value_of(name: str, parameter: Parameter, values: Params) -> Any:
            if name not in self._distributions:
                return parameter.default_value(values)
            if name not in joint:
                distribution = self._distributions[name]
                joint[name] = sampler.sample_independent(study, trial, name, distribution)
            decode = parameter.from_unit if _as_unit(parameter) else parameter.nearest
            return decode(joint[name], values)

        return self.space.fill(value_of)

    def _trial(
        self,
        number: int,
        params: Params,
        state: TrialState = TrialState.RUNNING,
        value: float | None = None,
        steps: dict[int, float] | None = None,
    ) -> FrozenTrial:
        shown = dict(self._inactive)
        for name in shown.keys() & params.keys():
            if params[name] is not None or not self.space.parameters[name].numeric:
                parameter = self.space.parameters[name]
                inside = parameter.nearest(params[name], params)
                shown[name] = parameter.to_unit(inside, params) if _as_unit(parameter) else inside
        return new_trial(number, state, value, shown, self._distributions, steps)


def _as_unit(parameter: Parameter) -> bool:
    return parameter.dependent or parameter.type == "ordinal"
