"""Solutions and checkpoints as bytes: JSON and NumPy's array format, never a pickle."""

import io
import json
import zlib
from typing import Any

import numpy as np

ARRAY = "__array__"


def encode(value: Any, compress: bool = True) -> bytes:
    """Tuples come back as lists, and NumPy's scalars as Python's."""
    arrays = io.BytesIO()

    def set_aside(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise TypeError(f"only arrays and JSON values can be stored, not {type(item)}")
        position = arrays.tell()
        np.lib.format.write_array(arrays, item, allow_pickle=False)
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


def _plain(item: Any) -> Any:
    if isinstance(item, np.generic | np.ndarray):
        return item.tolist()
    raise TypeError(f"only JSON values can be stored, not {type(item)}")


to_json = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
