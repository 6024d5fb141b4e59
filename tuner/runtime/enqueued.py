"""Configurations that a user has asked for with Optuna's `enqueue_trial`."""

import logging
import time
from collections.abc import Mapping

from simho_metaheuristics.core.errors import InputError, require, unknown
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params
from simho_storage.records import Enqueued
from simho_storage.study import Study
from tuner.core.draft import Draft
from tuner.core.scope import HeuristicSpec

POLL_SECONDS = 2.0


class Queue:
    def __init__(self, study: Study, heuristics: Mapping[str, HeuristicSpec]) -> None:
        self._study, self._heuristics = study, heuristics
        self._due = 0.0

    def first(self) -> Draft | None:
        """One that does not fit the study fails, since Optuna has no way to take it back."""
        if time.monotonic() < self._due:
            return None
        for trial in self._study.enqueued():
            try:
                return _draft(trial, self._heuristics)
            except InputError as error:
                if self._study.reject(trial.key, str(error)):
                    logging.getLogger(__name__).warning(
                        "The enqueued trial %d cannot be tried: %s", trial.number, error
                    )
        self._due = time.monotonic() + POLL_SECONDS
        return None


def warn_of_waiting(study: Study) -> None:
    if numbers := ", ".join(str(trial.number) for trial in study.enqueued()):
        logging.getLogger(__name__).warning(
            "Enqueued trials still wait (%.100s). solve and tune try them once their budget "
            "leaves room for more search.",
            numbers,
        )


def _draft(trial: Enqueued, heuristics: Mapping[str, HeuristicSpec]) -> Draft:
    """Names are as in the study's trials, or without the heuristic's in front."""
    given = dict(trial.params)
    named = (name for name in heuristics if any(key.startswith(f"{name}.") for key in given))
    name = next(named, next(iter(heuristics)))
    if "heuristic" not in heuristics[name].space.parameters:
        name = str(given.pop("heuristic", name))
    if name not in heuristics:
        raise unknown("heuristic", name, heuristics)
    space = heuristics[name].space
    own = {k if k in space.parameters else k.removeprefix(f"{name}."): v for k, v in given.items()}
    for key in own.keys() - space.parameters.keys():
        raise unknown("parameter", key, space.parameters)

    def value_of(key: str, parameter: Parameter, values: Params) -> object:
        """As in Optuna, the value of an inactive parameter is not asked for."""
        return (
            parameter.checked(key, own[key], values)
            if key in own
            else parameter.default_value(values)
        )

    params = space.fill(value_of)
    require(space.allows(params), "params", params, "a configuration that is not forbidden")
    return Draft(name, params, why="enqueued by the user", enqueued=trial.key)
