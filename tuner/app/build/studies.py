"""Working on the study that a command means."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Generic, TypeVar

from simho_metaheuristics.adapters.dependencies.collector import Dependencies, current
from simho_metaheuristics.adapters.dependencies.loading import noting_reads
from simho_storage.memory import MemoryBackend
from simho_storage.records import Ledger
from simho_storage.study import Study
from tuner.app.build.databases import check_storage, open_database
from tuner.app.build.jobs import Interrupted
from tuner.app.build.joining import Joining
from tuner.app.build.working import work
from tuner.app.config.keys import Config
from tuner.app.words.accounts import failure_lines, spending_lines
from tuner.app.words.answers import (
    changed_meanwhile,
    database_vanished,
    footer_lines,
    stored_answer,
)
from tuner.app.words.terminal import Terminal
from tuner.core import accounts
from tuner.core.description import Description, unit_of
from tuner.core.protocols import Goal, NothingSucceededError
from tuner.core.results import StudyResult, as_json
from tuner.core.spec import StudySpec
from tuner.core.trees import Tree
from tuner.runtime.answer import result_of
from tuner.runtime.fingerprint import canonical, declared_digests, default_name
from tuner.runtime.input_recorder import InputRecorder, recording
from tuner.runtime.inputs import Inputs
from tuner.runtime.journal import Journal

if TYPE_CHECKING:  # a study in memory does without SQLAlchemy
    from simho_storage.database import Database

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
    dependencies: Dependencies = field(default_factory=current)
    """Of the user's code, as collected while the job was built."""

    def __post_init__(self) -> None:
        check_storage(self.spec)
        self.settings["depends_on"] = declared_digests(self.spec.depends_on)

    def __call__(self, terminal: Terminal) -> R:
        check_storage(self.spec, connect=True)
        preparing = "Preparing. Kernels compile on first use, and are kept."
        with terminal.explaining_delay(preparing), noting_reads(self.dependencies):
            self.goal.warm_up()
        with self._database() as database:
            name, study = self._study(database, terminal)
            before = study.totals()
            with self._recording() as recorder:
                journal = Journal(study, self.goal.scope, recorder)
                kind = self.problem["kind"]
                interrupted, stopped = work(journal, self.goal, self.processes, kind, terminal)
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
                lines += [*self.explain(result), ""]
            footer, cautions = footer_lines(result, self._unit), []
            if database and self.spec.stored:
                self._publish(journal, result, [*lines, *footer])
                cautions = self._cautions(database, journal, before)
                result = replace(result, notes=[*result.notes, *cautions])
        terminal.say(*lines, *cautions, *footer)
        for caution in cautions if terminal.quiet else ():
            logging.getLogger("tuner").warning(caution)
        if alarm and terminal.quiet:
            warnings.warn(alarm, RuntimeWarning, stacklevel=3)
        if interrupted:
            raise Interrupted(result)
        return result

    @property
    def _unit(self) -> str:
        return unit_of(self.goal.command)

    @contextmanager
    def _database(self) -> Iterator["Database | None"]:
        """Several processes need one even for a study that is not kept."""
        if self.spec.stored:
            with open_database(self.spec, create=True) as database:
                yield database
        elif self.processes == 1:
            yield None
        else:
            from simho_storage.database import Database

            with TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/db") as database:
                yield database

    def _study(self, database: "Database | None", terminal: Terminal) -> tuple[str, Study]:
        spec, settings = self.spec, canonical({"command": self.goal.command, **self.settings})
        name = spec.study or default_name(self._name_parts(), settings)
        if database is None:
            return name, Study(MemoryBackend())
        if not spec.stored:
            return name, Study(database.create(name, self.goal.scope.objectives.maximize, {}))
        asked = self._description(settings)
        return Joining(database, asked, self.dependencies, spec, terminal).study(name)

    def _recording(self) -> AbstractContextManager[InputRecorder | None]:
        has_own_code = self.dependencies.home is not None
        return recording(self.dependencies) if self.spec.stored and has_own_code else nullcontext()

    def _cautions(self, database: "Database", journal: Journal, before: Ledger) -> list[str]:
        """What sets this answer apart from a fresh and stored one to the question as it is now."""
        study, cautions = journal.study, []
        if database.vanished:
            cautions += [database_vanished(database.address)]
        if changed := Inputs.read(study.description()["inputs"]).changed_files(self.dependencies):
            cautions += [changed_meanwhile(list(changed))]
        if (before.records, before.spent) == (study.ledger.records, study.ledger.spent):
            cautions += [stored_answer(max(a.ended or a.started for a in journal.history.attempts))]
        return cautions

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
