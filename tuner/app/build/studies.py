"""Working on the study that a command means."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from math import isfinite
from tempfile import TemporaryDirectory
from typing import Any

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.threads import one_thread
from simho_storage.errors import DeletedError, StorageError, StorageRefusedError
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.core import accounts
from tuner.app.config.catalog import Tree
from tuner.app.config.keys import Config
from tuner.app.build.databases import MEMORY, check_storage, join_study, open_database, storage_url
from tuner.runtime.fingerprint import canonical, default_name
from tuner.app.api.launch import Interrupted
from tuner.app.words.terminal import Terminal, counted, number
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.protocols import Goal, NothingSucceededError
from tuner.core.result import Result, as_json
from tuner.core.scope import Budget
from tuner.runtime.execution import Watch
from tuner.runtime.journal import Journal
from tuner.runtime.pool import Pool
from tuner.runtime.worker import Worker

LIBRARIES = ("simho-tuner", "optuna", "numpy", "scipy", "numba", "scikit-learn", "cma")
MAX_WORKERS = 1024
MAX_ATTRIBUTE = 10_000
"""Characters. MySQL cuts an attribute at 65,535 bytes."""
BUILT_IN = ("tsp", "dtsp", "bpp", "bbob")
"""Problems that run none of the user's code, which might gain from BLAS threads."""


@dataclass(frozen=True)
class StudyJob:
    config: Config
    goal: Goal
    settings: Tree
    """The fingerprint: all that the results depend on, except the budget."""
    name_parts: Sequence[object]
    problem: Tree
    """Its `kind`, `name`, `size` and `optimum`."""
    maximize: bool
    present: Callable[[dict[str, Any]], dict[str, Any]]
    """From the goal's answer to the user's, whose costs have the user's sign."""
    explain: Callable[[Result], list[str]]
    loops: int | None = None
    """Worker processes, where they are fewer than `workers` as each evaluates in parallel."""

    def __post_init__(self) -> None:
        check_storage(self.config)
        read_workers(self.config)

    @property
    def processes(self) -> int:
        return self.loops or read_workers(self.config)

    def __call__(self, terminal: Terminal) -> Result:
        check_storage(self.config, connect=True)
        with terminal.explaining_delay("Preparing. Kernels compile on first use, and are kept."):
            self.goal.warm_up()
        with self._opened(terminal) as (name, study):
            journal, interrupted = Journal(study, self.goal.scope, self.maximize), False
            threads = one_thread() if self.problem.get("kind") in BUILT_IN else nullcontext()
            with terminal.progress() as offer, threads:
                worker = self._worker(journal, lambda *seen: offer(partial(self._status, *seen)))
                try:
                    worker.work()
                except KeyboardInterrupt:
                    interrupted = True
                except (DeletedError, StorageRefusedError):
                    raise
                except StorageError as error:
                    advice = "What was saved is whole, and the same command continues from there."
                    raise StorageError(f"{error}\n{advice}") from None
            try:
                result = self._result(name, journal.sync(), worker.reason, interrupted)
            except NothingSucceededError:
                if interrupted:
                    raise Interrupted from None
                raise
            lines = [*self.explain(result), "", *_footer(result, self.goal.unit)]
            if storage_url(self.config) != MEMORY:
                self._publish(journal, result, lines)
        terminal.say(*lines)
        if interrupted:
            raise Interrupted(result)
        return result

    def _worker(self, journal: Journal, watch: Watch) -> Worker | Pool:
        if self.processes == 1:
            return Worker(journal, self.goal, watch)
        return Pool(journal, self.goal, watch, self.processes)

    @contextmanager
    def _opened(self, terminal: Terminal) -> Iterator[tuple[str, Study]]:
        config, settings = self.config, canonical({"command": self.config.command, **self.settings})
        parts = [config.command, *self.name_parts]
        name = config.get("study", str | None) or default_name(parts, settings)
        if storage_url(config) == MEMORY and self.processes == 1:
            yield name, Study(MemoryBackend())
            return
        if storage_url(config) == MEMORY:
            from simho_storage.database import Database

            with TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/db") as database:
                yield name, Study(database.create(name, self.maximize, {}))
            return
        with open_database(config) as database:
            yield join_study(database, name, self._description(settings), config, terminal)

    def _description(self, settings: Tree) -> Tree:
        heuristics, config = self.goal.scope.heuristics, self.config
        given = {k: v for k, v in config.given.items() if k not in ("storage", "output")}
        return {
            "command": config.command,
            "keys": canonical({"choices": config.choices, "given": given}),  # only ever displayed
            "settings": settings,
            "problem": canonical(self.problem),
            "spaces": {name: spec.space.describe() for name, spec in heuristics.items()},
            "maximize": self.maximize,
            "unit": self.goal.unit,
            "budget": self.goal.budget._asdict(),
            "versions": {library: version(library) for library in LIBRARIES},
        }

    def _status(self, history: History, running: Attempt | None) -> tuple[float, str]:
        spent = history.spent
        if running:
            spent += running.spent - history.attempts[running.number].spent
        attempts = history.counted - sum(a.trial is not None for a in history.running.values())
        used = attempts, spent, history.clock()
        shares = [done / limit for done, limit in zip(used, self.goal.budget, strict=True) if limit]
        share = max([*shares, self.goal.share(history) if hasattr(self.goal, "share") else 0])
        best = self.goal.leading_score(history, running) * (-1 if self.maximize else 1)
        stage = f", {running.stage}" if running and running.stage != "search" else ""
        counts = f"{counted(attempts, 'attempt')}, {spent:,} {self.goal.unit}{stage}"
        return min(share, 1), counts + (f"; best so far {number(best)}" if isfinite(best) else "")

    def _result(self, name: str, history: History, reason: str | None, interrupted: bool) -> Result:
        failures, tuning = accounts.failures(history), self.goal.unit == "runs"
        inner = sum(a.details.get("evaluations", 0) for a in history.attempts) if tuning else 0
        return Result(
            self.present(self.goal.answer(history)),
            study=name,
            spent={
                "attempts": history.counted,
                "evaluations": inner if tuning else history.spent,
                "runs": history.spent if tuning else len({a.run for a in history.attempts}),
                "seconds": history.seconds,
            },
            failed_attempts=failures["attempts"],
            failed_evaluations=failures["evaluations"],
            stopped="interrupted" if interrupted else reason or "the budget is spent",
        )

    def _publish(self, journal: Journal, result: Result, lines: list[str]) -> None:
        """Finished trials cannot change, so the study itself names the answer."""
        brief = {key: as_json(value) for key, value in result.items() if key != "solution"}
        journal.study.describe({"result": brief, "summary": lines})
        shown = {
            f"best_{key}": brief[key]
            for key in ("heuristic", "params", "cost", "validation")
            if key in brief and len(str(brief[key])) < MAX_ATTRIBUTE
        }
        history, unit = journal.history, self.goal.unit
        spending = accounts.spending(history, -1 if self.maximize else 1)
        failures = accounts.failure_lines(accounts.failures(history), unit)
        note = "\n".join([*lines, *failures, "", *accounts.spending_lines(spending, unit)])
        # An indented block is plain text in the dashboard's Markdown.
        journal.study.announce(shown, "\n".join("    " + line for line in note.splitlines()))


