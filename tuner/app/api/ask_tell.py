"""`tuner.AskTell`: tuning for those who run the target themselves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError, require
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.api.keywords import Choice, config_of
from tuner.app.api.tuning import InstanceList
from tuner.app.build.tuning import tune_job
from tuner.core.protocols import NothingSucceededError
from tuner.core.results import TuneResult
from tuner.core.spec import MEMORY
from tuner.goals.tune.function_target import measurement_of
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.suite import Suite
from tuner.goals.tune.targets import Request, RunFailedError
from tuner.runtime.answer import result_of
from tuner.runtime.dispatcher import Dispatcher
from tuner.runtime.journal import Journal
from tuner.runtime.runs import Runs
from tuner.runtime.tickets import Outcome, Ticket


@dataclass(frozen=True, eq=False)
class Question:
    """One run to make. Stop it after `cutoff` seconds, if that is finite."""

    params: dict[str, Any]
    instance: Any
    seed: int
    cutoff: float


class AskTell:
    """Asks for the runs that `tuner.tune` would make with the same arguments.

    Any number of questions may be open at once, and be answered in any order. The study is kept
    in memory.
    """

    def __init__(
        self,
        space: Any,
        *,
        runs: int | None = None,
        attempts: int | None = None,
        instances: InstanceList = None,
        test_instances: InstanceList = None,
        forbidden: Sequence[str] | None = None,
        initial: Sequence[Mapping[str, Any]] | None = None,
        maximize: bool = False,
        objectives: Mapping[str, str] | None = None,
        deterministic: bool = False,
        cutoff: float | None = None,
        strategy: Choice = None,
        sampler: Choice = None,
        pruner: Choice = None,
        repeats: int | None = None,
        validation_runs: int | None = None,
        ablation_runs: int | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        config_dir: str | Path | None = None,
    ) -> None:
        spec = TuneSpec(
            target=lambda params, instance, seed, cutoff: None,
            space=space,
            runs=runs,
            attempts=attempts,
            instances=instances,
            test_instances=test_instances,
            forbidden=forbidden,
            initial=initial,
            maximize=maximize,
            objectives=objectives,
            deterministic=deterministic,
            cutoff=cutoff,
            repeats=repeats,
            validation_runs=validation_runs,
            ablation_runs=ablation_runs or 0,
            seed=seed,
            storage=MEMORY,
        )
        groups = {"strategy": strategy, "sampler": sampler, "pruner": pruner}
        config = config_of("tune", settings, config_dir, **groups)
        spec = config.spec(spec)
        config.refuse(("storage", "study", "workers", "check"), "with AskTell")
        self._goal = goal = tune_job(spec, config)[0]
        self._journal = Journal(Study(MemoryBackend()), goal.scope)
        self._dispatcher = Dispatcher(self._journal, goal)
        self._runs = Runs(goal, self._journal.history)
        self._open: dict[Question, tuple[Ticket, Suite, Request]] = {}
        self._ready: list[tuple[Ticket, Suite]] = []

    @property
    def done(self) -> bool:
        return not self._open and not self._prepare()

    def ask(self) -> Question | None:
        """None when the study is done, or cannot go on before an open question is answered."""
        if not self._prepare():
            return None
        ticket, suite = self._ready.pop()
        request = suite.request()
        instance = self._goal.tunable.instances.of(request.task)
        question = Question(request.params, instance, request.task.seed, request.cap)
        self._open[question] = ticket, suite, request
        return question

    def __iter__(self) -> Iterator[Question]:
        return iter(self.ask, None)

    def tell(self, question: Question, cost: float | Mapping[str, Any] | None) -> None:
        """None, NaN or an infinity says that the run failed. A mapping has `cost` and metrics."""
        require(question in self._open, "question", question, "one that is asked and not yet told")
        try:
            measured = None if cost is None else measurement_of(cost, self._goal.scope.objectives)
        except RunFailedError as error:
            raise InputError(str(error)) from None
        ticket, suite, request = self._open.pop(question)
        suite.record(request, measured or RunFailedError("no cost"))
        self._report(ticket, suite)

    def result(self) -> TuneResult:
        """As `tuner.tune` returns it. Before the end, the best so far."""
        stopped = "the budget is spent" if self.done else "it is still going on"
        return result_of(self._goal, self._journal.sync(), None, self._dispatcher.reason or stopped)

    def _prepare(self) -> bool:
        """Whether a run is ready to be asked for."""
        try:
            while not self._ready and (ticket := self._dispatcher.ask(lease=math.inf)):
                suite = self._runs.open(self._dispatcher.attempt(ticket))
                assert isinstance(suite, Suite)
                if suite.ended:
                    self._report(ticket, suite)
                else:
                    self._ready.append((ticket, suite))
        except NothingSucceededError:
            return False  # `result` says so
        return bool(self._ready)

    def _report(self, ticket: Ticket, suite: Suite) -> None:
        progress = suite.advance(0)
        if self._dispatcher.report(ticket, progress, suite.rows):
            self._ready.append((ticket, suite))
        else:
            resumable = self._dispatcher.attempt(ticket).pausable
            self._dispatcher.tell(ticket, Outcome.of(suite, progress, resumable))
