"""Entropy search over configuration and stop: the most information for the cost."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import xlogy

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.models.gaussian_process import GaussianProcess
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.core.tasks import Configuration
from tuner.selectors.joint import JointModel, configurations_of
from tuner.selectors.shares import check_divisible, check_share, portion, progress

CONTENDERS, SAMPLES, BINS = 12, 1500, 3


@dataclass
class InformationPerCost(JointModel):
    """A whole run is `share` of the budget, and each of `rungs` lengths is `eta` times the last.

    A Gaussian process models the cost over configuration and length. The next attempt is the one
    that says most about which configuration is best in a whole run, divided by its length plus
    `overhead` whole runs. The `last` share of the budget goes to whole runs of the favourite.
    """

    share: float = 0.1
    rungs: int = 3
    eta: float = 3.0
    overhead: float = 0.05
    initial: int = 9
    last: float = 0.3
    decides = ("heuristic", "parameters", "stop")
    leads = True

    def __post_init__(self) -> None:
        check_share(self.share)
        require(2 <= self.rungs <= 10, "rungs", self.rungs, "2 to 10")
        require(1 < self.eta <= 100, "eta", self.eta, "a number above 1 and at most 100")
        require(0 <= self.overhead <= 100, "overhead", self.overhead, "from 0 to 100")
        require(self.initial >= 2, "initial", self.initial, "at least 2")
        require(0 <= self.last < 1, "last", self.last, "a share from 0 to below 1")

    def check(self, scope: Scope) -> None:
        check_divisible(scope)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        self.catch_up(history)
        seen, ending = self.observations(history), progress(history) >= 1 - self.last
        if seen is None or (len(history.attempts) < self.initial and not ending):
            configuration, why = self.random(draft, rng), "the initial design"
            rung = self.rungs - 1 if ending else int(len(history.attempts) % 3 == 2)
        else:
            configuration, rung, why = self._choose(draft, *seen, ending, rng)
        stop = portion(history.scope, self.share, self._lengths[rung])
        name, params = configuration
        notes = {"level": rung / (self.rungs - 1)}
        return stop.fill(Draft(heuristic=name, params=params, why=why, notes=notes))

    @property
    def _lengths(self) -> Array:
        return self.eta ** np.arange(1.0 - self.rungs, 1)

    def _choose(
        self, draft: Draft, attempts: list[Attempt], costs: Array, ending: bool, rng: Generator
    ) -> tuple[Configuration, int, str]:
        levels = [attempt.notes.get("level", 1) for attempt in attempts]
        known = np.column_stack([self.rows(configurations_of(attempts)), levels])
        model = GaussianProcess(known, costs)
        candidates = configurations_of(self.attempts.best) + self.candidates(draft, rng)
        rows, distinct = np.unique(self.rows(candidates), axis=0, return_index=True)
        mean, deviation = model.predict(np.column_stack([rows, np.ones(len(rows))]))
        if ending:
            return candidates[distinct[np.argmin(mean)]], self.rungs - 1, "the model's favourite"
        contenders = np.argsort(mean - deviation)[:CONTENDERS]
        grid = [(row, level) for level in np.linspace(0, 1, self.rungs) for row in rows[contenders]]
        values = _posterior_samples(
            model, known, np.array([np.append(*pair) for pair in grid]), rng
        )
        winners = values[:, -len(contenders) :].argmin(axis=1)
        measured = values + rng.normal(0, np.sqrt(model.kernel.noise), values.shape)
        gains = information(measured, winners).reshape(self.rungs, -1)
        rates = gains / (self._lengths + self.overhead)[:, None]
        rung, contender = np.unravel_index(np.argmax(rates), rates.shape)
        why = f"{max(gains[rung, contender], 0):.2f} nats for {self._lengths[rung]:.0%} of a run"
        return candidates[distinct[contenders[contender]]], int(rung), why


def information(measured: Array, winners: np.ndarray) -> Array:
    """The mutual information between each column and the winner, from joint samples as rows."""
    count, columns = measured.shape
    bins = np.argsort(np.argsort(measured, axis=0), axis=0) * BINS // count
    _, winners = np.unique(winners, return_inverse=True)
    joint = np.zeros((columns, BINS, winners.max() + 1))
    np.add.at(joint, (np.arange(columns), bins, winners[:, None]), 1 / count)
    apart = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    # Without Miller and Madow's correction, sampling noise would make the shortest run win.
    bias = (BINS - 1) * winners.max() / (2 * count)
    return np.asarray(xlogy(joint, joint / apart).sum(axis=(1, 2)) - bias)


def _posterior_samples(model: GaussianProcess, known: Array, new: Array, rng: Generator) -> Array:
    """The costs are standardized already, so the kernel is in their units."""
    kernel = model.kernel
    cross, prior = kernel(known, new), kernel(known, known) + kernel.noise * np.eye(len(known))
    covariance = kernel(new, new) - cross.T @ np.linalg.solve(prior, cross)
    mean = model.predict(new)[0]
    return rng.multivariate_normal(mean, covariance, SAMPLES, check_valid="ignore", method="eigh")
