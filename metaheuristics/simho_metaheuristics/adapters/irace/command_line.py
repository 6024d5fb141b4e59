"""The words with which irace calls a target runner. It hands them to a shell, and we do not."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simho_metaheuristics.adapters.irace.parameters import split_words
from simho_metaheuristics.core.errors import require, unknown
from simho_metaheuristics.core.space import Params

USUAL = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
ACLIB = "--instance {instance} --seed {seed} --config {targetRunnerArgs}"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
QUOTED = re.compile(r"""(?<!\\)('[^']*'|"(?:[^"\\]|\\.)*")""")


class Call(NamedTuple):
    configuration: int
    instance_id: str
    seed: int
    instance: Sequence[str]
    bound: float | None
    params: Params


@dataclass(frozen=True)
class CommandLine:
    runner: str
    launcher: Sequence[str]
    prefixes: Mapping[str, str]
    """Each parameter's switch."""
    layout: str = USUAL
    aclib: bool = False
    """Its layout is fixed."""

    def check(self, capping: bool) -> None:
        if self.aclib:
            return
        key, layout, names = "targetCmdline", self.layout, PLACEHOLDER.findall(self.layout)
        parts = QUOTED.split(layout)
        closed = not re.search(r"""(?<!\\)['"]|\\$""", "".join(parts[::2]))
        require(closed, key, layout, "one whose quotes are closed")
        expanded = "".join(part for part in parts[1::2] if part.startswith('"'))
        shell = re.search(r"[|&;<>$`]", "".join(parts[::2])) or re.search(r"[$`]", expanded)
        wanted = "no pipes, redirections or variables, as no shell runs; put them in the runner"
        require(not shell, key, layout, wanted)
        known = [*PLACEHOLDER.findall(USUAL), "targetRunner"]
        for name in sorted(set(names).difference(known)):
            raise unknown(f"placeholder in {key}", name, known)
        for name in ("seed", "instance", "targetRunnerArgs", *["bound"] * capping):
            require(name in names, key, layout, f"one with {{{name}}} in it")

    def switches(self, params: Params) -> list[str]:
        active = [
            (prefix, params[name]) for name, prefix in self.prefixes.items() if name in params
        ]
        if self.aclib:
            texts = [f"-{prefix} {_shortest(value)}" for prefix, value in active]
        else:
            texts = [prefix + _text(value) for prefix, value in active]
        try:
            return shlex.split(" ".join(texts))  # a quote may span several parameters
        except ValueError:
            return [word for text in texts for word in split_words(text)]

    def words(self, call: Call) -> list[str]:
        values: Mapping[str, Sequence[str]] = {
            "targetRunner": [self.runner],
            "configurationID": [str(call.configuration)],
            "instanceID": [call.instance_id],
            "seed": [str(call.seed)],
            "instance": call.instance,
            "bound": [] if call.bound is None else [_text(call.bound)],
            "targetRunnerArgs": self.switches(call.params),
        }
        layout = self.layout
        if self.aclib:
            layout = ACLIB if call.bound is None else f"--cutoff {{bound}} {ACLIB}"
        placed = self.launcher and "{targetRunner}" in layout
        return [*self.launcher, *([] if placed else [self.runner]), *_filled(layout, values)]


def _filled(layout: str, values: Mapping[str, Sequence[str]]) -> list[str]:
    """Within quotes, a placeholder's words stay together."""
    parts = QUOTED.split(layout)
    parts[::2] = [PLACEHOLDER.sub(lambda m: shlex.join(values[m[1]]), part) for part in parts[::2]]
    parts[1::2] = [
        shlex.quote(PLACEHOLDER.sub(lambda m: " ".join(values[m[1]]), shlex.split(part)[0]))
        for part in parts[1::2]
    ]
    return shlex.split("".join(parts))


def _text(value: object) -> str:
    if isinstance(value, float):  # adding 0 turns -0 into 0
        return np.format_float_positional(value + 0, precision=15, fractional=False, trim="-")
    return str(value)


def _shortest(value: object) -> str:
    """In AClib mode, a real number has an exponent if that is shorter."""
    if not isinstance(value, float):
        return str(value)
    return min(_text(value), re.sub(r"\.?0*e", "e", f"{value:.14e}"), key=len)
