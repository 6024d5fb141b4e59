"""Digests that change when a user's function would give other answers."""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from simho_metaheuristics.core.errors import InputError

MAX_DEPTH = 12
PLAIN = (str, bytes, int, float, complex, range, Path, np.generic, type(None))
CHANGES = {"append", "appendleft", "add", "extend", "insert", "update", "pop", "setdefault"}


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return "content " + hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def source_digest(module: ModuleType | None) -> str | None:
    path = Path(getattr(module, "__file__", None) or "")
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else None


def callable_digest(function: Any) -> str:
    """Of its code, the functions of its module that it calls, and the data that they read.

    The text of the main script is left out, since the budget is written there too.
    """
    digest = hashlib.sha256()
    for part in _parts(function, getattr(function, "__module__", None), {}, 0):
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()[:16]


def _parts(value: Any, home: str | None, seen: dict[int, Any], depth: int) -> Iterator[Any]:
    if isinstance(value, PLAIN):
        yield value
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield from (value.shape, value.tobytes())
    elif isinstance(value, set | frozenset):
        yield sorted(repr(item) for item in value if isinstance(item, PLAIN))
    elif depth < MAX_DEPTH and id(value) not in seen:
        seen[id(value)] = value  # kept, or its address could be used again
        for member in _members(value, home):
            yield from _parts(member, home, seen, depth + 1)


def _members(value: Any, home: str | None) -> list[Any]:
    match value:
        case list() | tuple():
            return list(value)
        case dict():
            return [*value, *value.values()]
        case partial():
            return [value.func, *value.args, *value.keywords, *value.keywords.values()]
        case MethodType():
            return [value.__func__, value.__self__]
        case CodeType():
            return [value.co_code, *value.co_names, *value.co_consts]
        case FunctionType():
            return _function_members(value, home)
        case ModuleType() | type():
            return [value.__name__]
    if hasattr(type(value), "to_numpy"):
        table = value.to_numpy()
        return table.ravel().tolist() if table.dtype == object else [table]
    classes = type(value).__mro__
    methods = [m for c in classes for m in vars(c).values() if isinstance(m, FunctionType)]
    if type(value).__module__ not in (home, "__main__"):
        return [type(value).__name__, getattr(value, "__wrapped__", getattr(value, "__name__", 0))]
    state = {name for m in methods if m.__name__ != "__init__" for name in _state(m.__code__)}
    fields = getattr(value, "__dict__", {})
    return [*methods, *(item for name, item in fields.items() if name not in state)]


def _function_members(function: FunctionType, home: str | None) -> list[Any]:
    code, module = function.__code__, function.__module__
    file = None if module == "__main__" else source_digest(sys.modules.get(module))
    known = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            known[name] = cell.cell_contents
    if module in (home, "__main__"):
        scope = function.__globals__
        known |= {n: scope[n] for inner in _nested(code) for n in inner.co_names if n in scope}
    state = _state(code)
    read = [item for name, item in known.items() if name not in state]
    return [file, code, function.__defaults__, function.__kwdefaults__, *read]


def _state(code: CodeType) -> set[str]:
    """The names of what the code changes, such as a count of its calls: that is no input."""
    names = set()
    for inner in _nested(code):
        lines = groupby(dis.get_instructions(inner), lambda s: s.positions and s.positions.lineno)
        for _, line in lines:
            steps = list(line)
            for index, step in enumerate(steps):
                if step.opname in ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"):
                    names.add(step.argval)
                elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in CHANGES:
                    names.add(steps[index - 1].argval)
                elif step.opname == "STORE_SUBSCR":
                    in_place = steps[index - 1].opname == "SWAP"
                    owners = steps[:2] if in_place else steps[max(index - 2, 0) : index - 1]
                    names |= {owner.argval for owner in owners if isinstance(owner.argval, str)}
    return names


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
