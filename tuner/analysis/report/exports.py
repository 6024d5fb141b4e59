"""The figures and tables of a page as files for a paper."""

import re
from collections.abc import Collection
from pathlib import Path

from tuner.analysis.report.page import Chart, Page, Strong, Table, plain
from tuner.tables.writing import write_csv

USUAL_FORMATS = ("png", "pdf", "csv", "tex")
FORMATS = (*USUAL_FORMATS, "svg")
LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row, these two would belong to the \\ before it
        "*": "{*}",
        "×": r"$\times$",
        "²": r"$^2$",
    }
)


def export(page: Page, folder: Path, formats: Collection[str]) -> list[Path]:
    from tuner.analysis.report.drawing import draw

    folder.mkdir(parents=True, exist_ok=True)
    written: dict[Path, None] = {}
    for block in page.blocks():
        if not isinstance(block, Chart | Table):
            continue
        stem = re.sub(r"[^\w-]+", "_", block.name)[:80]
        for suffix in (f for f in formats if (f in ("csv", "tex")) == isinstance(block, Table)):
            path = folder / f"{stem}.{suffix}"
            if path in written:
                path = path.with_stem(f"{stem}-{len(written)}")
            written[path] = None
            if isinstance(block, Chart):
                path.write_bytes(draw(block, suffix))
            elif suffix == "csv":
                write_csv(path, block.header, (map(plain, row) for row in block.rows))
            else:
                path.write_text(latex(block), "utf-8")
    return list(written)


def latex(table: Table) -> str:
    """Needs the package booktabs."""
    rows = [
        [
            rf"\textbf{{{_escaped(text)}}}" if isinstance(cell, Strong) else _escaped(text)
            for cell, text in zip(cells, texts, strict=True)
        ]
        for cells, texts in zip(table.rows, table.texts(), strict=True)
    ]
    header, *body = (" & ".join(row) + r" \\" for row in [[*map(_escaped, table.header)], *rows])
    columns = "".join("l" if left else "r" for left in table.textual())
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escaped(table.caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).translate(LATEX)
