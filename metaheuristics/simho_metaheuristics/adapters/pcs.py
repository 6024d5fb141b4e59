"""Parameter configuration space (PCS) files, in SMAC's old and new dialect."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from simho_metaheuristics.adapters.clauses import Parameters, chosen, known, place
from simho_metaheuristics.adapters.lines import as_number, content_lines, located
from simho_metaheuristics.adapters.pcs_expressions import translate
from simho_metaheuristics.core.errors import InputError, SettingError, require
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Space

NAME = r"[^\s{}\[\]|,=<>!&`]++"
CHOICES = re.compile(rf"({NAME})\s*+(categorical|ordinal)?\s*+\{{([^{{}}]*)\}}\s*\[([^\]]*)\]")
RANGE = re.compile(
    rf"({NAME})\s*+(real|integer)?\s*+\[([^\],]*),([^\],]*)\]\s*\[([^\]]*)\]\s*(log|i\s*l|l\s*i|i|l)?"
)
CONDITION = re.compile(rf"({NAME})\s*\|(.*)")
CLAUSE = re.compile(rf"({NAME})\s*+(?:in\s*\{{([^{{}}]*)\}}|(==|!=|<=|>=|<|>)\s*(\S+))")
PAIR = re.compile(rf"({NAME})\s*+==?\s*+([^=]*)")
IRACE = re.compile(r'[\w.]++\s*+"[^"]*"\s*+[cior][\s,(]|\[(forbidden|global)\]|.*%in%', re.I)
HEADING = re.compile(r"(conditionals|forbidden)\s*:", re.I)
FORMS = "expected `name {a,b} [a]`, `name [0,1] [0.5]`, `child | parent in {a}` or `{p=a, q=b}`"


def read_pcs(path: Path) -> Space:
    parameters: dict[str, Parameter] = {}
    rules = []
    for number, written in content_lines(path):
        line = re.sub("[\"']", "", written).strip()  # as ConfigSpace reads it
        with located(path, number):
            if IRACE.match(written):
                raise InputError(
                    f"{written!r:.80}: this is irace's syntax, not PCS; "
                    "irace's parameter file is read under another ending, such as .txt"
                )
            if line.startswith("{") or CONDITION.match(line):
                rules.append((number, line))
            elif not HEADING.fullmatch(line):
                name, parameter = _parameter(line)
                require(name not in parameters, "name", name, "each parameter once")
                parameters[name] = parameter
    conditions, forbidden = defaultdict(list), []
    for number, line in rules:
        with located(path, number):
            if line.startswith("{"):
                forbidden.append(_forbidden(line, parameters))
            elif match := CONDITION.fullmatch(line):
                known(match[1], parameters)
                conditions[match[1]].append(_condition(match[2], parameters))
    with located(path):
        if not parameters:
            raise InputError("no parameters")
        for name, parts in conditions.items():
            when = parts[0] if len(parts) == 1 else " and ".join(f"({part})" for part in parts)
            parameters[name] = replace(parameters[name], when=when)
        return Space(parameters, forbidden)


def _parameter(line: str) -> tuple[str, Parameter]:
    if match := CHOICES.fullmatch(line):
        name, kind, listed, default = match.groups()
        kind = "ordinal" if kind == "ordinal" else "choice"
        return name, Parameter(kind, choices=tuple(_items(listed)), default=default.strip())
    if match := RANGE.fullmatch(line):
        name, kind, *texts, flags = match.groups("")
        whole = kind == "integer" or "i" in flags
        low, high, default = (_number(text, whole) for text in texts)
        return name, Parameter("int" if whole else "float", low, high, "l" in flags, (), default)
    raise InputError(f"{line!r:.80}: {FORMS}")


def _condition(text: str, parameters: Parameters) -> str:
    return " or ".join(
        " and ".join(_clause(clause.strip(), parameters) for clause in option.split("&&"))
        for option in text.split("||")
    )


def _clause(text: str, parameters: Parameters) -> str:
    if not (match := CLAUSE.fullmatch(text)):
        raise InputError(f"{text!r:.80}: expected `parent in {{a,b}}`, or one of == != < >")
    name, listed, relation, value = match.groups()
    parent = known(name, parameters)
    if listed is not None:
        return f"`{name}` in {[_value(name, parent, item) for item in _items(listed)]}"
    value = _value(name, parent, value)
    if relation in ("==", "!=") or parent.numeric:
        return f"`{name}` {relation} {value!r}"
    return f"`{name}` in {chosen(name, parent, relation, value)}"


def _forbidden(line: str, parameters: Parameters) -> str:
    if not line.endswith("}"):
        raise InputError(f"{line!r:.80}: expected `{{name=value, name=value}}`")
    items = _items(line[1:-1])
    return " and ".join(_pair(item, parameters) or translate(item, parameters) for item in items)


def _pair(text: str, parameters: Parameters) -> str | None:
    """None if it is an expression, as `a == b + 1` is."""
    if not (match := PAIR.fullmatch(text)):
        return None
    name, value = match.groups()
    if "==" in text:
        parameter = parameters.get(name)
        numeric = parameter and parameter.numeric and as_number(value) is not None
        if not (numeric or (parameter and value in parameter.choices)):
            return None
    return f"`{name}` == {_value(name, known(name, parameters), value)!r}"


def _value(name: str, parameter: Parameter, text: str) -> object:
    if parameter.numeric:
        return _number(text, whole=False)
    return parameter.choices[place(name, parameter, text)]


def _number(text: str, whole: bool) -> float:
    if (number := as_number(text)) is None:
        raise SettingError("number", text.strip(), "a finite number")
    return int(number) if whole and number.is_integer() else number


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]
