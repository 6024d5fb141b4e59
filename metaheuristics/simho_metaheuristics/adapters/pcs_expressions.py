"""SMAC2's forbidden expressions, such as `{ a * 2 > b && mode == fast }`. They are never run."""

import ast
import re

from simho_metaheuristics.adapters.clauses import ORDERINGS, Parameters, chosen
from simho_metaheuristics.adapters.lines import as_number
from simho_metaheuristics.core.errors import InputError, require, unknown
from simho_metaheuristics.core.expressions import FUNCTIONS

WORD = re.compile(r"(?<![\w.])[^\W\d][\w.]*")
PREFIX = "_"
"""Before every word, so that none is a keyword of Python's."""
ALLOWED = re.compile(r"(?:[\w\s.()+/%^<>-]|\*(?!\*)|[=!<>]=|(?<=[<>])=|&&|\|\|)*+")
SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**"},
    **{ast.UAdd: "+", ast.USub: "-", ast.And: "and", ast.Or: "or", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
MAX_DEPTH = 60


def translate(source: str, parameters: Parameters) -> str:
    unreadable = InputError(
        f"{source!r:.80}: expected `name=value, name=value`, or an expression with "
        "== != < <= > >= && || and arithmetic"
    )
    if not ALLOWED.fullmatch(source):
        raise unreadable
    text = WORD.sub(rf"{PREFIX}\g<0>", source.strip())
    text = text.replace("&&", " and ").replace("||", " or ").replace("^", "**")
    try:
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise unreadable from None
    return _Translator(parameters, unreadable).truth(tree, 0)


class _Translator:
    def __init__(self, parameters: Parameters, unreadable: InputError) -> None:
        self._parameters, self._unreadable = parameters, unreadable

    def truth(self, node: ast.expr, depth: int) -> str:
        """In SMAC2 a number is true if it is above 0."""
        text = self._value(node, depth)
        return text if isinstance(node, ast.BoolOp | ast.Compare) else f"({text} > 0)"

    def _value(self, node: ast.expr, depth: int) -> str:
        if (depth := depth + 1) > MAX_DEPTH:
            raise InputError(f"the expression is nested deeper than {MAX_DEPTH} levels")
        match node:
            case ast.Constant(value=int() | float() as number) if (
                as_number(str(number)) is not None
            ):
                return repr(number)
            case ast.Name() | ast.Attribute() if (name := _word(node)) is not None:
                if name not in self._parameters:
                    raise unknown("parameter", name, self._parameters)
                require(not self._textual(name), name, "text", "a comparison, and no arithmetic")
                return f"`{name}`"
            case ast.BoolOp(op=op, values=parts):
                return f"({f' {SYMBOLS[type(op)]} '.join(self.truth(p, depth) for p in parts)})"
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in SYMBOLS:
                return f"({SYMBOLS[type(sign)]}{self._value(operand, depth)})"
            case ast.BinOp(left=left, op=symbol, right=right) if type(symbol) in SYMBOLS:
                a, b = self._value(left, depth), self._value(right, depth)
                if isinstance(symbol, ast.Mod):  # Java's takes the sign of the left side
                    return f"fmod({a}, {b})"
                return f"({a} {SYMBOLS[type(symbol)]} {b})"
            case ast.Compare(left=left, ops=[relation], comparators=[right]):
                return f"({self._comparison(left, SYMBOLS[type(relation)], right, depth)})"
            case ast.Call(func=ast.Name(id=word), args=[argument], keywords=[]):
                if (function := word.removeprefix(PREFIX)) not in FUNCTIONS:
                    raise unknown("function", function, FUNCTIONS)
                return f"{function}({self._value(argument, depth)})"
        raise self._unreadable

    def _comparison(self, left: ast.expr, relation: str, right: ast.expr, depth: int) -> str:
        a, b = _word(left) or "", _word(right) or ""
        if self._textual(b) and not self._textual(a):
            return self._comparison(right, MIRRORED[relation], left, depth)
        if not self._textual(a):
            return f"{self._value(left, depth)} {relation} {self._value(right, depth)}"
        own = self._parameters[a]
        if not self._textual(b):
            return f"`{a}` in {chosen(a, own, relation, b or ast.unparse(right))}"
        if relation not in ORDERINGS:
            return f"`{a}` {relation} `{b}`"
        return " or ".join(
            f"`{b}` == {value!r} and `{a}` in {chosen(a, own, relation, value)}"
            for value in self._parameters[b].choices
        )

    def _textual(self, name: str) -> bool:
        """Whether it is a parameter with a choice that is no number."""
        choices = self._parameters[name].choices if name in self._parameters else ()
        return any(as_number(choice) is None for choice in choices)


def _word(node: ast.expr) -> str | None:
    text = ast.unparse(node) if isinstance(node, ast.Name | ast.Attribute) else ""
    return text.removeprefix(PREFIX) if WORD.fullmatch(text) else None
