"""A search space as ConfigSpace writes it in JSON and YAML, from version 0.4 on."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Protocol, runtime_checkable

from simho_metaheuristics.adapters.clauses import ORDERINGS, chosen, known, place
from simho_metaheuristics.adapters.lines import as_number
from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.expressions import MAX_LENGTH
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Space

Entry = Mapping[str, object]

RANGES = [f"{prior}_{kind}" for prior in ("uniform", "normal", "beta") for kind in ("float", "int")]
LISTS = {"categorical": ("choice", "choices"), "ordinal": ("ordinal", "sequence")}
CONSTANTS = ("constant", "unparametrized")
RELATIONS = {
    **{"EQ": "==", "EQUALS": "==", "NEQ": "!=", "LE": "<=", "GE": ">="},
    **{"LT": "<", "LESS": "<", "GT": ">", "GREATER": ">"},
}
MAX_STEPS, MAX_DEPTH, MAX_EXPONENT = 10_000, 30, 700


@runtime_checkable
class ConfigurationSpace(Protocol):
    def to_serialized_dict(self) -> Entry: ...


def is_configspace(tree: Entry) -> bool:
    """A space of ours may have a parameter of this name, but not with mappings as its choices."""
    entries = tree.get("hyperparameters")
    if isinstance(entries, Mapping) and entries:  # by name, as Hydra's sweepers have them
        entries = list(entries.values())
    return isinstance(entries, list) and all(isinstance(entry, Mapping) for entry in entries)


def parse_configspace(tree: Entry) -> Space:
    parameters: dict[str, Parameter] = {}
    stepped = set()
    if isinstance(tree.get("hyperparameters"), Mapping):
        raise InputError(
            "`hyperparameters` must be ConfigSpace's list, with a `name` in each entry"
        )
    for entry in _entries(tree, "hyperparameters"):
        name = _name(entry, "name")
        require(name not in parameters, "name", name, "each parameter once")
        try:
            parameters[name] = _parameter(entry)
        except SettingError as error:
            raise error.under(name) from None
        if entry["type"] in RANGES and not parameters[name].numeric:
            stepped.add(name)
    if not parameters:
        raise InputError("no parameters")
    rules = _Rules(parameters, stepped, _entries(tree, "conditions"))
    return Space(
        {name: replace(each, when=rules.when(name)) for name, each in parameters.items()},
        [rules.translate(entry, "clauses", "name") for entry in _entries(tree, "forbiddens")],
    )


def _parameter(entry: Entry) -> Parameter:
    kind, default = str(entry.get("type")), entry.get("default_value", entry.get("default"))
    if kind in CONSTANTS:
        return Parameter.parse({"choices": [_field(entry, "value")]})
    if kind in LISTS:
        ours, key = LISTS[kind]
        choices = _list(entry, key)
        if ours == "choice" and default is None and entry.keys() & {"default", "default_value"}:
            choices.sort(key=lambda choice: choice is not None)  # without one, the first is it
        return Parameter.parse({"type": ours, "choices": choices, "default": default})
    require(kind in RANGES, "type", kind, f"one of {', '.join([*RANGES, *LISTS, *CONSTANTS])}")
    whole, log = kind.endswith("int"), bool(entry.get("log"))
    start = None if default is None else _number("default", default)
    low, high = _bounds(entry, whole, start)
    if start is not None and math.isclose(
        start, inside := min(max(start, low), high), abs_tol=1e-10
    ):
        start = inside  # defaults are written rounded, and bounds are not
    parameter = Parameter("int" if whole else "float", low, high, log, default=start)
    step = _number("q", entry.get("q") or 0)
    return _stepped(parameter, step) if step and not (whole and step == 1) else parameter


def _bounds(entry: Entry, whole: bool, default: float | None) -> tuple[float, float]:
    if entry.get("lower") is not None or "sigma" not in entry:
        return _number("lower", entry.get("lower")), _number("upper", entry.get("upper"))
    # Before 1.0 a normal one needed no bounds. With `log`, mu and sigma were of the logarithm.
    mean, sigma = (_number(key, entry.get(key)) for key in ("mu", "sigma"))
    low, high = mean - 3 * sigma, mean + 3 * sigma
    if entry.get("log"):
        require(max(low, high) < MAX_EXPONENT, "mu", mean, "that of the logarithm, or else bounds")
        low, high = math.exp(low), math.exp(high)
    if whole:
        low, high = max(round(low, 0), 1 if entry.get("log") else -math.inf), round(high, 0)
    return (low, high) if default is None else (min(low, default), max(high, default))


def _stepped(parameter: Parameter, step: float) -> Parameter:
    """Before 1.0, `q` left only every so many values."""
    low, high, size = (Decimal(str(number)) for number in (*parameter.bounds({}), step))
    if step > 0 and (high - low) / size < MAX_STEPS:
        kind = int if parameter.type == "int" else float
        steps = [kind(low + index * size) for index in range(int((high - low) / size) + 1)]
        start = parameter.default_value({})
        default = min(steps, key=lambda value: abs(value - start))
        return Parameter("ordinal", choices=tuple(steps), default=default)
    digits = -size.adjusted()
    decimal = parameter.type == "float" and size.scaleb(digits) == 1
    require(decimal, "q", step, f"a step that leaves at most {MAX_STEPS:,} values")
    return replace(parameter, digits=digits)


class _Rules:
    """With an inactive parameter only `!=` holds, as in ConfigSpace's samples."""

    def __init__(
        self, parameters: Mapping[str, Parameter], stepped: set[str], conditions: Sequence[Entry]
    ) -> None:
        self._parameters, self._stepped = parameters, stepped
        self._conditions: dict[str, list[Entry]] = defaultdict(list)
        self._known: dict[str, str | None] = {}
        self._depth = 0
        for entry in conditions:
            known(child := _name(entry, "child"), parameters)
            self._conditions[child].append(entry)

    def when(self, name: str) -> str | None:
        if name not in self._known:
            parts = [self.translate(e, "conditions", "parent") for e in self._conditions[name]]
            self._known[name] = _joined(parts, "and") if parts else None
        return self._known[name]

    def translate(self, entry: Entry, members: str, subject: str) -> str:
        """Conditions and forbidden clauses differ in these two keys."""
        if self._depth >= MAX_DEPTH:
            raise InputError(f"rules depend on each other, or nest deeper than {MAX_DEPTH} levels")
        self._depth += 1
        if (kind := _name(entry, "type")) in ("AND", "OR"):
            parts = [self.translate(part, members, subject) for part in _entries(entry, members)]
            require(parts, members, parts, "at least one")
            text = _joined(parts, kind.lower())
        elif kind.startswith("RELATION"):
            relation = _relation(str(entry.get("lambda", kind.removeprefix("RELATION_"))))
            text = f"`{_name(entry, 'left')}` {relation} `{_name(entry, 'right')}`"
        else:
            text = self._comparison(_name(entry, subject), kind.removeprefix("CLAUSE_"), entry)
        self._depth -= 1
        if len(text) > MAX_LENGTH:
            raise InputError(f"a rule is longer than {MAX_LENGTH:,} characters")
        return text

    def _comparison(self, name: str, kind: str, entry: Entry) -> str:
        parameter = known(name, self._parameters)
        numeric = parameter.numeric or name in self._stepped
        if kind == "IN":
            values = _list(entry, "values")
            if numeric:
                return f"`{name}` in {[_number(name, value) for value in values]}"
            return self._among(name, [parameter.choices[place(name, parameter, v)] for v in values])
        relation, value = _relation(kind), _field(entry, "value")
        if not numeric and relation in ORDERINGS:
            return self._among(name, chosen(name, parameter, relation, value))
        value = (
            _number(name, value) if numeric else parameter.choices[place(name, parameter, value)]
        )
        if value is None:
            return f"({self._among(name, [None])}) {'in' if relation == '==' else 'not in'} [true]"
        return (
            f"`{name}` not in {[value]}" if relation == "!=" else f"`{name}` {relation} {value!r}"
        )

    def _among(self, name: str, choices: Sequence[object]) -> str:
        text = f"`{name}` in {[choice for choice in choices if choice is not None]}"
        if None not in choices:
            return text
        # To an expression, the choice null looks like an inactive parameter.
        null = _joined([f"not active(`{name}`)", *filter(None, [self.when(name)])], "and")
        return _joined([text, null], "or")


