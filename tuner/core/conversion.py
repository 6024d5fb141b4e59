"""A value as the user wrote it, converted to a declared type or refused by its key."""

import re
import typing
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from simho_metaheuristics.core.errors import SettingError

PLAIN = (str, int, float, bool, list, dict, type(None))
WORDS = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text"}


def scalar(value: Any) -> Any:
    """Python's own number or text, for one of another type such as NumPy's."""
    if isinstance(value, np.generic | np.ndarray) and not value.ndim:
        return value.item()
    return float(value) if isinstance(value, Decimal | Fraction) else value


def convert(value: Any, kind: Any, key: str) -> Any:
    value = scalar(value)
    if kind is Any or type(value) is kind:
        return value
    options = {a for a in typing.get_args(kind) if not isinstance(a, list)} - {type(None)} or {kind}
    if options <= {int, float, bool} and not callable(value):  # alone, or in a list
        listed = isinstance(value, list | tuple | np.ndarray)
        value = list(map(scalar, value)) if listed else value
    elif not isinstance(value, PLAIN):
        return value
    if (
        options <= {str, Path}
        and isinstance(value, int | float)
        and typing.get_origin(kind) is not list
    ):
        value = str(value)
    try:
        return msgspec.convert(value, kind, strict=False, dec_hook=_decode)
    except TypeError:  # an annotation that is no plain data
        return value
    except msgspec.ValidationError as error:
        raise SettingError(key, value, _expectation(kind, error)) from None


def _decode(kind: type, value: Any) -> Any:
    return Path(value).expanduser() if kind is Path else value


def _expectation(kind: Any, error: Exception) -> str:
    parts = (kind, *typing.get_args(kind))
    literals = [typing.get_args(p) for p in parts if typing.get_origin(p) is typing.Literal]
    if literals:
        return "one of " + ", ".join(map(str, literals[0]))
    expected = re.match(r"Expected `(\w+)", str(error))
    return WORDS.get(expected[1], f"a value of the type {expected[1]}") if expected else str(error)
