"""A command line with placeholders. It is split into words first, so values never add words."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from simho_metaheuristics.core.errors import SettingError, require, unknown

PLACEHOLDER = re.compile(r"\{\{|\}\}|(?<!\$)\{([\w.:@/-]+)\}")
FLAG = re.compile(r"(?!--?$|-[\d.]+$)-[^={]*")
SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&"}


class Template:
    """`{name}` stands for a value, and `{{` and `}}` for braces.

    A word that is only a placeholder becomes several if its value is a list. A word with an
    inactive (None) value is left out, together with a flag such as `--name` just before it.
    """

    def __init__(self, command: str | Sequence[Any]) -> None:
        wanted = "a command line, or a list of its words"
        require(isinstance(command, str | list | tuple), "command", command, wanted)
        try:
            words = shlex.split(command) if isinstance(command, str) else command
        except ValueError as error:
            raise SettingError("command", command, f"{wanted} ({error})") from None
        quoted = not any(isinstance(word, Mapping) for word in words)
        require(quoted, "command", command, 'its placeholders in quotes, such as "{seed}"')
        self.words = [as_word(word) for word in words]
        require(self.words, "command", command, wanted)
        if isinstance(command, str):
            plain = SHELL_WORDS.isdisjoint(re.sub(r"'[^']*'|\"[^\"]*\"", "_", command).split())
            wanted = "no pipes or redirections, as no shell runs; put them in a script"
            require(plain, "command", command, wanted)
        self.names = {name for word in self.words for name in PLACEHOLDER.findall(word) if name}

    def check(self, known: Collection[str]) -> None:
        for name in sorted(self.names.difference(known)):
            raise unknown("placeholder in the command", name, known)

    def fill(self, values: Mapping[str, Any]) -> list[str]:
        def replace(match: re.Match[str]) -> str:
            return as_word(values[match[1]]) if match[1] else match[0][0]

        arguments: list[str] = []
        for before, word in zip(["", *self.words], self.words, strict=False):
            whole = PLACEHOLDER.fullmatch(word)
            if any(name and values.get(name) is None for name in PLACEHOLDER.findall(word)):
                if whole and FLAG.fullmatch(before):
                    arguments.pop()
            elif whole and whole[1] and isinstance(values[whole[1]], list | tuple | np.ndarray):
                arguments.extend(map(as_word, values[whole[1]]))
            else:
                arguments.append(PLACEHOLDER.sub(replace, word))
        return arguments


def passed(params: Mapping[str, object]) -> dict[str, object]:
    """Active parameters for `fill`, to which the choice None would look inactive."""
    return {name: as_word(None) if value is None else value for name, value in params.items()}


def as_word(value: Any) -> str:
    """Numbers exactly and with no exponent, booleans in lower case, lists with commas."""
    if value is None:
        return "null"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(as_word, value))
    return str(value)