def _joined(parts: Sequence[str], word: str) -> str:
    return parts[0] if len(parts) == 1 else f" {word} ".join(f"({part})" for part in parts)


def _relation(kind: str) -> str:
    if kind not in RELATIONS:
        raise unknown("type of rule", kind, [*RELATIONS, "IN", "AND", "OR"])
    return RELATIONS[kind]


def _field(entry: Entry, key: str) -> object:
    if key not in entry:
        raise InputError(f"{key!r} is missing in {dict(entry)!r:.200}")
    return entry[key]


def _name(entry: Entry, key: str) -> str:
    name = _field(entry, key)
    require(isinstance(name, str) and name and "`" not in name, key, name, "text without backticks")
    return str(name)


def _list(entry: Entry, key: str) -> list[object]:
    if not isinstance(items := _field(entry, key), list | tuple):
        raise SettingError(key, items, "a list")
    return list(items)


def _entries(entry: Entry, key: str) -> list[Entry]:
    items = [] if entry.get(key) is None else _list(entry, key)
    entries = [item for item in items if isinstance(item, Mapping)]
    require(len(entries) == len(items), key, items, "a list of mappings")
    return entries


def _number(key: str, value: object) -> float:
    """Whole numbers stay exact."""
    if (number := as_number(str(value))) is None:
        raise SettingError(key, value, "a finite number")
    return value if isinstance(value, int) else number
