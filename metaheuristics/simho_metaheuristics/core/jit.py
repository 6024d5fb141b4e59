"""Compiling kernels, and random numbers inside them."""

import dataclasses
import inspect
import sys
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import numba
import numpy as np
from numba.extending import overload_method, register_jitable
from numpy.random import Generator
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
Stream = NDArray[np.uint64]

wide = cast(Callable[[Any], int], np.int64)
"""An array's element as a 64-bit integer, since a kernel is compiled anew for each width."""

_NO_ALLOCATION = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_modules_with_kernels: set[str] = set()
_method_names: set[str] = set()


def kernel(function: F) -> F:
    """Compile on first use, and keep the machine code on disk."""
    return _compile(function)


def hot(function: F) -> F:
    """A kernel that allocates nothing: inlined into its callers, with no reference counts."""
    return _compile(function, forceinline=True, _nrt=False)


def part(function: F) -> F:
    """A piece of a kernel that allocates nothing. Called from Python, it stays plain Python.

    It compiles faster than `hot` does, as it needs no entry point of its own.
    """
    _modules_with_kernels.add(function.__module__)
    return cast(F, register_jitable(**_NO_ALLOCATION)(function))


def inlined(function: F) -> F:
    """A `part` that is copied into each of its callers."""
    _modules_with_kernels.add(function.__module__)
    return cast(F, register_jitable(forceinline=True, **_NO_ALLOCATION)(function))


def with_methods(named_tuple: C) -> C:
    """Let kernels call the methods of a named tuple, which are compiled like `inlined`."""
    _modules_with_kernels.add(named_tuple.__module__)
    for name, method in vars(named_tuple).items():
        if inspect.isfunction(method) and name not in _method_names:
            _method_names.add(name)
            _register_method(name, method)
    return named_tuple


def as_record(instance: Any) -> Any:
    """A dataclass of numbers in a form whose fields kernels can read and set.

    Its `base` is an array that holds the same bytes.
    """
    records = np.zeros(1, _layout(instance.__class__))
    records[0] = dataclasses.astuple(instance)
    return records[0]


@cache
def _layout(kind: type) -> np.dtype[np.void]:
    """An optional number must have been given its value."""
    fields = dataclasses.fields(kind)
    return np.dtype([(f.name, (*get_args(f.type), f.type)[0]) for f in fields], align=True)


def _register_method(name: str, example: Callable[..., Any]) -> None:
    # Numba asks one resolver per name, so this one serves every class that has the method.
    @wraps(example)
    def resolve(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, name)

    options: dict[str, Any] = {
        "jit_options": {"forceinline": True, **_NO_ALLOCATION},
        "strict": False,
    }
    overload_method(numba.types.BaseTuple, name, **options)(resolve)


def _compile(function: F, **options: Any) -> F:
    # Leases are renewed from a thread, which a kernel holding the GIL would starve.
    options.update(nogil=True, error_model="numpy")
    _modules_with_kernels.add(function.__module__)
    # Numba names its cache files after the kernel, and notices edits to its own file only.
    function.__qualname__ += f"_{_digest_of_imports(function.__module__):08x}"
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(F, numba.njit(**options)(function))


@cache
def _digest_of_imports(module: str) -> int:
    """Of the source of all compiled code that a module imports, directly or not."""
    reached, pending = {module}, [module]
    while pending:
        for value in list(vars(sys.modules[pending.pop()]).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            if str(home).startswith("simho_metaheuristics.") and home not in reached:
                reached.add(home)
                pending.append(home)
    sources = (inspect.getfile(sys.modules[name]) for name in reached & _modules_with_kernels)
    return sum(zlib.crc32(Path(source).read_bytes()) for source in sources) % 2**32


def new_stream(rng: Generator) -> Stream:
    """The state of a SplitMix64 generator: one word, so it is trivial to checkpoint."""
    return rng.integers(2**64, size=1, dtype=np.uint64)


@hot
def uniform(stream: Stream) -> float:
    """The next number in [0, 1)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@hot
def below(stream: Stream, n: int) -> int:
    """The next whole number in [0, n)."""
    return int(uniform(stream) * n)
