"""Solutions and checkpoints as bytes: JSON and NumPy's array format, never a pickle."""

import io
import json
import zlib
from functools import lru_cache
from typing import Any

import numpy as np

ARRAY = "__array__"


def encode(value: Any, compress: bool = True) -> bytes:
    """Tuples come back as lists, and NumPy's scalars as Python's."""
    arrays = io.BytesIO()

    def set_aside(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray) or item.dtype.hasobject:
            raise TypeError(f"only plain arrays and JSON values can be stored, not {item!r:.100}")
        position = arrays.tell()
        arrays.write(_header(item.dtype, item.shape))
        arrays.write(item.tobytes())
        return {ARRAY: position}

    text = json.dumps(value, default=set_aside)
    return zlib.compress(text.encode() + b"\n" + arrays.getvalue(), level=int(compress))


def decode(blob: bytes) -> Any:
    text, _, rest = zlib.decompress(blob).partition(b"\n")
    arrays = io.BytesIO(rest)

    def put_back(item: dict[str, Any]) -> Any:
        if ARRAY not in item:
            return item
        arrays.seek(item[ARRAY])
        return np.lib.format.read_array(arrays, allow_pickle=False)

    return json.loads(text, object_hook=put_back)


@lru_cache(maxsize=256)
def _header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    """NumPy takes ten times as long to write one as to write a small array's numbers."""
    fields = {"descr": np.lib.format.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), fields)
    return header.getvalue()


def _plain(item: Any) -> Any:
    if isinstance(item, np.generic | np.ndarray):
        return item.tolist()
    raise TypeError(f"only JSON values can be stored, not {type(item)}")


to_json = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
