"""How an attempt appears as an Optuna trial."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from simho_metaheuristics.core.parameters import Parameter
from simho_storage.records import TrialChange
from tuner.core.attempt import Attempt
from tuner.core.scope import Scope

MAX_ATTRIBUTE = 4000
"""Characters. MySQL would cut a long attribute in the middle of its JSON."""


class TrialMirror:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._value = scope, scope.objectives.value
        self._heuristics = Parameter("choice", choices=tuple(scope.heuristics))
        self._described = lru_cache(maxsize=4096)(_described)

    def parameters(self) -> Iterator[tuple[str, str]]:
        """Their names in trials, with the distributions of those that have choices."""
        for heuristic, spec in self._scope.heuristics.items():
            for name, parameter in spec.space.parameters.items():
                yield f"{heuristic}.{name}", "" if parameter.numeric else _described(parameter, "")

    def opening(self, attempt: Attempt) -> TrialChange:
        params: dict[str, tuple[float, str]] = {}
        attributes: dict[str, Any] = {}
        if self._heuristics.count > 1:
            params["heuristic"] = self._stored(self._heuristics, attempt.heuristic, {})
        parameters = self._scope.heuristics[attempt.heuristic].space.parameters
        for name, value in attempt.params.items():
            label, parameter = f"{attempt.heuristic}.{name}", parameters.get(name)
            if (
                parameter
                and value is not None
                and parameter.nearest(value, attempt.params) == value
            ):
                params[label] = self._stored(parameter, value, attempt.params)
            else:  # a schedule may leave the search space, and Optuna's parameters may not
                attributes[label] = value
        attempts = {"parent": attempt.parent, "retries": attempt.retries}
        attributes |= {f"{key}_attempt": n for key, n in attempts.items() if n is not None}
        if attempt.why:
            attributes["why"] = attempt.why
        return TrialChange(params, attributes)

    def news(self, attempt: Attempt, reported: int) -> TrialChange:
        reports = [(step, self._value(score)) for step, score in attempt.curve[reported:]]
        if attempt.state == "running":
            return TrialChange(reports=reports)
        attributes: dict[str, Any] = {"attempt": attempt.number, "spent": attempt.spent}
        if attempt.error or attempt.state == "interrupted":
            attributes["error"] = (attempt.error or "interrupted")[-MAX_ATTRIBUTE:]
        values = [self._value(attempt.score)] if attempt.succeeded else []
        return TrialChange(attributes=attributes, reports=reports, values=values)

    def whole(self, attempt: Attempt) -> TrialChange:
        return TrialChange.merged([self.opening(attempt), self.news(attempt, 0)])

    def _stored(self, parameter: Parameter, value: Any, values: Any) -> tuple[float, str]:
        if not parameter.numeric:
            return parameter.choices.index(value), self._described(
                parameter, repr(parameter.choices)
            )
        if parameter.dependent:
            parameter = Parameter(parameter.type, *parameter.bounds(values), log=parameter.log)
        return float(value), self._described(parameter, "")


def _described(parameter: Parameter, _choices: str) -> str:
    """The choices' text is part of the cache's key, as (0, 1) equals (False, True)."""
    # Reading a study, or keeping one in memory, does without Optuna's import.
    from optuna.distributions import distribution_to_json

    from tuner.samplers.distributions import distribution_of

    return distribution_to_json(distribution_of(parameter))
