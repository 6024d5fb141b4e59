"""What commands print: answers on standard output, progress and notes on standard error."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

Status = Callable[[], tuple[float, str]]
"""The share of the work that is done, and a line about it."""

BAR_SECONDS, FIRST_LINE_SECONDS, LINE_SECONDS = 0.1, 1.0, 30.0
DELAY_SECONDS = 3.0
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Terminal:
    quiet: bool = False
    label: str = ""
    """Tells the jobs of a multirun apart."""
    said: list[str] = field(default_factory=list, compare=False)

    def say(self, *lines: str) -> None:
        if not self.quiet:
            self.said.extend(lines)
            heading = [f"\n[{self.label}]"] if self.label else []
            print(_inert("\n".join([*heading, *lines])), flush=True)

    def note(self, text: str) -> None:
        if not self.quiet:
            line = f"[{self.label}] {text}" if self.label else text
            print(_inert(line), file=sys.stderr, flush=True)

    @contextmanager
    def explaining_delay(self, reason: str) -> Iterator[None]:
        timer = threading.Timer(DELAY_SECONDS, self.note, [reason])
        if not self.quiet:
            timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if timer.is_alive():  # workers may be forked next
                timer.join()

    @contextmanager
    def progress(self) -> Iterator[Callable[[Status], None]]:
        """A bar on a terminal, otherwise ever rarer lines. The status is read only when shown."""
        if self.quiet or self.label or not (sys.stdout.isatty() and sys.stderr.isatty()):
            yield _throttled(
                lambda share, text: self.note(f"{share:4.0%}  {text}"),
                FIRST_LINE_SECONDS,
                LINE_SECONDS,
            )
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

        columns = (
            BarColumn(24),
            TimeRemainingColumn(),
            TextColumn("{task.description}", markup=False),
        )
        # No thread redraws it, as one that held the console's lock would hang a forked worker.
        with Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False
        ) as bar:
            task = bar.add_task("", total=1)
            yield _throttled(
                lambda share, text: bar.update(
                    task, completed=share, description=text, refresh=True
                ),
                BAR_SECONDS,
                BAR_SECONDS,
            )


def number(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
    return "-" if value is None else str(value)


def table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> list[str]:
    cells = [list(header), *([number(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _throttled(
    show: Callable[[float, str], None], first: float, longest: float
) -> Callable[[Status], None]:
    due, pause = time.monotonic() + first, first

    def offer(status: Status) -> None:
        nonlocal due, pause
        if time.monotonic() >= due:
            show(*status())
            due, pause = time.monotonic() + pause, min(1.5 * pause, longest)

    return offer


def _inert(text: str) -> str:
    """Names and errors come from files and a shared database, and must not steer the terminal."""
    return CONTROLS.sub("\ufffd", text)
