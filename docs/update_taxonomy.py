"""Rewrites the tables of strategies.md from the presets: python docs/update_taxonomy.py"""

import re
from pathlib import Path

from tuner.app.commands.list import COMPONENTS
from tuner.app.config.catalog import Catalog

PAGE = Path(__file__).with_name("strategies.md")
GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def updated(page: str) -> str:
    catalog = Catalog()
    trees = {name: catalog.load("strategy", name) for name in catalog.names("strategy")}
    presets = {name: tree for name, tree in trees.items() if "paper" in tree["about"]}
    tables = {
        "taxonomy": _table(
            ["`strategy=`", "Paper", *map(str.capitalize, COMPONENTS)],
            [
                [f"`{name}`", tree["about"].get("paper")]
                + [tree["about"]["taxonomy"][component] for component in COMPONENTS]
                for name, tree in ({"auto": trees["auto"]} | presets).items()
            ],
        ),
        "presets": _table(
            ["`strategy=`", "What it does", "Only for", "Default heuristics", "Departures"],
            [
                [
                    f"`{name}`",
                    tree["about"]["summary"],
                    ", ".join(tree.get("suits", ())),
                    ", ".join(tree.get("prefers", ())),
                    " ".join(tree["about"]["departures"]),
                ]
                for name, tree in presets.items()
            ],
        ),
    }
    return GENERATED.sub(lambda match: match[1] + tables[match[2]] + match[3], page)


def _table(header: list[str], rows: list[list[str | None]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cell or '' for cell in line)} |\n" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
