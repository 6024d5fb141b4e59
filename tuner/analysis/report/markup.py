"""A page as one HTML file, with no script and nothing to fetch."""

from html import escape
from importlib.resources import files

from tuner.analysis.report.drawing import draw
from tuner.analysis.report.page import Block, Chart, Code, Page, Strong, Table

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
MAX_ROWS, LONG_CELL = 500, 48


def html(page: Page) -> str:
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    facts = "".join(f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in page.facts)
    sections = list(enumerate((section for section in page.sections if section.blocks), 1))
    links = "".join(f'<a href="#s{n}">{escape(section.title)}</a>' for n, section in sections)
    body = list(map(_block, page.lead))
    for number, section in sections:
        body += [f'<h2 id="s{number}">{escape(section.title)}</h2>', *map(_block, section.blocks)]
    content = "\n".join(body)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(page.title)}</title>
<style>{style}</style>
</head>
<body>
<header><div>
<p class="kicker"><b>SIMHO TUNER</b> {escape(page.title)}</p>
<h1>{escape(page.answer)}</h1>
<dl>{facts}</dl>
<nav>{links}</nav>
</div></header>
<main>
{content}
</main>
<footer>Add export=FOLDER to the command for these figures as PNG and PDF, and the tables as CSV
and LaTeX.</footer>
</body>
</html>
"""


def _block(block: Block) -> str:
    match block:
        case Chart(caption=caption):
            svg = draw(block, "svg").decode()
            svg = f'<svg role="img" aria-label="{escape(caption)}"{svg.partition("<svg")[2]}'
            return f"<figure>{svg}<figcaption>{escape(caption)}</figcaption></figure>"
        case Table():
            return _table(block)
        case Code(title, text, folded):
            summary = f"<summary>{escape(title)}</summary>"
            return (
                f"<details{'' if folded else ' open'}>{summary}<pre>{escape(text)}</pre></details>"
            )
    return f"<p>{escape(block)}</p>"


def _table(table: Table) -> str:
    textual = table.textual()
    header = "".join(
        _cell("th", name, text=left) for name, left in zip(table.header, textual, strict=True)
    )
    rows = [
        "".join(
            _cell(
                "td", text, text=left, strong=isinstance(cell, Strong), long=len(text) > LONG_CELL
            )
            for cell, text, left in zip(cells, texts, textual, strict=True)
        )
        for cells, texts in zip(table.rows[:MAX_ROWS], table.texts(), strict=False)
    ]
    caption = table.caption
    if len(table.rows) > MAX_ROWS:
        caption += f" The first {MAX_ROWS} of {len(table.rows):,} rows; export=FOLDER writes all."
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<figure><div class="scroll"><table><thead><tr>{header}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div><figcaption>{escape(caption)}</figcaption></figure>"
    )


def _cell(tag: str, content: str, **classes: bool) -> str:
    names = " ".join(name for name, holds in classes.items() if holds)
    attribute = f' class="{names}"' if names else ""
    return f"<{tag}{attribute}>{escape(content)}</{tag}>"
