"""The content of any value, be it data, a function or an object of a library."""

import hashlib
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from simho_metaheuristics.adapters.dependencies.bytecode import Chain, Usage, nested, written_to
from simho_metaheuristics.adapters.dependencies.foreign import parts_of
from simho_metaheuristics.adapters.dependencies.hashing import DIGITS, bytes_digest
from simho_metaheuristics.adapters.dependencies.imports import file_of, is_installed, module_files

PLAIN = (str, bytes, int, float, complex, range, PurePath, np.generic, type(None))


@dataclass
class Content:
    home: Path
    """The folder of the function's file. Paths below it count from there."""
    digest: str = ""
    layout: str = ""
    """A digest of how the parts are arranged."""
    has_code: bool = False
    modules: set[Path] = field(default_factory=set)
    sources: set[Path] = field(default_factory=set)
    """The modules whose text is in the digest."""
    written: set[str] = field(default_factory=set)
    """Texts that the code names in order to write to them."""
    texts: set[str] = field(default_factory=set)
    """Those in the code or in its variables, which may name files."""
    opaque: list[str] = field(default_factory=list)


def content_of(value: object, only_code: bool = False) -> Content:
    return Walk(value).content(only_code)


class Walk:
    """Depth first, without recursion, as a linked structure may be of any depth."""

    def __init__(self, root: object) -> None:
        self._root = root
        while isinstance(root, partial):
            root = root.func
        file = file_of(sys.modules.get(getattr(root, "__module__", None) or ""))
        if file is None or is_installed(file):
            file = file_of(sys.modules["__main__"])
        self._found = Content(file.parent if file and not is_installed(file) else Path.cwd())
        self._home = re.compile(re.escape(str(self._found.home)) + "(?=[/'\"])")
        self._digest, self._layout = hashlib.sha256(), hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self._own: dict[str | None, bool] = {}

    def content(self, only_code: bool) -> Content:
        waiting = [self._root]
        while waiting:
            value = waiting.pop()
            if not only_code or callable(value) or isinstance(value, CodeType):
                waiting += reversed(self._visit(value))
        self._found.digest = self._digest.hexdigest()[:DIGITS]
        self._found.layout = self._layout.hexdigest()[:DIGITS]
        return self._found

    def _visit(self, value: Any) -> list[Any]:
        """Returns the parts that are still to be visited."""
        if isinstance(value, bytes):
            self._add(value)
        elif isinstance(value, str | PurePath):
            self._add(self._home.sub("{home}", repr(value)).encode())
        elif isinstance(value, PLAIN):
            self._add(repr(value).encode())
        elif isinstance(value, np.ndarray) and not (value.dtype.hasobject or value.dtype.names):
            self._add(repr(value.shape).encode())
            self._add(value.tobytes(), value.dtype.str)
        elif isinstance(value, set | frozenset):
            items = (repr(v) if isinstance(v, PLAIN) else content_of(v).digest for v in value)
            self._add(repr(sorted(items)).encode())
        elif id(value) in self._seen:
            self._arrange(f"as {self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value  # kept, or its address could be reused
            members = self._members(value)
            self._arrange(f"of {len(members)}")
            return members
        return []

    def _add(self, data: bytes, kind: str = "") -> None:
        self._digest.update(data)
        self._arrange(f"{kind} {len(data)}")

    def _arrange(self, text: str) -> None:
        self._layout.update(f"{text},".encode())

    def _members(self, value: Any) -> list[Any]:
        match value:
            case list() | tuple():
                return list(value)
            case dict():
                return [*value, *value.values()]
            case partial():
                keywords = value.keywords
                return self._naming([value.func, *value.args, *keywords, *keywords.values()])
            case MethodType():
                return [value.__func__, value.__self__]
            case CodeType():
                return [value.co_code, *value.co_names, *self._naming(value.co_consts)]
            case FunctionType():
                return self._function(value)
            case ModuleType():
                self._is_own(value.__name__)
                return [value.__name__]
            case type():
                return [value.__name__, *self._class(value)]
        classes = type(value).__mro__[:-1]
        if classes and all(
            self._is_own(c.__module__) and "__slots__" not in vars(c) for c in classes
        ):
            return self._object(value)
        if isinstance(value, io.IOBase) and "r" in str(getattr(value, "mode", "")):
            self._naming([getattr(value, "name", None)])  # an open file counts as that file
        try:
            return [type(value).__name__, *parts_of(value), *self._class(type(value))]
        except Exception:  # a library may raise anything when its objects are taken apart
            self._found.opaque.append(f"{type(value).__module__}.{type(value).__qualname__}")
            return [type(value).__name__]

    def _function(self, function: FunctionType) -> list[Any]:
        code, variables = function.__code__, {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not assigned yet
                variables[name] = cell.cell_contents
        scope = function.__globals__
        if not self._is_own(module := scope.get("__name__")):
            # A library's is known by its name, unless it was made round the user's code or data.
            is_public = scope.get(function.__name__) is function or not self._is_made(function)
            return [function.__qualname__, *([] if is_public else variables.values())]
        usage, self._found.has_code = Usage(code), True
        variables |= {n: scope[n] for inner in nested(code) for n in inner.co_names if n in scope}
        for name in usage.imports:
            self._found.modules.update(module_files(name, [self._found.home]))
        file = None if module == "__main__" else file_of(sys.modules.get(module or ""))
        self._found.sources |= {file} if file else set()
        written = (each for word in written_to(code) for each in (word, variables.get(word)))
        self._found.written |= {str(each) for each in written if isinstance(each, str | PurePath)}
        source = file and bytes_digest(file)
        read = (part for n, v in variables.items() for part in self._read(n, v, usage))
        self._naming(function.__defaults__ or ())
        return [source, code, function.__defaults__, function.__kwdefaults__, *self._naming(read)]

    def _is_made(self, function: FunctionType) -> bool:
        return not self._is_library(function.__module__) or "<locals>" in function.__qualname__

    def _read(self, name: str, value: object, usage: Usage) -> Iterator[object]:
        """Of `args`, only `args.shift`: another budget among the arguments is no other question."""
        reached: dict[Chain, object] = {}
        for chain in usage.chains.get(name) or [(name,)]:
            length, part = 1, value
            while length < len(chain) and chain[length] in (fields := self._fields(part)):
                length, part = length + 1, fields[chain[length]]
            reached[chain[:length]] = part
        for chain, part in reached.items():
            if not (use := usage.uses[chain]).is_state(part):
                yield use.input_of(part)

    def _fields(self, value: object) -> Mapping[str, object]:
        if isinstance(value, ModuleType):
            return vars(value) if self._is_own(value.__name__) else {}
        if isinstance(value, Mapping) and hasattr(type(value), "__getattr__"):
            return value  # such as Hydra's configuration
        return {} if isinstance(value, type) else getattr(value, "__dict__", {})

    def _object(self, value: object) -> list[Any]:
        fields, state = dict(vars(value)), set()
        call = getattr(type(value), "__call__", None)  # noqa: B004
        if isinstance(call, FunctionType):
            for (owner, *names), use in Usage(call.__code__).uses.items():
                if (owner,) == call.__code__.co_varnames[:1] and len(names) == 1:
                    name = names[0]
                    state |= {name} if use.is_state(fields.get(name)) else set()
                    fields |= {name: use.input_of(fields[name])} if name in fields else {}
        read = {name: item for name, item in fields.items() if name not in state}
        self._arrange(" ".join(read))
        return [*self._class(type(value), {*fields, *state}), *self._naming(read.values())]

    def _class(self, kind: type, shadowed: Iterable[str] = ()) -> list[Any]:
        """The methods and constants that the user wrote."""
        members: list[object] = []
        for base in kind.__mro__:
            for name, item in vars(base).items() if self._is_own(base.__module__) else ():
                match item:
                    case FunctionType():
                        members.append(item)
                    case staticmethod() | classmethod():
                        members.append(item.__func__)
                    case property():
                        members.append(item.fget)
                    case cached_property():
                        members.append(item.func)
                    case _ if not (name.startswith(("__", "_abc_")) or name in shadowed):
                        members += [] if hasattr(item, "__set__") else self._naming([item])
        return members

    def _naming(self, values: Iterable[Any]) -> list[Any]:
        values = list(values)
        for value in values:
            texts = value if isinstance(value, tuple) and len(value) < 100 else [value]
            self._found.texts |= {str(text) for text in texts if isinstance(text, str | PurePath)}
        return values

    def _is_own(self, module: str | None) -> bool:
        """And if so, its file is part of the question."""
        if module not in self._own:
            self._own[module] = not self._is_library(module)
            if self._own[module] and module != "__main__":
                file = file_of(sys.modules.get(module or ""))
                self._found.modules |= {file} if file else set()
        return self._own[module]

    @staticmethod
    def _is_library(module: str | None) -> bool:
        if module == "__main__" or module is None:
            return False
        file = file_of(sys.modules.get(module))
        return is_installed(file) if file else module.partition(".")[0] in sys.stdlib_module_names
