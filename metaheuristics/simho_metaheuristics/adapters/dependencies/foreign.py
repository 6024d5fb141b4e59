"""Taking apart the objects of libraries, to compare them by their content."""

import io
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np

MACHINERY = (
    *("_csv", "_queue", "_random", "_thread", "asyncio", "concurrent", "contextvars", "itertools"),
    *("logging", "multiprocessing", "numpy.random", "os", "queue", "random", "rich", "tempfile"),
    *("threading", "torch._C", "tqdm"),
)
"""The objects of these modules are locks, logs, counters and noise. They hold no input."""


def parts_of(value: Any) -> list[object]:
    """As pickle would find them. Like pickle, it raises if there are none to be had."""
    if (parts := _stable_parts(value, f"{type(value).__module__}.")) is not None:
        return parts
    match value:
        case np.ndarray():  # the bytes of a record hold padding, and those of objects addresses
            names = value.dtype.names
            return [value[name] for name in names] if names else [value.tolist()]
        case io.IOBase() if not isinstance(value, io.StringIO | io.BytesIO):
            return []
        case weakref.ref():
            return [value()]
        case Mapping():
            return [*value, *value.values()]
    reduced = value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [*reduced[1:3], *(list(items or ()) for items in reduced[3:5])]


def _stable_parts(value: Any, module: str) -> list[object] | None:
    """Of the kinds whose pickles hold addresses, caches or leftovers."""
    if module.startswith(tuple(f"{name}." for name in MACHINERY)):
        return []
    if "__wrapped__" in getattr(value, "__dict__", {}):
        return [value.__wrapped__]
    if module.startswith("pandas.") and hasattr(value, "to_numpy"):
        table = value.to_numpy()
        cells = table.ravel().tolist() if table.dtype == object else [table]
        return [*cells, *getattr(value, "axes", ())]
    if module.startswith("scipy.sparse.") and hasattr(value, "tocsr"):
        matrix = value.tocsr(copy=True)
        matrix.sum_duplicates()
        return [matrix.shape, matrix.data, matrix.indices.astype(int), matrix.indptr.astype(int)]
    if module.startswith("scipy.spatial.") and hasattr(value, "leafsize"):
        return [value.data, value.boxsize]
    if module.startswith("torch.") and hasattr(value, "numpy"):
        return [value.numpy(force=True)]
    return None
