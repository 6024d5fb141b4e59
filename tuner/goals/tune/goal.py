"""The goal `tune`: search, name a winner, and measure it on held-out tasks."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from numpy.random import Generator

from tuner.core.attempt import Attempt, paid_runs
from tuner.core.description import Command
from tuner.core.draft import Draft, Resume, Tasks, configuration_key
from tuner.core.history import History
from tuner.core.protocols import NothingSucceededError, Selector, Stage, Strategy
from tuner.core.results import Fields, TuneResult
from tuner.core.rounds import Rounds
from tuner.core.scope import Budget
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import Configuration, Judge, Task, TuningScope
from tuner.goals.tune import ablation
from tuner.goals.tune.budget import CHOOSING_TIME, Shares, WithinTargetTime
from tuner.goals.tune.final_race import FinalRace, single_round
from tuner.goals.tune.suite import Suite
from tuner.goals.tune.tunable import Tunable
from tuner.goals.tune.validation import estimate, figures, gain, held_out, validation_drafts

CLOSING_STAGES = ("race", "validation", "ablation", "verdict")


def judge_of(strategy: Strategy) -> Judge | None:
    selectors: Sequence[object] = strategy.selectors
    return next((selector for selector in selectors if isinstance(selector, Judge)), None)


class Tune:
    command: Command = "tune"

    def __init__(
        self,
        tunable: Tunable,
        scope: TuningScope,
        strategy: Strategy,
        shares: Shares,
        predictor: Callable[[History], ablation.Predict],
        repeats: int | None = None,
    ) -> None:
        """`repeats` are the runs of each configuration, unless the strategy races."""
        self.tunable, self.repeats = tunable, repeats
        self.budget, self.pruner = shares.total, strategy.pruner
        seconds = shares.target_seconds and shares.search_time * shares.target_seconds
        self.scope = replace(scope, budget=shares.search(shares.validation), target_seconds=seconds)
        self._strategy, self._judge, self._shares = strategy, judge_of(strategy), shares
        self._predictor, self._runtime = predictor, tunable.runtime
        self._repeats = int(min(repeats or 1, scope.tasks.count()))
        self._edition = "/".join(str(n or "") for n in (*shares.total, shares.target_seconds))
        self._incumbent: tuple[tuple[History, int], Standing | None] | None = None
        self._leader: Attempt | None = None
        self._read = 0

    def warm_up(self) -> None:
        self.tunable.target.warm_up()

    def stages(self, history: History) -> Iterator[Stage]:
        shares, (validation, earlier) = self._shares, self._validation_share(history)
        chain = [*(() if self._judge else [self._start_with_initial]), *self._strategy.selectors]
        search = replace(self._strategy, selectors=self._timed(chain, shares.search_time))
        searching = shares.search(validation, earlier)
        yield Stage("search", search, searching, prune_partial=True, admit=self._admit)
        if self._judge:  # it goes on racing where `budget.attempts` has ended the search
            yield Stage("search", search, shares.until_validation(validation), prune_partial=True)
        elif validation:
            race = Strategy(self._timed([self._race(history)[1]], CHOOSING_TIME))
            yield Stage("race", race, shares.until_validation(validation), edition=self._edition)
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
            draft = draft.fill(Draft(heuristic=parent.heuristic, params=parent.params))
        name = draft.heuristic or next(iter(self.scope.heuristics))
        params = self.scope.heuristics[name].space.default
        draft = draft.fill(Draft(heuristic=name, params=params, init=Tasks(), stop=self._repeats))
        if not self._runtime or not isinstance(draft.init, Tasks) or draft.init.held_out:
            return draft
        standings, first = Standings.live(history), draft.init.first
        if (leader := standings.get(draft.leader or self._leading_key(history))) is None:
            return draft
        own = standings.get(configuration_key(name, draft.params or {}))
        tasks = range(first, first + (draft.stop or 1))
        return draft.fill(Draft(caps=self._runtime.allowance(own, leader, tasks, self.scope.tasks)))

    def start(self, origin: Attempt, history: History) -> Suite:
        def rivals(task: Task) -> Mapping[int, str]:
            return {
                (s.number or 0) + 1: key
                for key, s in Standings.live(history).items()
                if task.number in (s.held_out if task.held_out else s.values)
            }

        own = Standings.live(history)[configuration_key(origin.heuristic, origin.params)]
        return Suite(self.tunable, origin, self.scope.tasks, (own.number or 0) + 1, rivals)

    def next_report(self, attempt: Attempt) -> int:
        return attempt.evaluations + 1

    def share(self, history: History) -> float:
        """Of the budget of the target's own time."""
        return Standings.live(history).seconds / (self._shares.target_seconds or math.inf)

    def leading_score(self, history: History, running: Attempt | None) -> float:
        leader = Standings.live(history).get(self._leading_key(history))
        return leader.mean() if leader else math.inf

    def answer(self, history: History) -> TuneResult:
        if (found := self._winner(history)) is None:
            raise NothingSucceededError.of(history)
        standings = Standings(history.attempts)
        winner, default = standings[found.key], standings.of(*self.scope.starts[0])
        steps = (
            [] if winner is default else ablation.path(winner, self.scope, self._predictor(history))
        )
        states = Counter(run.state for _, run in paid_runs(history.attempts))
        return TuneResult(
            params=Fields(winner.params),
            heuristic=winner.heuristic,
            is_default=winner is default,
            validation=figures(winner, default, self.scope, self.tunable.optimum),
            gain=gain(winner, default, self.scope),
            ablation=ablation.table(steps, standings, self.scope) if steps else [],
            failures=sum(attempt.state == "failed" for attempt in history.finished),
            timeouts=states["timeout"],
            capped=states["capped"],
            command_line=self.tunable.usage(Configuration(winner.heuristic, winner.params)),
            notes=list(self.tunable.notes),
        )

    def _winner(self, history: History) -> Standing | None:
        state = history, len(Standings.live(history).runs)
        if self._incumbent is None or self._incumbent[0] != state:
            if self._judge:
                winner = next(iter(self._judge.ranking(history)), None)
            else:
                race, rounds = self._race(history)
                rounds.catch_up(history)
                winner = race.leader
            self._incumbent = state, winner
        return self._incumbent[1]

    def _leading_key(self, history: History) -> str:
        """The leader that a racing strategy last named, or else the best whole trial."""
        for attempt in history.finished[self._read :]:
            whole = attempt.state == "complete" and attempt.trial is not None
            least = self._leader.score if self._leader else math.inf
            if attempt.leader or (whole and not self._judge and attempt.score < least):
                self._leader = attempt
        self._read = len(history.finished)
        if (last := self._leader) is None:
            return ""
        return last.leader or configuration_key(last.heuristic, last.params)

    def _start_with_initial(self, draft: Draft, history: History, rng: Generator) -> Draft:
        for name, params in self.tunable.initial:
            if (slot := configuration_key(name, params)) not in history.slots:
                return draft.fill(Draft(heuristic=name, params=params, slot=slot))
        return draft

    def _admit(self, wish: Draft, history: History) -> Draft:
        """In a race it gets one run, like any newcomer, and more if it earns them."""
        key = configuration_key(wish.heuristic or "", wish.params or {})
        return wish.fill(
            Draft(slot=None if key in history.slots else key, partial=bool(self._judge))
        )

    def _timed(self, selectors: Sequence[Selector], share: float) -> list[Selector]:
        seconds = self._shares.target_seconds
        return [WithinTargetTime(seconds and share * seconds), *selectors]

    def _measuring(
        self, stage: str, configurations: Sequence[Configuration], runs: int, history: History
    ) -> Stage:
        standings, name = self._standings_before(history, stage)
        measured = [standings.of(*configuration) for configuration in configurations]
        plan = Rounds(single_round(validation_drafts(measured, runs, self.scope.tasks)), name)
        budget = self.budget._replace(attempts=None)
        return Stage(stage, Strategy(self._timed([plan], 1)), budget, edition=self._edition)

    def _naming(self, winner: Standing, history: History) -> Stage:
        """A race's trials all saw too few tasks to compare, so the winner gets a whole one."""
        mean = estimate(held_out(winner, self.scope.tasks), self.scope.tasks).mean
        verdict = Draft(why="the winner", verdict=winner.mean() if mean is None else mean)
        draft = Draft(winner.heuristic, winner.params, Tasks(held_out=True), 1).fill(verdict)
        plan = Rounds(single_round([draft]), f"verdict@{self._edition}@{winner.key}")
        return Stage(
            "verdict", Strategy([plan]), Budget(self.budget.attempts), edition=self._edition
        )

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
        return attempt.edition == self._edition
