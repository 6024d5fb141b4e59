"""Working on the study that a command means."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.build.databases import check_storage, join_study, open_database
from tuner.app.build.jobs import Interrupted
from tuner.app.build.working import work
from tuner.app.config.keys import Config
from tuner.app.words.accounts import failure_lines, spending_lines
from tuner.app.words.answers import footer_lines
from tuner.app.words.terminal import Terminal
from tuner.core import accounts
from tuner.core.description import Description, unit_of
from tuner.core.protocols import Goal, NothingSucceededError
from tuner.core.results import StudyResult, as_json
from tuner.core.spec import StudySpec
from tuner.core.trees import Tree
from tuner.runtime.answer import result_of
from tuner.runtime.fingerprint import canonical, default_name
from tuner.runtime.journal import Journal

R = TypeVar("R", bound=StudyResult)

LIBRARIES = ("simho-tuner", "optuna", "numpy", "scipy", "numba", "scikit-learn", "cma")
MAX_ATTRIBUTE = 10_000
"""Characters. MySQL cuts an attribute at 65,535 bytes."""


@dataclass(frozen=True, kw_only=True)
class StudyJob(Generic[R]):
    spec: StudySpec
    config: Config
    goal: Goal[R]
    settings: Tree
    problem: Tree
    """These two are as in the study's `Description`."""
    strategy: str
    """Its label."""
    processes: int
    explain: Callable[[R], list[str]]
    deliver: Callable[[R], None] = lambda _: None
    """Writes the files that were asked for."""

    def __post_init__(self) -> None:
        check_storage(self.spec)

    def __call__(self, terminal: Terminal) -> R:
        check_storage(self.spec, connect=True)
        with terminal.explaining_delay("Preparing. Kernels compile on first use, and are kept."):
            self.goal.warm_up()
        with self._opened(terminal) as (name, study):
            journal = Journal(study, self.goal.scope)
            interrupted, stopped = work(
                journal, self.goal, self.processes, self.problem["kind"], terminal
            )
            try:
                # A result that is only printed needs no history.
                result = result_of(self.goal, journal.sync(), name, stopped, terminal.quiet)
            except NothingSucceededError:
                if interrupted:
                    raise Interrupted from None
                raise
            self.deliver(result)
            alarm, lines = accounts.mass_failure(journal.history, result.failed_evaluations), []
            if alarm := alarm or accounts.sameness(journal.history):
                result, lines = replace(result, notes=[alarm, *result.notes]), [alarm, ""]
            if self.spec.stored or not terminal.quiet:
                lines += [*self.explain(result), "", *footer_lines(result, self._unit)]
            if self.spec.stored:
                self._publish(journal, result, lines)
        terminal.say(*lines)
        if alarm and terminal.quiet:
            warnings.warn(alarm, RuntimeWarning, stacklevel=3)
        if interrupted:
            raise Interrupted(result)
        return result

    @property
    def _unit(self) -> str:
        return unit_of(self.goal.command)

    @contextmanager
    def _opened(self, terminal: Terminal) -> Iterator[tuple[str, Study]]:
        spec, settings = self.spec, canonical({"command": self.goal.command, **self.settings})
        name = spec.study or default_name(self._name_parts(), settings)
        if spec.stored:
            with open_database(spec, create=True) as database:
                yield join_study(database, name, self._description(settings), spec, terminal)
        elif self.processes == 1:
            yield name, Study(MemoryBackend())
        else:
            from simho_storage.database import Database

            with TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/db") as database:
                yield name, Study(database.create(name, self.goal.scope.objectives.maximize, {}))

    def _name_parts(self) -> Sequence[object]:
        scope, problem = self.goal.scope, self.problem
        few = "heuristic" in self.settings and len(scope.heuristics) <= 3
        what = problem["kind"], problem["name"], "+".join(scope.heuristics) if few else ""
        return self.goal.command, *what, self.strategy, f"seed{scope.seed}"

    def _description(self, settings: Tree) -> Description:
        scope, given = self.goal.scope, self.config.all_given(self.spec)
        shown = {key: value for key, value in given.items() if key not in ("storage", "output")}
        return Description(
            command=self.goal.command,
            keys=canonical({"choices": self.config.choices, "given": shown}),
            settings=settings,
            problem=canonical(self.problem),
            spaces={name: each.space.describe() for name, each in scope.heuristics.items()},
            objectives=scope.objectives,
            budget=self.goal.budget,
            versions={library: version(library) for library in LIBRARIES},
        )

    def _publish(self, journal: Journal, result: R, lines: list[str]) -> None:
        """Finished trials cannot change, so the study itself names the answer."""
        brief = {key: as_json(value) for key, value in result.items() if key != "solution"}
        journal.study.describe({"result": brief, "summary": lines})
        shown = {
            f"best_{key}": brief[key]
            for key in ("heuristic", "params", "cost", "validation")
            if key in brief and len(str(brief[key])) < MAX_ATTRIBUTE
        }
        failures = failure_lines(accounts.failures(journal.history), self._unit)
        spending = spending_lines(accounts.spending(journal.history), self._unit)
        note = "\n".join([*lines, *failures, "", *spending])
        # An indented block is plain text in the dashboard's Markdown.
        journal.study.announce(shown, "\n".join("    " + line for line in note.splitlines()))
