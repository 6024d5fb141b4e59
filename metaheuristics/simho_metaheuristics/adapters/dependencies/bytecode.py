"""How a function uses the variables round it: which parts it reads, and which it only keeps."""

import dis
import io
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from types import CodeType
from typing import TypeAlias

import numpy as np

LOADS = ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME", "LOAD_FAST")
ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
GROWS = ("append", "appendleft", "add", "extend", "insert", "update", "setdefault", "write")
WRITING = re.compile(r"\bopen\b.* [awx][bt+]*( |$)|\b(write_text|write_bytes|O_WRONLY)\b")
CONTAINERS = (list, dict, set, deque, np.ndarray, io.IOBase)

Chain: TypeAlias = tuple[str, ...]
"""A variable and the attributes that follow it: `args.model.size`."""


@dataclass
class Use:
    """Of a variable or an attribute."""

    read: bool = False
    """As a whole, or under a constant key."""
    rebound: bool = False
    grown: bool = False
    written_keys: set[object] = field(default_factory=set)

    def is_state(self, value: object) -> bool:
        """Such as a count of calls, a log or a cache: that is no input."""
        return self.rebound or (self.grown and not self.read and isinstance(value, CONTAINERS))

    def input_of(self, value: object) -> object:
        """Without the items that the code itself sets, such as `counts["calls"]`."""
        if self.written_keys and isinstance(value, dict):
            return {key: item for key, item in value.items() if key not in self.written_keys}
        if self.written_keys and isinstance(value, list):
            return [item for index, item in enumerate(value) if index not in self.written_keys]
        return value


class Usage:
    def __init__(self, code: CodeType) -> None:
        self.uses: defaultdict[Chain, Use] = defaultdict(Use)
        self.chains: defaultdict[str, list[Chain]] = defaultdict(list)
        """By their variable."""
        self.imports: list[str] = []
        for inner in nested(code):
            steps = [s for s in dis.get_instructions(inner) if s.opname != "EXTENDED_ARG"]
            for index, step in enumerate(steps):
                if step.opname in ("STORE_GLOBAL", "STORE_DEREF"):
                    self.uses[step.argval,].rebound = True
                elif step.opname in LOADS:
                    self._follow(steps, index)
                elif step.opname == "IMPORT_NAME":
                    members = steps[index - 1].argval or ("",)
                    self.imports += [f"{step.argval}.{name}".strip(".") for name in members]

    def _follow(self, steps: Sequence[dis.Instruction], start: int) -> None:
        end = start + 1
        while steps[end].opname in ATTRIBUTES:
            end += 1
        chain = tuple(step.argval for step in steps[start:end])
        in_place = steps[end].opname == "COPY" and steps[end + 1].opname in ATTRIBUTES
        if in_place or steps[end].opname == "STORE_ATTR":
            chain += (steps[end + in_place].argval,)
            self.uses[chain].rebound = True
        self.chains[chain[0]].append(chain)
        constant_follows = steps[end].opname == "LOAD_CONST"
        if len(chain) > 1 and chain[-1] in GROWS:
            self.uses[chain[:-1]].grown = True
        elif len(chain) > 1 and (chain[-1] != "get" or constant_follows):
            self.uses[chain[:-1]].read = True
        use, subscript = self.uses[chain], _subscript(steps, end)
        if subscript is None:
            use.read |= steps[end].opname != "CONTAINS_OP" and steps[start - 1].argval != "len"
        elif subscript == end + 1 and constant_follows:
            use.read = True
            if steps[subscript].opname != "BINARY_SUBSCR":
                use.written_keys.add(steps[end].argval)
        else:
            use.grown |= steps[subscript].opname != "BINARY_SUBSCR"


def written_to(code: CodeType) -> Iterator[str]:
    """The texts and variables of lines such as `open("log", "a")`."""
    for inner in nested(code):
        lines = groupby(dis.get_instructions(inner), lambda s: s.positions and s.positions.lineno)
        for _, line in lines:
            words = [step.argval for step in line if isinstance(step.argval, str)]
            yield from words if WRITING.search(" ".join(words)) else ()


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _subscript(steps: Sequence[dis.Instruction], start: int) -> int | None:
    """The step that takes an item of what lies on top of the stack, if that is its fate."""
    above = 0
    for index in range(start, len(steps) - 1):
        step = steps[index]
        in_place = step.opname == "COPY" == steps[index + 1].opname  # `a[k] += 1` copies both
        if above == 1 and (in_place or step.opname in ("BINARY_SUBSCR", "STORE_SUBSCR")):
            return index
        above += dis.stack_effect(step.opcode, step.arg, jump=False)
        if above < 1:
            break
    return None
