"""irace's parameter, forbidden and configuration files."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.irace.r_expressions import translate
from simho_metaheuristics.adapters.lines import as_number, content_lines, located
from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params, Space

LINE = re.compile(r'([\w.]+)\s*+"([^"]*)"\s*+([a-z]+(?:\s*,\s*log)?)\s*+\(([^|]*)\)\s*+(?:\|(.*))?')
PCS_LINE = re.compile(r'[^"{\[]++[{\[][^}\]]*+[}\]]\s*\[')
FORM = 'expected NAME "SWITCH" TYPE (DOMAIN), and perhaps | CONDITION'
TYPES = {"c": "choice", "o": "ordinal", "i": "int", "r": "float", "i,log": "int", "r,log": "float"}
DIGITS = 4


@dataclass(frozen=True)
class Parameters:
    space: Space
    switches: dict[str, str]
    """In the order of the command line."""


def read_parameters(path: Path, digits: int = DIGITS, forbidden: Path | None = None) -> Parameters:
    parameters, switches, rules, section = {}, {}, [], "[parameters]"
    for number, line in content_lines(path):
        with located(path, number):
            if (heading := line.lower().replace(" ", "")) in ("[forbidden]", "[global]"):
                section = heading
            elif section == "[forbidden]":
                rules.append(translate(line))
            elif section == "[global]":
                if not (match := re.fullmatch(r"digits\s*=\s*([1-9]|1[0-5])", line)):
                    raise InputError(f"{line!r:.80}: expected `digits = N`, with N from 1 to 15")
                digits = int(match[1])
            else:
                name, switch, parameter = _parameter(line)
                require(name not in parameters, "name", name, "each parameter once")
                parameters[name], switches[name] = parameter, switch
    for number, line in content_lines(forbidden) if forbidden else ():
        with located(forbidden or path, number):
            rules.append(translate(line))
    with located(path):
        if not parameters:
            raise InputError("no parameters")
        rounded = {name: _rounded(name, entry, digits) for name, entry in parameters.items()}
        return Parameters(Space(rounded, rules), switches)


def read_configurations(path: Path, space: Space, warn: Callable[[str], None]) -> list[Params]:
    """A table with a header of parameter names. NA stands for inactive.

    The first row is the baseline, and may lie outside the ranges that are tuned.
    """
    header: list[str] = []
    configurations = []
    for index, (number, line) in enumerate(content_lines(path)):
        with located(path, number):
            cells = split_words(line)
            if not header:
                header = _header(cells, space)
                continue
            if len(cells) - len(header) not in (0, 1):  # one more is the row's label
                raise InputError(f"{len(cells)} values, but the header has {len(header)} names")
            row = dict(zip(header, cells[-len(header) :], strict=True))
            row = {name: text for name, text in row.items() if text not in ("NA", "<NA>")}
            params, place = _configuration(row, space), f"{path}, line {number}"
            if not space.allows(params):
                warn(f"{place}: the configuration is forbidden, so it is dropped")
                continue
            outside = [n for n, v in params.items() if not space.parameters[n].holds(v, params)]
            if index == 1 and outside:
                warn(f"{place}: the baseline lies outside what is tuned, in {', '.join(outside)}")
                configurations.append(params)
            else:
                configurations.append(space.complete(params, "configuration"))
        for name in row.keys() - params.keys():
            warn(f"{place}: {name} is inactive there, so its value is dropped")
    if not header:
        raise InputError(f"{path}: empty; expected a header of parameter names, and rows")
    return configurations


def split_words(text: str) -> list[str]:
    """As a shell splits them, but nothing is expanded or run."""
    try:
        return shlex.split(text)
    except ValueError:  # a lone quote is then part of its word
        return text.split()


def _parameter(line: str) -> tuple[str, str, Parameter]:
    if not (match := LINE.fullmatch(line)):
        hint = "; this is PCS syntax, so name the file *.pcs" if PCS_LINE.match(line) else ""
        raise InputError(f"{line!r:.80}: {FORM}{hint}")
    name, switch, code, domain, condition = match.groups()
    code = re.sub(r"\s", "", code)
    require(code in TYPES, f"{name}.type", code, f"one of {' '.join(TYPES)}")
    items, when = _items(domain), None if condition is None else translate(condition)
    try:
        if code in ("c", "o"):
            return name, switch, Parameter(TYPES[code], choices=tuple(items), when=when)
        require(len(items) == 2, "domain", domain, "two bounds")
        low, high = (translate(text) if as_number(text) is None else float(text) for text in items)
        return name, switch, Parameter(TYPES[code], low, high, code.endswith("log"), when=when)
    except SettingError as error:
        raise error.under(name) from None


def _items(domain: str) -> list[str]:
    """Split at the commas outside quotes and parentheses."""
    items, depth = [""], 0
    for piece in re.findall(r""""[^"]*"|(?<![^\s,])'[^']*'|.""", domain):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += piece
    items = [item.strip() for item in items]
    require(all(items), "domain", domain, 'values with commas between them; "" is the empty one')
    return [item[1:-1] if re.fullmatch(r"\".*\"|'.*'", item) else item for item in items]


def _rounded(name: str, parameter: Parameter, digits: int) -> Parameter:
    if parameter.type != "float":
        return parameter
    for bound in (parameter.low, parameter.high):
        fits = not isinstance(bound, float) or round(bound, digits) == bound
        require(fits, name, bound, f"bounds of at most {digits} decimal places, or more `digits`")
    return replace(parameter, digits=digits)


def _header(cells: list[str], space: Space) -> list[str]:
    for name in set(cells) - space.parameters.keys():
        raise unknown("parameter", name, space.parameters)
    require(len(set(cells)) == len(cells), "header", cells, "each parameter once")
    for name in set(space.free) - set(cells):
        raise InputError(f"the column {name} is missing")
    return cells


def _configuration(row: dict[str, str], space: Space) -> Params:
    def value_of(name: str, parameter: Parameter, values: Params) -> Any:
        if name not in row:
            require(parameter.count == 1, name, "NA", "a value, as it is active")
            return parameter.default_value(values)
        text, number = row[name], as_number(row[name])
        if parameter.numeric:
            if number is None:
                raise SettingError(name, text, "a number")
            if parameter.type == "float":
                return round(number, parameter.digits or 15)
            require(number.is_integer(), name, text, "a whole number")
            return int(number)
        alike = (c for c in parameter.choices if number is not None and as_number(c) == number)
        return text if text in parameter.choices else next(alike, text)

    return space.fill(value_of)
