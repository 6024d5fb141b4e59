"""The R expressions of irace's files, translated into those of a search space."""

import re
from collections.abc import Iterator

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.expressions import Expression

TOKEN = re.compile(
    r"""\s*+(?:(?P<text>"[^"]*"|'[^']*')
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?(?![\w.])
    |(?P<name>[\w.]+|`[^`]+`)(?P<call>\s*\()?
    |(?P<symbol>%in%|%/%|%%|&&|\|\||[=!<>]=|[-+*/^:&|!<>(),]))""",
    re.VERBOSE,
)
# From the loosest binding to the tightest, as in R. `!` and a sign bind between them.
BINARY = {
    **dict.fromkeys(("|", "||"), (1, "or")),
    **dict.fromkeys(("&", "&&"), (2, "and")),
    **{symbol: (4, symbol) for symbol in ("==", "!=", "<", "<=", ">", ">=")},
    **{"+": (5, "+"), "-": (5, "-"), "*": (6, "*"), "/": (6, "/")},
    **{"%in%": (7, "in"), "%%": (7, "%"), "%/%": (7, "//"), ":": (8, ":"), "^": (10, "**")},
}
NOT, SIGN = 3, 9
FUNCTIONS = {
    **{name: name for name in ("min", "max", "abs", "round", "floor", "trunc", "sqrt", "log")},
    **{"ceiling": "ceil", "as.numeric": "number", "as.double": "number", "as.integer": "trunc"},
    **{"as.character": "", "is.na": "not active"},
}
CONSTANTS = {"TRUE": "true", "FALSE": "false"}
AS_TEXT = {"true": "'TRUE'", "false": "'FALSE'"}
"""Beside a choice, which is text, R turns these into text too."""
LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`""")
MAX_DEPTH, MAX_RANGE = 60, 1000


def translate(source: str) -> str:
    translated = _Parser(source).whole()
    Expression(translated)
    return translated


def _equality(left: str, relation: str, right: str) -> str:
    if left not in AS_TEXT and right not in AS_TEXT:
        return f"({left} {relation} {right})"
    as_text = f"{AS_TEXT.get(left, left)} {relation} {AS_TEXT.get(right, right)}"
    return f"({left} {relation} {right} {'or' if relation == '==' else 'and'} {as_text})"


def _with_texts(members: str) -> str:
    texts = [AS_TEXT[word] for word in re.findall("true|false", LITERAL.sub("", members))]
    return f"[{', '.join([members.strip('[]'), *texts])}]" if texts else members


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source.strip()
        self._tokens = [("end", ""), *reversed(list(self._scan()))]

    def whole(self) -> str:
        translated = self._expression(0, 0)
        self._expect("")
        return self._single(translated)

    def _scan(self) -> Iterator[tuple[str, str]]:
        position = 0
        while position < len(self._source):
            if not (match := TOKEN.match(self._source, position)):
                raise self._error(f"cannot read {self._source[position:].strip()!r:.30}")
            kind, position = match.lastgroup or "", match.end()
            yield kind, match["name" if kind == "call" else kind]

    def _expression(self, level: int, depth: int) -> str:
        if depth > MAX_DEPTH:
            raise self._error(f"nested deeper than {MAX_DEPTH} levels")
        left, joint = self._operand(depth + 1), None
        while (token := self._tokens[-1])[0] == "symbol" and BINARY.get(token[1], (0,))[0] > level:
            binding, word = BINARY[self._tokens.pop()[1]]
            right = self._expression(binding - (word == "**"), depth + 1)
            if word == ":":
                left = self._range(left, right)
            elif word == "in":
                left = f"({self._single(left)} in {_with_texts(right)})"
            elif word in ("==", "!="):
                left = _equality(self._single(left), word, self._single(right))
            elif word == joint and word in ("and", "or"):  # flat, so that long chains fit
                left = f"{left[:-1]} {word} {self._single(right)})"
            else:
                left = f"({self._single(left)} {word} {self._single(right)})"
            joint = word
        return left

    def _operand(self, depth: int) -> str:
        kind, text = self._tokens.pop()
        match kind, text:
            case "text", _:
                return repr(text[1:-1])
            case "number", _:
                return repr(float(text)).removesuffix(".0").replace("inf", "1e999")
            case "name", _:
                return CONSTANTS.get(text) or f"`{text.strip('`')}`"
            case "call", "c":
                return f"[{self._arguments(depth)}]"
            case "call", _ if text in FUNCTIONS:
                return f"({FUNCTIONS[text]}({self._arguments(depth)}))"
            case "call", _:
                raise self._error(f"{text}() is not supported; allowed: c, {', '.join(FUNCTIONS)}")
            case "symbol", "!":
                return f"(not {self._single(self._expression(NOT, depth))})"
            case "symbol", "-" | "+":
                return f"({text}{self._expression(SIGN, depth)})"
            case "symbol", "(":
                inner = self._expression(0, depth)
                self._expect(")")
                return inner
        raise self._error(f"expected a value, not {text or 'the end'!r}")

    def _arguments(self, depth: int) -> str:
        items = [self._expression(0, depth)]
        while self._tokens[-1] == ("symbol", ","):
            self._tokens.pop()
            items.append(self._expression(0, depth))
        self._expect(")")
        # R's c() flattens what it is given.
        return ", ".join(item[1:-1] if item.startswith("[") else item for item in items)

    def _single(self, operand: str) -> str:
        """In R, a vector of one value is that value."""
        if not operand.startswith("["):
            return operand
        if "," in LITERAL.sub("", operand):
            raise self._error("several values stand where one is needed; use %in%")
        return operand[1:-1]

    def _range(self, first: str, last: str) -> str:
        if not (first.isdigit() and last.isdigit() and 0 <= int(last) - int(first) < MAX_RANGE):
            raise self._error(f"`:` takes two ascending whole numbers, less than {MAX_RANGE} apart")
        return str(list(range(int(first), int(last) + 1)))

    def _expect(self, symbol: str) -> None:
        if (found := self._tokens.pop()[1]) != symbol:
            raise self._error(f"expected {symbol or 'the end'!r}, not {found or 'the end'!r}")

    def _error(self, cause: str) -> InputError:
        return InputError(f"the expression {self._source!r:.200}: {cause}")
