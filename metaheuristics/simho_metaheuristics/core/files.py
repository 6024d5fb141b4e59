"""Reading a user's text file."""

import gzip
import zlib
from pathlib import Path

from simho_metaheuristics.core.errors import InputError

MEGABYTE = 2**20


def read_text(path: Path, limit: int = 256 * MEGABYTE) -> str:
    """The UTF-8 text of a plain or `.gz` file of at most `limit` characters."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            text: str = file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(text) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MEGABYTE} MB")
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8")
    return text
