"""Conditions and dependent bounds: a small part of Python's syntax, parsed and never executed.

An inactive parameter has the value None, which makes logic three-valued: a comparison with
it is unknown, `unknown or True` holds, and an unknown condition counts as false.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from simho_metaheuristics.core.errors import InputError

MAX_LENGTH = 20_000
MAX_DEPTH = 200

Values = Mapping[str, Any]
Node = Callable[[Values], Any]

# Strings come first, so that backticks within them stay text.
QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|`([^`]+)`""")
CONSTANTS = {"true": True, "false": False}
ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": lambda x, digits=0: round(x, int(digits)),
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "sqrt": math.sqrt,
    "log": math.log,
    **{f.__name__: f for f in (math.exp, math.log2, math.log10, math.cbrt, math.fmod)},
    **{f.__name__: f for f in (math.sin, math.cos, math.tan, math.asin, math.acos, math.atan)},
    **{f.__name__: f for f in (math.sinh, math.cosh, math.tanh)},
    "number": float,
}


class Expression:
    """Names that are not identifiers go in backticks. `active(name)` tests for a value."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        self.words: list[tuple[str, str]] = []
        """Each name with a text that it is compared with."""
        self._aliases: dict[str, str] = {}
        if len(text) > MAX_LENGTH:
            raise self._error(f"longer than {MAX_LENGTH:,} characters")
        try:
            tree = ast.parse(QUOTED.sub(self._alias, text).strip(), mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise self._error(getattr(error, "msg", "cannot be read")) from None
        self._root = self._compile(tree.body, 0)

    def __call__(self, values: Values) -> Any:
        try:
            return self._root(values)
        except (ArithmeticError, TypeError, ValueError) as error:
            known = {name: values.get(name) for name in sorted(self.names)}
            raise self._error(f"{error}, with {known}") from None

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Expression, (self.text,)

    def _error(self, cause: str) -> InputError:
        return InputError(f"the expression {self.text!r:.200}: {cause}")

    def _alias(self, match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        alias = f"_quoted_{len(self._aliases)}"
        self._aliases[alias] = match[2]
        return f" {alias} "

    def _words(self, name: ast.expr, other: ast.expr) -> list[tuple[str, str]]:
        if not isinstance(name, ast.Name | ast.Attribute) or ast.unparse(name) in CONSTANTS:
            return []
        items = other.elts if isinstance(other, ast.List | ast.Tuple | ast.Set) else [other]
        values = (item.value for item in items if isinstance(item, ast.Constant))
        word = self._aliases.get(ast.unparse(name), ast.unparse(name))
        return [(word, value) for value in values if isinstance(value, str)]

    def _compile(self, node: ast.expr, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._error(f"nested deeper than {MAX_DEPTH} levels")

        def part(child: ast.expr) -> Node:
            return self._compile(child, depth + 1)

        match node:
            case ast.Constant(value=str() | int() | float() as constant):
                return lambda _: constant
            case ast.Name(id=word) if word in CONSTANTS:
                return lambda _: CONSTANTS[word]
            case ast.Name() | ast.Attribute():
                name = self._aliases.get(ast.unparse(node), ast.unparse(node))
                self.names.add(name)
                return lambda values: values.get(name)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                members = [part(item) for item in items]
                return lambda values: [member(values) for member in members]
            case ast.BoolOp(op=op, values=operands):
                return _logic(isinstance(op, ast.Or), [part(operand) for operand in operands])
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _strict(operator.not_, [part(operand)])
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in ARITHMETIC:
                return _numeric(ARITHMETIC[type(sign)], [part(operand)])
            case ast.BinOp(left=left, op=symbol, right=right) if type(symbol) in ARITHMETIC:
                return _numeric(ARITHMETIC[type(symbol)], [part(left), part(right)])
            case ast.Compare(left=left, ops=ops, comparators=rest) if not any(
                isinstance(op, ast.Is | ast.IsNot) for op in ops
            ):
                sides = [part(side) for side in (left, *rest)]
                for one, other in pairwise((left, *rest)):
                    self.words += self._words(one, other) + self._words(other, one)
                return _logic(False, list(map(_comparison, ops, sides, sides[1:])))
            case ast.Call(func=ast.Name(id="active"), args=[argument], keywords=[]):
                value = part(argument)
                return lambda values: value(values) is not None
            case ast.Call(func=ast.Name(id=word), args=arguments, keywords=[]) if word in FUNCTIONS:
                return _numeric(FUNCTIONS[word], [part(argument) for argument in arguments])
        raise self._error(
            f"{ast.unparse(node)!r:.60} is not allowed; use comparisons, in, and, or, not, "
            f"arithmetic and the functions active, {', '.join(FUNCTIONS)}"
        )


def _strict(function: Callable[..., Any], operands: list[Node]) -> Node:
    """Unknown as soon as one operand is."""

    def apply(values: Values) -> Any:
        arguments = [operand(values) for operand in operands]
        return None if None in arguments else function(*arguments)

    return apply


def _numeric(function: Callable[..., Any], operands: list[Node]) -> Node:
    # Floats only: 'a' * 10**12 must not fill the memory.
    return _strict(lambda *arguments: function(*map(float, arguments)), operands)


def _logic(decisive: bool, operands: list[Node]) -> Node:
    """`or` if one true operand decides, `and` if one false operand does."""

    def apply(values: Values) -> bool | None:
        result: bool | None = not decisive
        for operand in operands:
            value = operand(values)
            if value is None:
                result = None
            elif bool(value) == decisive:
                return decisive
        return result

    return apply


def _comparison(op: ast.cmpop, left: Node, right: Node) -> Node:
    if isinstance(op, ast.Eq | ast.NotEq):
        return _strict(lambda a, b: _equal(a, b) == isinstance(op, ast.Eq), [left, right])
    if type(op) in COMPARISONS:
        return _strict(lambda a, b: COMPARISONS[type(op)](*_alike(a, b)), [left, right])

    def contains(values: Values) -> bool:
        value, members = left(values), right(values)
        members = members if isinstance(members, list) else [members]
        found = value is not None and any(_equal(value, m) for m in members)
        return found == isinstance(op, ast.In)

    return contains


def _equal(a: object, b: object) -> bool:
    """Two texts must be the same, as the versions 1.1 and 1.10 are not."""
    return a == b if isinstance(a, str) and isinstance(b, str) else bool(operator.eq(*_alike(a, b)))


def _alike(a: Any, b: Any) -> tuple[Any, Any]:
    """Choices read from a file are text, and compare as numbers where both sides are ones."""
    try:
        return (a, b) if a == b else (float(a), float(b))
    except (TypeError, ValueError):
        return a, b
