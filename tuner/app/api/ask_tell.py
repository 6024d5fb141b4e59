"""`tuner.AskTell`: tuning for those who run the target themselves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.space import Params
from simho_metaheuristics.core.threads import one_thread
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.api.tuning import Choice, InstanceList, tune_config
from tuner.app.commands.tune import prepare
from tuner.core.attempt import Attempt
from tuner.core.protocols import Exhausted, Stage
from tuner.core.result import Result
from tuner.goals.tune.suite import Measurement, RunFailedError, Suite
from tuner.goals.tune.targets import as_cost
from tuner.runtime.journal import Journal
from tuner.runtime.runs import planned


@dataclass(frozen=True, eq=False)
class Question:
    """One run to make. Stop it after `cutoff` seconds, if that is finite."""

    params: Params
    instance: Any
    seed: int
    cutoff: float
    _suite: Suite = field(repr=False)


class AskTell:
    """Takes the arguments of `tuner.tune`, and keeps the study in memory.

    Any number of questions may be open at once, and be answered in any order.
    """

    def __init__(
        self,
        space: Any,
        *,
        runs: int | None = None,
        instances: InstanceList = None,
        test_instances: InstanceList = None,
        forbidden: Sequence[str] | None = None,
        initial: Sequence[Mapping[str, Any]] | None = None,
        maximize: bool = False,
        deterministic: bool = False,
        cutoff: float | None = None,
        strategy: Choice = None,
        sampler: Choice = None,
        repeats: int | None = None,
        validation_runs: int | None = None,
        seed: int = 0,
    ) -> None:
        keys = {
            "target": lambda params, instance, seed, cutoff: None,
            "space": space,
            "instances": instances,
            "test_instances": test_instances,
            "forbidden": forbidden,
            "initial": initial,
            "maximize": maximize,
            "deterministic": deterministic,
            "runtime.cutoff": cutoff,
            "strategy": strategy,
            "sampler": sampler,
            "repeats": repeats,
            "budget.runs": runs,
            "validation.runs": validation_runs,
            "seed": seed,
            "storage.url": "memory",
        }
        self._job, self._sign = prepare(tune_config(keys)), -1 if maximize else 1
        self._goal = self._job.goal
        self._journal = Journal(Study(MemoryBackend(), lease_seconds=1e12), self._goal.scope)
        self._stages = self._goal.stages(self._journal.sync())
        self._stage: Stage | None = next(self._stages)
        self._open: set[Question] = set()
        self._ready: list[Suite] = []
        self._reason: str | None = None

    @property
    def done(self) -> bool:
        return not self._prepare() and not self._open

    def ask(self) -> Question | None:
        """None when the study is done, or cannot go on before an open question is answered."""
        if not self._prepare():
            return None
        request = (suite := self._ready.pop()).request()
        instance = self._job.tunable.instances.of(request.task)
        self._open.add(
            question := Question(request.params, instance, request.task.seed, request.cap, suite)
        )
        return question

    def __iter__(self) -> Iterator[Question]:
        return iter(self.ask, None)

    def tell(self, question: Question, cost: float | None) -> None:
        """None, NaN or an infinity says that the run failed."""
        require(question in self._open, "question", question, "one that is asked and not yet told")
        try:
            outcome = (
                RunFailedError("no cost")
                if cost is None
                else Measurement(self._sign * as_cost(cost))
            )
        except RunFailedError as error:
            raise InputError(str(error)) from None
        self._open.remove(question)
        question._suite.record(outcome)
        self._settle_or_continue(question._suite)

    def result(self) -> Result:
        """As `tuner.tune` returns it. Before the end, the best so far."""
        history = self._journal.sync()
        reason = self._reason or ("the budget is spent" if self.done else "it is still going on")
        spent = {"attempts": history.counted, "evaluations": 0, "runs": history.spent}
        answer = self._job.study.present(self._goal.answer(history))
        return Result(
            answer, study=None, spent=spent | {"seconds": history.seconds}, stopped=reason
        )

    def _prepare(self) -> bool:
        """Whether a run is ready to be asked for."""
        while not self._ready and self._stage:
            if attempt := self._claim(self._stage):
                self._settle_or_continue(self._goal.start(attempt, self._journal.history))
            elif self._open:
                break
            else:
                self._stage = next(self._stages, None)
        return bool(self._ready)

    def _claim(self, stage: Stage) -> Attempt | None:
        history, runs = self._journal.history, stage.budget.units
        if runs and history.spent + history.reserved >= runs:
            return None
        rng = history.scope.rng("decision", len(history.attempts), 0)
        try:
            with one_thread():
                draft = stage.strategy.select(history, rng)
        except Exhausted as exhausted:
            self._reason = str(exhausted) if stage.name == "search" else self._reason
            return None
        if draft is None:
            return None
        draft = self._goal.complete(draft, history)
        return self._journal.claim(
            planned(draft, stage.name, history), draft.counted, stage.budget, 0
        )

    def _settle_or_continue(self, suite: Suite) -> None:
        attempt, details = suite.origin, suite.details()
        runs, score, ended = suite.advance(0)
        if not (ended or runs >= attempt.granted):
            self._ready.append(suite)
            return
        attempt = replace(attempt, spent=runs, evaluations=runs, score=score, details=details)
        if "error" in details:
            attempt = replace(attempt, state="failed", error=details["error"])
        else:
            attempt = replace(
                attempt, state="complete" if ended or runs == attempt.until else "pruned"
            )
        self._journal.save(attempt, {})
