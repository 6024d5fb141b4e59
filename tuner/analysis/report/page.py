"""What a report is made of, apart from how it is drawn. All text in it is plain text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = Sequence[float] | NDArray[Any]

PALETTE = (
    *("#1f66b5", "#e07b00", "#14926b", "#cc3d4e", "#8559c2", "#8c6239", "#2aa5c7"),
    *("#d465ad", "#7d8f1a", "#24406e", "#d9ad00", "#0d5c57", "#8a1f3f", "#8ba6e0"),
)
PERCENT = ".1%"
BLUE, ORANGE, GREY, INK = PALETTE[0], PALETTE[1], "#9aa3ad", "#1c2430"


@dataclass(frozen=True)
class Line:
    x: Numbers
    y: Numbers
    colour: str = BLUE
    label: str = ""
    band: tuple[Numbers, Numbers] | None = None
    steps: bool = False
    dashed: bool = False
    width: float = 1.8

    @property
    def tint(self) -> float:
        """The opacity of its band, which is faint unless it is all there is to see."""
        return 0.13 if self.width else 0.9


@dataclass(frozen=True)
class Points:
    x: Numbers
    y: Numbers
    colour: str = BLUE
    label: str = ""
    size: float = 4.5
    opacity: float = 0.6


@dataclass(frozen=True)
class Bars:
    """Shares of a whole, lying, with the first on top."""

    names: Sequence[str]
    shares: Sequence[float]
    colours: Sequence[str]


@dataclass(frozen=True)
class Surface:
    """`z[i, j]` belongs to `x[i]` and `y[j]`."""

    x: Numbers
    y: Numbers
    z: NDArray[np.float64]
    label: str


class Label(NamedTuple):
    x: float
    y: float
    text: str
    align: str


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    percent: bool = False
    whole: bool = False
    names: Sequence[str] = ()
    """Of the positions 0, 1, 2 and so on."""
    limits: tuple[float, float] | None = None


@dataclass(frozen=True)
class Panel:
    marks: Sequence[Line | Points | Bars | Surface | Label]
    x: Axis | None = None
    y: Axis | None = None
    """A drawing has no axes."""
    title: str = ""
    to_scale: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    """Of its exported files."""
    caption: str
    panels: Sequence[Panel]
    columns: int = 1
    height: float = 3.4
    """Of one row of panels, in inches."""
    shared_y: bool = False


class Strong(NamedTuple):
    """A cell that stands out."""

    value: Any


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    formats: Mapping[str, str] = field(default_factory=dict)
    """By column. The others get as many decimals as their numbers need."""
    digits: int = 4

    def texts(self, mark: str = "") -> list[list[str]]:
        """`mark` follows the cells that stand out."""
        columns = []
        for name, cells in zip(self.header, zip(*self.rows, strict=True), strict=False):
            values = [plain(cell) for cell in cells]
            spec = self.formats.get(name) or _common_format(values, self.digits)
            texts = (shown(value, spec, self.digits) for value in values)
            columns.append(
                [t + mark * isinstance(c, Strong) for t, c in zip(texts, cells, strict=True)]
            )
        return [list(row) for row in zip(*columns, strict=True)]

    def textual(self) -> list[bool]:
        """Which columns are set flush left."""
        columns = range(len(self.header))
        return [any(isinstance(plain(row[c]), str) for row in self.rows) for c in columns]


class Code(NamedTuple):
    title: str
    text: str
    folded: bool = False


Block = str | Chart | Table | Code


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    title: str
    answer: str
    facts: Sequence[tuple[str, str]] = ()
    lead: Sequence[Block] = ()
    """What belongs to the answer."""
    sections: Sequence[Section] = ()

    def blocks(self) -> Iterator[Block]:
        yield from self.lead
        for section in self.sections:
            yield from section.blocks


def plain(cell: Any) -> Any:
    return cell.value if isinstance(cell, Strong) else cell


def shown(value: Any, spec: str = "", digits: int = 6) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "-"
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer):
        return str(value)
    if spec:
        return format(value, spec)
    is_short = isinstance(value, float) and not 10**digits <= abs(value) + 0.5 < 1e12
    return f"{value:,.{digits}g}" if is_short else f"{value:,.0f}"


def _common_format(values: Sequence[Any], digits: int) -> str:
    """One number of decimals, with which the least shows and the close ones differ; if any fits."""
    sizes = sorted(abs(v) for v in values if isinstance(v, float) and 0 < abs(v) < math.inf)
    if len(sizes) < 2 or any(isinstance(value, int | str) for value in values):
        return ""
    least, most, spread = (
        math.floor(math.log10(n)) for n in (sizes[0], sizes[-1], sizes[-1] - sizes[0] or sizes[0])
    )
    decimals = max(digits - 1 - most, 1 - least, min(1 - spread, 8 - most), 0)
    if all(size % 1 == 0 for size in sizes):
        decimals = 0
    return f",.{decimals}f" if most < 9 and least > -6 and most - least <= 4 else ""


def listed(names: Sequence[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def colours(names: Sequence[str]) -> dict[str, str]:
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}


def is_wide(values: Numbers) -> bool:
    """Whether they call for a logarithmic axis."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    positive = finite[finite > 0]
    return bool(len(positive) and finite.min() >= 0 and positive.max() > 50 * positive.min())


def value_axis(value: str, log: bool) -> Axis:
    is_share = value.lower() == "rpd"
    return Axis("RPD" if is_share else value, log, percent=is_share)
