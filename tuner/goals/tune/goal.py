"""The goal `tune`: search, name a winner, and measure it on held-out tasks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.random import Generator

from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume, Tasks, configuration_key
from tuner.core.history import History
from tuner.core.protocols import NothingSucceededError, Selector, Stage, Strategy
from tuner.core.rounds import Rounds
from tuner.core.scope import Budget
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import Configuration, Judge, Task, TuningScope
from tuner.goals.tune import ablation
from tuner.goals.tune.budget import CHOOSING_TIME, Shares, WithinTargetTime
from tuner.goals.tune.capping import Runtime
from tuner.goals.tune.final_race import FinalRace, single_round
from tuner.goals.tune.suite import Suite, Target, Verdict
from tuner.goals.tune.validation import figures, gain, validation_drafts

CLOSING_STAGES = ("race", "validation", "ablation", "verdict")


def judge_of(strategy: Strategy) -> Judge | None:
    selectors: Sequence[object] = strategy.selectors
    return next((selector for selector in selectors if isinstance(selector, Judge)), None)


class Tune:
    unit = "runs"

    def __init__(
        self,
        target: Target,
        scope: TuningScope,
        strategy: Strategy,
        shares: Shares,
        predictor: Callable[[History], ablation.Predict],
        repeats: int = 1,
        runtime: Runtime | None = None,
        initial: Sequence[Configuration] = (),
    ) -> None:
        self.target, self.budget = target, shares.total
        seconds = shares.target_seconds and shares.search_time * shares.target_seconds
        self.scope = replace(scope, budget=shares.search(shares.validation), target_seconds=seconds)
        self._strategy, self._judge, self._shares = strategy, judge_of(strategy), shares
        self._predictor, self._runtime, self._initial = predictor, runtime, initial
        self._repeats = int(min(repeats, scope.tasks.count()))
        self._edition = "/".join(str(n or "") for n in (*shares.total, shares.target_seconds))
        self._verdict: tuple[tuple[History, int], Standing | None] | None = None
        self._leader: Attempt | None = None
        self._read = 0

    def warm_up(self) -> None:
        self.target.warm_up()

    def stages(self, history: History) -> Iterator[Stage]:
        shares, (validation, earlier) = self._shares, self._validation_share(history)
        chain = [*(() if self._judge else [self._start_with_initial]), *self._strategy.selectors]
        search = replace(self._strategy, selectors=self._timed(chain, shares.search_time))
        yield Stage("search", search, shares.search(validation, earlier), prune_partial=True)
        if self._judge:  # it goes on racing where `budget.attempts` has ended the search
            yield Stage("search", search, shares.until_validation(validation), prune_partial=True)
        elif validation:
            race = Strategy(self._timed([self._race(history)[1]], CHOOSING_TIME))
            yield Stage("race", race, shares.until_validation(validation))
        if (winner := self._winner(history)) is None:
            return
        pair = [Configuration(winner.heuristic, winner.params), self.scope.starts[0]]
        yield self._measuring("validation", pair, validation, history)
        if shares.ablation:
            steps = ablation.path(winner, self.scope, self._predictor(history))
            stops = [step.configuration for step in steps]
            yield self._measuring("ablation", stops, shares.ablation * (len(stops) > 1), history)
        if self._judge:
            yield self._naming(Standings.live(history)[winner.key], history)

    def complete(self, draft: Draft, history: History) -> Draft:
        if isinstance(draft.init, Resume):
            parent = history.attempts[draft.init.attempt]
            draft = draft.fill(heuristic=parent.heuristic, params=parent.params)
        name = draft.heuristic or next(iter(self.scope.heuristics))
        params = self.scope.heuristics[name].space.default
        draft = draft.fill(heuristic=name, params=params, init=Tasks(), stop=self._repeats)
        if not self._runtime or not isinstance(draft.init, Tasks) or draft.init.held_out:
            return draft
        standings, first = Standings.live(history), draft.init.first
        if (
            leader := standings.get(draft.notes.get("leader") or self._leading_key(history))
        ) is None:
            return draft
        own = standings.get(configuration_key(name, draft.params or {}))
        tasks = range(first, first + (draft.stop or 1))
        return draft.fill(notes=self._runtime.allowance(own, leader, tasks, self.scope.tasks))

    def start(self, origin: Attempt, history: History) -> Suite:
        def rivals(task: Task) -> Mapping[int, str]:
            return {
                (s.number or 0) + 1: key
                for key, s in Standings.live(history).items()
                if task.number in (s.held_out if task.held_out else s.values)
            }

        own = Standings.live(history)[configuration_key(origin.heuristic, origin.params)]
        kind = Verdict if "verdict" in origin.notes else Suite
        number = (own.number or 0) + 1
        return kind(self.target, origin, self.scope.tasks, self._runtime, number, rivals)

    def next_report(self, attempt: Attempt) -> int:
        return attempt.evaluations + 1

    def share(self, history: History) -> float:
        """Of the budget of the target's own time."""
        return Standings.live(history).seconds / (self._shares.target_seconds or math.inf)

    def leading_score(self, history: History, running: Attempt | None) -> float:
        leader = Standings.live(history).get(self._leading_key(history))
        return leader.mean() if leader else math.inf

    def answer(self, history: History) -> dict[str, Any]:
        if (found := self._winner(history)) is None:
            raise NothingSucceededError.of(history)
        standings = Standings(history.attempts)
        winner, default = standings[found.key], standings.of(*self.scope.starts[0])
        steps = (
            [] if winner is default else ablation.path(winner, self.scope, self._predictor(history))
        )
        errors = [attempt.error for attempt in history.finished if attempt.state == "failed"]
        return {
            "params": winner.params,
            "heuristic": winner.heuristic,
            "is_default": winner is default,
            "validation": figures(winner, default, self.scope),
            "gain": gain(winner, default, self.scope),
            "ablation": ablation.table(steps, standings, self.scope) if steps else [],
            "failures": len(errors),
            "first_failure": errors[0] if errors else None,
            **{
                k: sum(a.details.get(k, 0) for a in history.finished)
                for k in ("timeouts", "capped")
            },
        }

    def _winner(self, history: History) -> Standing | None:
        state = history, len(Standings.live(history).runs)
        if self._verdict is None or self._verdict[0] != state:
            if self._judge:
                winner = next(iter(self._judge.ranking(history)), None)
            else:
                race, rounds = self._race(history)
                rounds.catch_up(history)
                winner = race.leader
            self._verdict = state, winner
        return self._verdict[1]

    def _leading_key(self, history: History) -> str:
        """The leader that a racing strategy last named, or else the best whole trial."""
        for attempt in history.finished[self._read :]:
            whole = attempt.state == "complete" and attempt.trial is not None
            better = (
                whole
                and not self._judge
                and attempt.score < getattr(self._leader, "score", math.inf)
            )
            if better or "leader" in attempt.notes:
                self._leader = attempt
        self._read = len(history.finished)
        if (last := self._leader) is None:
            return ""
        return str(last.notes.get("leader") or configuration_key(last.heuristic, last.params))

    def _start_with_initial(self, draft: Draft, history: History, rng: Generator) -> Draft:
        for name, params in self._initial:
            if (slot := configuration_key(name, params)) not in history.slots:
                return draft.fill(heuristic=name, params=params, slot=slot)
        return draft

    def _timed(self, selectors: Sequence[Selector], share: float) -> list[Selector]:
        seconds = self._shares.target_seconds
        return [WithinTargetTime(seconds and share * seconds), *selectors]

    def _measuring(
        self, stage: str, configurations: Sequence[Configuration], runs: int, history: History
    ) -> Stage:
        standings, name = self._standings_before(history, stage)
        measured = [standings.of(*configuration) for configuration in configurations]
        plan = Rounds(single_round(validation_drafts(measured, runs, self.scope.tasks)), name)
        return Stage(stage, Strategy(self._timed([plan], 1)), self.budget._replace(attempts=None))

    def _naming(self, winner: Standing, history: History) -> Stage:
        """A race's trials all saw too few tasks to compare, so the winner gets a whole one."""
        found = figures(winner, winner, self.scope)
        notes = {"verdict": found["mean"] if found["runs"] else winner.mean(), "why": "the winner"}
        draft = Draft(winner.heuristic, winner.params, Tasks(held_out=True), 1, notes=notes)
        plan = Rounds(single_round([draft]), f"verdict@{self._edition}@{winner.key}")
        return Stage("verdict", Strategy([plan]), Budget(self.budget.attempts))

    def _validation_share(self, history: History) -> tuple[int, int]:
        """The validation's runs, and those spent before the budget was last extended."""
        runs = self._shares.validation
        validated = [a for a in history.attempts if a.held_out and not self._is_current(a)]
        if not validated or self.budget.units is None:
            return runs, 0
        earlier = sum(attempt.spent for attempt in history.attempts[: validated[-1].number + 1])
        return min(runs, max(self.budget.units - earlier, 0) // 2), earlier

    def _race(self, history: History) -> tuple[FinalRace, Rounds]:
        standings, name = self._standings_before(history, "race")
        runs = validation = self._validation_share(history)[0]
        if validation and (limit := self._shares.until_validation(validation).units):
            runs = max(limit - sum(a.spent for a in history.attempts if not self._is_current(a)), 0)
            if self.budget.attempts and history.counted >= self.budget.attempts:
                runs = min(runs, validation)
        race = FinalRace(standings, self.scope, runs)
        return race, Rounds(race, name)

    def _standings_before(self, history: History, stage: str) -> tuple[Standings, str]:
        """Every worker plans a stage from the same standings, and names its slots alike."""
        later = CLOSING_STAGES[CLOSING_STAGES.index(stage) :]
        before = [a for a in history.attempts if a.stage not in later or not self._is_current(a)]
        return Standings(before), f"{stage}@{self._edition}@{len(before)}"

    def _is_current(self, attempt: Attempt) -> bool:
        """Whether it belongs to a stage after the search, for this budget."""
        return attempt.stage != "search" and f"@{self._edition}@" in (attempt.slot or "")
