"""The comparison that a configuration describes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from simho_metaheuristics.core.errors import InputError, require, unknown
from tuner.analysis.comparison import report
from tuner.analysis.comparison.contests import Comparison, Protocol
from tuner.analysis.comparison.curves import Runs
from tuner.analysis.comparison.table_file import read_table
from tuner.analysis.report.page import Block, Code, Page, Table
from tuner.analysis.study.snapshot import Snapshot, common_measures
from tuner.app.config.keys import Config
from tuner.app.config.overrides import command_line
from tuner.app.words.terminal import table
from tuner.core.conversion import convert
from tuner.core.description import Description
from tuner.runtime.fingerprint import class_name
from tuner.tables.numerals import MARKS

TABLE_KEYS, STUDY_KEYS = ("columns", "maximize", "decimal"), ("studies", "axis", "storage")
PROTOCOL_KEYS = ("value", "first_call", "last_call", "budgets", "targets", "protocol", "alpha")
MAX_PRINTED = 60


@dataclass(frozen=True)
class Compared:
    comparison: Comparison
    title: str
    repeat: Sequence[Block]

    def page(self) -> Page:
        return report.comparison_page(self.comparison, self.title, self.repeat)

    def fields(self) -> dict[str, Any]:
        said = {"answer": report.answer(self.comparison), "notes": report.notes(self.comparison)}
        return said | self.comparison.summary

    def lines(self) -> list[str]:
        comparison, several = self.comparison, len(self.comparison.contests) > 1
        blocks = [
            report.answer(comparison),
            several and report.overall(comparison),
            report.friedman(comparison),
            *(make(comparison) for make in (report.results, report.kruskal, report.pairs)),
            several and not report.too_few_runs(comparison) and report.by_budget(comparison),
            *report.notes(comparison),
        ]
        return printed([block for block in blocks if block])


def load_comparison(config: Config) -> Compared:
    protocol, path = read_protocol(config), config.get("table", Path | None)
    config.refuse(STUDY_KEYS if path else TABLE_KEYS, "with table=" if path else "without table=")
    keys = {"table", "studies", "axis", *TABLE_KEYS, *PROTOCOL_KEYS}
    given = {key: value for key, value in config.given.items() if key in keys}
    repeat: list[Block] = [Code("The command", command_line("compare", given))]
    if path:
        return Compared(Comparison(_table(config, path), protocol), path.name, repeat)
    from tuner.analysis.study.report import repeat_blocks

    studies, left_out = _studies(config)
    runs = _runs(config, studies)
    if left_out:
        runs.notes.append(
            f"Studies of another kind are left out: {left_out:,}. Choose with studies=PATTERN."
        )
    if not runs.curves:
        raise InputError("none of these studies has a finished run yet")
    title = f"A comparison of {len(studies):,} studies"
    return Compared(Comparison(runs, protocol), title, [*repeat, *repeat_blocks(studies)])


def read_protocol(config: Config) -> Protocol:
    alpha, first = config.get("alpha", float | None), config.get("first_call", float | None)
    last, targets = config.positive("last_call", float), listed(config, "targets", float)
    require(alpha is None or 1e-9 <= alpha < 1, "alpha", alpha, "a number between 0 and 1")
    require(first is None or 0 <= first <= (last or first), "first_call", first, "0 to last_call")
    require(all(abs(target) < 1e300 for target in targets), "targets", targets, "finite numbers")
    on_points = config.get("protocol", Literal["runs", "paper"] | None) == "paper"
    return Protocol(
        on_points, first, last, alpha or 0.05, listed(config, "budgets", float), targets
    )


def listed(config: Config, key: str, kind: Any) -> list[Any]:
    """One value stands for a list of one."""
    value = config.get(key)
    items = value if isinstance(value, list) else [] if value is None else [value]
    return [convert(item, kind, key) for item in items]


def printed(blocks: Sequence[Block]) -> list[str]:
    """The words and the tables, for a terminal."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, str):
            lines += [block, ""]
        elif isinstance(block, Table) and len(block.rows) <= MAX_PRINTED:
            lines += [*table(block.header, block.texts(mark="*")), ""]
    return lines[:-1]


def _table(config: Config, path: Path) -> Runs:
    columns = {role: config.get(f"columns.{role}", str | None) for role in config.get("columns")}
    columns["value"] = config.get("value", str | None)
    decimal = config.get("decimal", Literal["point", "comma"] | None)
    given = {role: name for role, name in columns.items() if name}
    return read_table(path, given, bool(config.get("maximize", bool | None)), MARKS.get(decimal))


def _studies(config: Config) -> tuple[list[Snapshot], int]:
    """Those asked for, or those like the newest; and how many others there are."""
    from tuner.app.build.databases import read_database
    from tuner.runtime.stored import StoredStudy

    patterns = listed(config, "studies", str)
    with read_database(config) as database:
        known = {study.name: study for study in StoredStudy.all(database)}
        names: dict[str, None] = {}
        for pattern in patterns or ["*"]:
            found = [pattern] if pattern in known else [n for n in known if fnmatchcase(n, pattern)]
            if not found:
                raise unknown("study", pattern, known)
            names |= dict.fromkeys(found)
        stored = [known[name] for name in names]
        kinds = [_kind(study.description) for study in stored]
        if patterns and len(set(kinds)) > 1:
            mixed = " and ".join(dict.fromkeys(kinds))
            raise InputError(f"studies={patterns}: expected studies of one kind, not {mixed}")
        alike = [study for study, kind in zip(stored, kinds, strict=True) if kind == kinds[-1]]
        return list(map(Snapshot.of, alike)), len(stored) - len(alike)


def _kind(description: Description) -> str:
    return f"{description.command} ({'max' if description.objectives.maximize else 'min'}imizing)"


def _runs(config: Config, studies: Sequence[Snapshot]) -> Runs:
    from tuner.analysis.study.grouping import runs_of

    measures, value = common_measures(studies), config.get("value", str | None)
    require(
        value in (None, *measures),
        "value",
        value,
        f"one of {', '.join(measures)} for these studies",
    )
    timed = all([*study.budget] == ["seconds"] for study in studies)
    axis = config.get("axis", Literal["seconds", "units"] | None)
    names = {
        class_name(config.catalog.load(group, name).get("_target_") or ""): name
        for group in ("sampler", "pruner")
        for name in config.catalog.names(group)
    }
    return runs_of(studies, value or measures[0], axis == "seconds" if axis else timed, names)
