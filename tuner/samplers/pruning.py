"""Any Optuna pruner on our attempts."""

from collections.abc import Mapping
from typing import Any

from optuna.pruners import BasePruner, WilcoxonPruner
from optuna.trial import FrozenTrial, TrialState

from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.rows import scores_of
from tuner.samplers.window import Window, new_trial

STATES = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED}


class Pruning:
    """The pruner's steps count in `step` units, so that its first rung is the first report."""

    def __init__(self, pruner: BasePruner, step: int = 1) -> None:
        self._pruner, self._step = pruner, step
        self._window, self._read = Window(), 0

    def __call__(self, attempt: Attempt, history: History) -> tuple[bool, Mapping[str, Any]]:
        for finished in history.finished[self._read :]:
            if finished.succeeded and finished.trial is not None:
                self._window.add(self._trial(finished))
        self._read = len(history.finished)
        trial = self._trial(attempt)
        pruned = self._pruner.prune(self._window.study([trial]), trial)
        return bool(pruned), trial.system_attrs

    def _trial(self, attempt: Attempt) -> FrozenTrial:
        if isinstance(self._pruner, WilcoxonPruner):  # it pairs the values of single tasks
            steps = scores_of(attempt.runs)
        else:
            steps = {at // self._step: score for at, score in attempt.curve if at >= self._step}
        state = STATES.get(attempt.state, TrialState.RUNNING)
        value = attempt.score if attempt.succeeded else None
        rungs = dict(attempt.pruner_state)
        return new_trial(attempt.number, state, value, steps=steps, system_attrs=rungs)
