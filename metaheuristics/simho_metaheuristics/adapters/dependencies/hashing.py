"""The short digests of which fingerprints are made."""

import hashlib
from pathlib import Path

DIGITS = 16


def bytes_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGITS]
