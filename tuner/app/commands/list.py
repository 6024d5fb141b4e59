"""`simho list`."""

from typing import Any

from simho_metaheuristics.core.errors import require, unknown
from simho_metaheuristics.core.files import MEGABYTE, read_text
from tuner.app.build.jobs import Job
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal, table
from tuner.core.results import Fields, Result

GROUPS = {
    "problems": "problem",
    "heuristics": "heuristic",
    "strategies": "strategy",
    "samplers": "sampler",
    "pruners": "pruner",
}
COMPONENTS = ("heuristic", "parameters", "start", "stop", "utility")
LEGEND = """\
heuristic, parameters, start, stop: whether the choice is fixed, scheduled or adaptive.
utility: EMQ aims at the expected maximum quality, EQI at the expected quality improvement.
`simho list GROUP NAME` prints one with its keys, its paper and its departures from that."""


def prepare(config: Config) -> Job:
    asked = config.get("group", str | None)
    titles = [title for title, group in GROUPS.items() if asked in (None, title, group)]
    if not titles:
        raise unknown("group", asked, GROUPS)
    if (name := config.get("name", str | None)) is not None:
        require(asked, "group", None, f"one of {', '.join(GROUPS)}, as name={name} is given")
        return _print_option(config, titles[0], name)

    def list_options(terminal: Terminal) -> Result:
        result = Fields({title: _entries(config, GROUPS[title]) for title in titles})
        lines = [line for title in titles for line in [*_table(GROUPS[title], result[title]), ""]]
        classified = set(titles) - {"problems", "heuristics"}
        terminal.say(*lines[: None if classified else -1], *([LEGEND] if classified else []))
        return result

    return list_options


def _print_option(config: Config, title: str, name: str) -> Job:
    if name not in (entries := _entries(config, GROUPS[title])):
        raise unknown(GROUPS[title], name, entries)
    folders = [GROUPS[title], f"{GROUPS[title]}/tune"]
    paths = [config.catalog.path(f, name) for f in folders if name in config.catalog.names(f)]

    def print_option(terminal: Terminal) -> Result:
        terminal.say(
            "\n".join(f"# {path}\n{read_text(path, 4 * MEGABYTE)}" for path in paths).rstrip()
        )
        return Fields({title: {name: entries[name]}})

    return print_option


def _entries(config: Config, group: str) -> dict[str, Any]:
    """An option in `group/tune/` takes the place of its namesake in `simho tune`."""
    entries: dict[str, Any] = {}
    for folder in (group, f"{group}/tune"):
        for name in config.catalog.names(folder):
            tree = config.catalog.load(folder, name)
            tree = tree.get(name, tree) if group == "heuristic" else tree
            listed = {key: tree[key] for key in ("suits", "goals", "prefers") if key in tree}
            if name in entries:
                entries[name]["goals"] = [*entries[name].get("goals", ["solve"]), "tune"]
            else:
                entries[name] = tree.get("about", {}) | listed
    return dict(sorted(entries.items()))


def _table(group: str, entries: dict[str, Any]) -> list[str]:
    rows = {name: _use(about) | about.get("taxonomy", {}) for name, about in entries.items()}
    columns = [c for c in ("for", *COMPONENTS) if any(c in row for row in rows.values())]
    return table(
        [f"{group}=", *columns, ""],
        (
            [name, *map(row.get, columns), entries[name].get("summary", "")]
            for name, row in rows.items()
        ),
    )


def _use(about: dict[str, Any]) -> dict[str, str]:
    """The kinds of problem where those are limited, and else the commands."""
    uses = about.get("suits") or about.get("goals")
    return {"for": ", ".join(dict.fromkeys(uses))} if uses else {}
