"""Where an experiment runs its studies, and leaves its report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from joblib import Parallel, delayed

from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_storage.database import Database
from tuner.analysis.comparison.curves import Runs
from tuner.analysis.report.page import Block, Page
from tuner.analysis.study.progress import curves_of
from tuner.analysis.study.snapshot import Snapshot
from tuner.app.build.comparisons import printed
from tuner.app.build.jobs import prepare
from tuner.app.build.publishing import Destination
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.results import StudyResult
from tuner.core.spec import MEMORY
from tuner.core.trees import Tree
from tuner.runtime.stored import StoredStudy

T = TypeVar("T")

MAX_STUDIES = 100_000


class Cell(NamedTuple):
    """One method on one instance: a command and its keys, all but the seed."""

    instance: str
    method: str
    command: str
    keys: Tree


Agenda = list[tuple[Cell, int]]


@dataclass(frozen=True)
class Bench:
    folder: Path
    url: str
    workers: int
    catalog: Catalog
    first_seed: int
    repeat: Sequence[Block] = ()
    """How to repeat the experiment, for its report."""

    def config(self, cell: Cell, seed: int) -> Config:
        keys = {**cell.keys, "seed": seed, "storage.url": self.url}
        return Config(cell.command, keys.items(), self.catalog)

    def plan(self, cells: Sequence[Cell], runs: int) -> Agenda:
        """Each cell with each seed. A mistake in the last one costs no budget."""
        require(cells, "instances", [], "at least one")
        most = MAX_STUDIES // len(cells)
        require(1 <= runs <= most, "runs", runs, f"a whole number from 1 to {most:,}")
        for cell in cells:
            prepare(replace(self, url=MEMORY).config(cell, self.first_seed))
        return [(cell, self.first_seed + run) for run in range(runs) for cell in cells]

    def studies(self, plan: Agenda, what: str, terminal: Terminal) -> list[StudyResult]:
        """A study that has spent its budget only gives its answer, so an experiment resumes."""
        return self.each([partial(self._study, *job) for job in plan], what, terminal)

    def each(self, jobs: Sequence[Callable[[], T]], what: str, terminal: Terminal) -> list[T]:
        self.folder.mkdir(parents=True, exist_ok=True)
        results: list[T] = []
        pool = Parallel(self.workers, return_as="generator")
        with terminal.progress() as offer:
            for result in pool(delayed(job)() for job in jobs):
                results.append(result)
                offer(
                    lambda: (len(results) / len(jobs), f"{len(results):,} of {len(jobs):,} {what}")
                )
        return results

    def snapshots(self, results: Sequence[StudyResult]) -> Iterator[Snapshot]:
        with Database(self.url, create=False) as database:
            for result in results:
                yield Snapshot.of(StoredStudy.open(database, str(result.study)))

    def runs(self, plan: Agenda, results: Sequence[StudyResult], value: str) -> Runs:
        """The curves of finished studies, under the names of their cells."""
        runs = Runs(value, stepwise=True)
        for (cell, _), study in zip(plan, self.snapshots(results), strict=True):
            if value not in study.measures:
                raise InputError(f"the optimum of {cell.instance} is not known")
            runs.unit = "calls" if study.command == "tune" else study.unit
            runs.usual_targets = study.targets(value)
            for curve in curves_of(study):
                runs.add(cell.instance, cell.method, study.measured_curve(curve, value))
        return runs

    def publish(self, page: Page, terminal: Terminal) -> None:
        written = Destination(self.folder / "report.html", self.folder / "figures").write(page)
        terminal.say(page.answer, "", *printed(page.lead), "", *written)

    def _study(self, cell: Cell, seed: int) -> StudyResult:
        result = prepare(self.config(cell, seed))(Terminal(quiet=True))
        assert isinstance(result, StudyResult)
        return replace(result, table=list)  # the histories of thousands would fill the memory


def chosen(key: str, names: Iterable[str], known: Mapping[str, Any]) -> dict[str, Any]:
    picked = dict.fromkeys(names)
    require(picked, key, [], f"at least one of {', '.join(known)}")
    for name in picked.keys() - known.keys():
        raise unknown(f"name in {key}", name, known)
    return {name: known[name] for name in picked}


def tsplib_file(folder: Path | None, name: str) -> str:
    require(folder, "tsplib", None, f"a folder of TSPLIB files, with {name}.tsp")
    assert folder is not None
    for path in (folder / f"{name}.tsp", folder / f"{name}.tsp.gz"):
        if path.is_file():
            return str(path)
    raise SettingError("tsplib", str(folder), f"a folder with {name}.tsp or {name}.tsp.gz")


def tuning_keys(tsplib: Path | None, instance: str, calls: int) -> Tree:
    """As in the paper, every execution goes to the search."""
    require(calls >= 1, "calls", calls, "at least 1")
    file = tsplib_file(tsplib, instance)
    return {"problem.instance": file, "budget.runs": calls, "validation.runs": 0}