def read_budget(config: Config, unit: str, usual: Tree) -> Budget:
    """Any key of the user's turns the usual budget off."""
    given = Budget(
        config.positive("budget.attempts"),
        config.positive(f"budget.{unit}"),
        config.positive("budget.seconds", float),
    )
    if any(value is not None for value in config.get("budget").values()):
        return given
    return Budget(usual.get("attempts"), usual.get(unit), usual.get("seconds"))


def read_seed(config: Config) -> int:
    seed = config.get("seed", int)
    require(0 <= seed < 2**63, "seed", seed, "a whole number from 0 to 2^63 - 1")
    return int(seed)


def read_workers(config: Config) -> int:
    workers = config.get("workers", int)
    require(1 <= workers <= MAX_WORKERS, "workers", workers, f"1 to {MAX_WORKERS:,}")
    return int(workers)


def _footer(result: Result, unit: str) -> list[str]:
    def amount(count: int, noun: str, failed: int) -> str:
        return counted(count, noun) + (f" ({failed:,} failed)" if failed else "")

    spent = result.spent
    attempts = amount(spent.attempts, "attempt", result.failed_attempts)
    units = amount(spent[unit], unit.removesuffix("s"), result.failed_evaluations)
    return [
        f"Spent {attempts}, {units} and {spent.seconds:.1f} s: {result.stopped}.",
        f"Study: {result.study}",
    ]
