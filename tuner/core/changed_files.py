"""Telling apart studies that have the same settings, but read different data."""

from collections import defaultdict
from collections.abc import Sequence

from tuner.core.description import Description


def changed_files(studies: Sequence[Description], problems: Sequence[str]) -> list[dict[str, str]]:
    """For each study, the digests of the files that another of its problem saw with other content.
    A file that only some runs happened to open makes no difference."""
    digests = [study.file_digests for study in studies]
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for problem, files in zip(problems, digests, strict=True):
        for path, digest in files.items():
            seen[problem, path].add(digest)
    return [
        {path: digest for path, digest in files.items() if len(seen[problem, path]) > 1}
        for problem, files in zip(problems, digests, strict=True)
    ]
