"""`strategy=auto` for tuning: a model proposes, and heats on shared tasks keep it honest.

A heat is one task. The leader and its closest rival run it beside a few new configurations,
which get one run each; more go only to those that the model then ranks near the top. The last
part of the budget is a final among ever fewer leaders. No decision waits for a running one.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.threads import one_thread
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, configuration_key
from tuner.core.encoding import Encoding
from tuner.core.history import History
from tuner.core.protocols import Exhausted
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import Configuration, TuningScope
from tuner.selectors.racing import incumbent, proposals
from tuner.selectors.racing.entries import entry
from tuner.selectors.racing.model import Hyperparameters, Model, fit
from tuner.selectors.racing.run_table import RunTable

FINALISTS = 5
LAST_EXPLORATION = 0.92
UPDATE_GROWTH, REFIT_GROWTH = 1.02, 1.25
"""The model takes in new runs, and is fitted anew, whenever they have grown by these factors."""


@dataclass(eq=False)
class GuidedRace:
    heat: int = 8
    """Runs on one task."""
    final: float = 0.15
    """The share of the budget in which only the leaders run."""
    boldness: float = 1.8
    """The weight of the model's doubt in proposals; 1 is plain Thompson sampling."""

    def __post_init__(self) -> None:
        require(3 <= self.heat <= 1000, "heat", self.heat, "3 to 1,000")
        require(0 <= self.final < 1, "final", self.final, "a share from 0 to below 1")
        require(0 <= self.boldness <= 10, "boldness", self.boldness, "0 to 10")
        self._history: History | None = None

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        self._attach(history)
        standings, scope = Standings.live(history), self._scope
        progress, model = scope.progress(history), self._current_model(standings)
        if model and (probe := _second_opinion(model, history)):
            return draft.fill(probe)
        closing = model is not None and progress >= 1 - self.final
        contenders = self._contenders(model, progress, closing) if model else []
        newcomers = self._newcomers(standings, model, progress, rng)
        for heat, entrants in self._heats(history):
            task = heat if math.isinf(scope.tasks.count()) else heat % int(scope.tasks.count())
            waiting = [standing for standing in contenders if task not in standing.claimed]
            veterans = sum(attempt.trial is None for attempt in entrants)
            # Until something works, the instance may be at fault, so the heats are short.
            hopeless = model is None and sum(a.state == "failed" for a in entrants) >= 2
            if hopeless or (not closing and len(entrants) >= self.heat):
                continue
            has_place = not closing and (
                not waiting or veterans >= self._quota(standings, progress)
            )
            if has_place and (newcomer := next(newcomers, None)):
                return _enter(draft, newcomer, heat, task, contenders)
            if waiting:
                return _enter(draft, waiting[0], heat, task, contenders)
        # Every contender has had all of a deterministic target's tasks, or nothing works yet.
        if newcomer := next(newcomers, None):
            return _enter(draft, newcomer, heat, task, contenders)
        return self._fill_a_gap(draft, standings, model)

    def ranking(self, history: History) -> list[Standing]:
        scope = history.scope
        assert isinstance(scope, TuningScope)
        model = final_model(history)
        return incumbent.ranking(model, scope) if model else []

    def _attach(self, history: History) -> None:
        if history is not self._history:
            assert isinstance(history.scope, TuningScope)
            self._history, self._scope = history, history.scope
            self._encoding = Encoding(history.scope.heuristics)
            self._all_tried = False
            self._model: tuple[int, Model] | None = None
            self._hyper: tuple[int, Hyperparameters] | None = None

    def _current_model(self, standings: Standings) -> Model | None:
        """None until some run has succeeded."""
        if not standings.runs:
            return None
        runs = _last_milestone(len(standings.runs), UPDATE_GROWTH)
        if self._model is None or self._model[0] != runs:
            fitted = _last_milestone(runs, REFIT_GROWTH)
            if self._hyper is None or self._hyper[0] != fitted:
                table = RunTable(standings.runs[:fitted], self._scope, self._encoding)
                self._hyper = fitted, fit(table, self._encoding)
            table = RunTable(standings.runs[:runs], self._scope, self._encoding)
            self._model = runs, Model(table, self._encoding, self._hyper[1])
        return self._model[1] if self._model[1].table.reliable.any() else None

    def _heats(self, history: History) -> Iterator[tuple[int, list[Attempt]]]:
        """The heat that is filling with its attempts so far, and then the ones to come."""
        raced = (attempt for attempt in reversed(history.attempts) if "heat" in attempt.notes)
        recent = list(itertools.islice(raced, 4 * self.heat))
        current = max((attempt.notes["heat"] for attempt in recent), default=0)
        yield current, [attempt for attempt in recent if attempt.notes["heat"] == current]
        ahead = self._scope.tasks.count() if self._scope.tasks.deterministic else 2
        yield from ((current + 1 + step, []) for step in range(int(ahead)))

    def _quota(self, standings: Standings, progress: float) -> int:
        """The places in a heat for known configurations. Large budgets give them more."""
        attempts, runs, _ = self._scope.budget
        runs = runs if runs and not self._scope.target_seconds else len(standings.runs)
        wanted = attempts or 100 + 6 * math.sqrt(runs)
        ahead = len(standings) > wanted * (0.1 + progress / (1 - self.final))
        return self.heat - 1 if ahead else max(self.heat // 4, 1)

    def _contenders(self, model: Model, progress: float, closing: bool) -> list[Standing]:
        """The leader, and then those most likely to be better than it."""
        order, table = incumbent.by_promise(model), model.table
        behind, gaps = model.means - model.means[order[0]], model.gaps(order[0])
        rivals = order[1:][np.argsort((behind - gaps)[order[1:]], kind="stable")]
        if closing:
            left = (1 - min(progress, 1)) / max(self.final, 1e-9)
            size = 2 + round((FINALISTS - 2) * left)
            # Runs already invested count for a finalist, or the field would never settle.
            settled = (behind - 0.1 * np.sqrt(model.hyper.noise * table.counts))[order[1:]]
            rivals = order[1:][np.argsort(settled, kind="stable")][: size - 1]
        close = [i for place, i in enumerate(rivals) if not place or behind[i] < 3 * gaps[i]]
        chosen = [order[0], *close[: self.heat - 2]]
        default = incumbent.default_index(table, self._scope)
        if closing and default is not None and behind[default] < 3 * gaps[default]:
            chosen.append(default)
        if table.untested[0]:  # the default has met only instances on which everything fails
            chosen.insert(1, 0)
        return [table.standings[index] for index in dict.fromkeys(chosen)]

    def _newcomers(
        self, standings: Standings, model: Model | None, progress: float, rng: Generator
    ) -> Iterator[Configuration]:
        assert self._history is not None
        scope, encoding, tried = self._scope, self._encoding, len(standings)
        if self._all_tried or self._history.counted >= (scope.budget.attempts or math.inf):
            return
        opening = np.clip((scope.budget.units or 150) // 12, 4, 4 + 2 * encoding.size)
        if model is None or tried < len(scope.starts) + min(opening, 24):
            ideas = proposals.spread_out(max(tried - len(scope.starts), 0), encoding, scope, rng)
            if model and tried > 4 and tried % 2:
                best = model.points[incumbent.by_promise(model)[0]]
                ideas = proposals.near(best, encoding, rng)
        else:
            # The last proposals before the final are the model's best guesses, for it to check.
            exploring = progress < LAST_EXPLORATION * (1 - self.final)
            ideas = proposals.promising(model, self.boldness * (1 if exploring else 0.1), rng)
        for idea in itertools.chain(scope.starts, ideas, encoding.fallbacks(rng)):
            if idea and configuration_key(*idea) not in standings:
                yield idea
        self._all_tried = encoding.enumerable

    def _fill_a_gap(self, draft: Draft, standings: Standings, model: Model | None) -> Draft | None:
        """With no new configuration left, the outsiders get the tasks that they lack."""
        order = [model.table.standings[i] for i in incumbent.by_promise(model)] if model else []
        for standing in order or standings.values():
            task = next(t for t in itertools.count() if t not in standing.claimed)
            if task < self._scope.tasks.count():
                return _enter(draft, standing, task, task, order)
        raise Exhausted("every configuration has run on every instance")


def final_model(history: History) -> Model | None:
    """Of all of the search's runs, in an order that no worker's timing affects."""
    scope = history.scope
    assert isinstance(scope, TuningScope)
    runs = sorted(Standings.live(history).runs, key=lambda run: (run[0].number, run[1]))
    if not runs:
        return None
    table = RunTable(runs, scope, encoding := Encoding(scope.heuristics))
    with one_thread():
        return Model(table, encoding, fit(table, encoding))


def predictor(history: History) -> Callable[[Sequence[Configuration]], Sequence[float]]:
    """What the model expects of any configurations, whichever strategy ran the search."""
    model = final_model(history)
    assert model is not None
    encode = model.encoding.encode
    return lambda chosen: model.predict(np.array(list(map(encode, chosen))))[0].tolist()


def _second_opinion(model: Model, history: History) -> Draft | None:
    """Is a task hard for anyone, or only for the leaders' kind? The least alike can tell."""
    table, order = model.table, incumbent.by_promise(model)
    for task, least in table.hard_tasks.items():
        if (slot := f"probe@{task}") not in history.slots:
            usual = np.bincount(table.config, table.costs) / table.counts
            if len(hopeful := order[usual[order] < least]):
                features = model.encoding.features(model.points)
                apart = np.abs(features[hopeful] - features[order[0]]).sum(axis=1)
                outsider = table.standings[hopeful[apart.argmax()]]
                if task not in outsider.claimed:
                    return entry(outsider, task, False, table.standings[order[0]]).fill(
                        Draft(slot=slot)
                    )
    return None


def _enter(
    draft: Draft, entrant: Configuration | Standing, heat: int, task: int, leaders: list[Standing]
) -> Draft:
    key, new = configuration_key(entrant.heuristic, entrant.params), isinstance(entrant, tuple)
    run = entry(entrant, task, new, next(iter(leaders), None))
    return draft.fill(run).fill(Draft(slot=key if new else f"{key}@{task}", notes={"heat": heat}))


def _last_milestone(count: int, growth: float) -> int:
    """Milestones depend on the count alone, so that a fresh worker builds the same model."""
    milestone = 1
    while (following := max(milestone + 1, int(milestone * growth))) <= count:
        milestone = following
    return milestone
