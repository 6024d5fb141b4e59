"""Running a program without a shell, under hard limits that bind all of its processes."""

import itertools
import os
import selectors
import shlex
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import psutil

from simho_metaheuristics.adapters import family
from simho_metaheuristics.adapters.terminal import plain

KEPT_BYTES = 2**20
"""Of each stream, this much of the start and this much of the end are kept."""
GAP = "\n[...]\n"
SHOWN_CHARACTERS = 1500
LONGEST_PAUSE = 0.05

Breach = Literal["timeout", "memory"]

_runs = itertools.count()


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    """Wall time."""
    cpu_seconds: float | None = None
    megabytes: float | None = None
    """Resident memory. Like CPU time, it is summed over all of the program's processes."""


@dataclass(frozen=True)
class Completed:
    arguments: tuple[str, ...]
    breach: Breach | None
    code: int
    """The exit code, or minus the number of the signal that ended the program."""
    stdout: str
    stderr: str
    cpu_seconds: float
    seconds: float

    def transcript(self) -> str:
        """The command as it can be pasted into a shell, and the end of its output."""
        lines = [f"command: {shlex.join(self.arguments)}"]
        for name, text in (("stdout", self.stdout), ("stderr", self.stderr)):
            if text.strip():
                lines.append(f"{name}: {plain(text).strip()[-SHOWN_CHARACTERS:]}")
        return "\n".join(lines if len(lines) > 1 else [*lines, "(no output)"])


class Capture:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def add(self, chunk: bytes) -> None:
        self._bytes += chunk
        if len(self._bytes) > 3 * KEPT_BYTES:
            # Between lines, since a part of a number is another number.
            head = self._bytes.find(b"\n", KEPT_BYTES, KEPT_BYTES + 1000)
            tail = self._bytes.find(b"\n", -KEPT_BYTES - 1000, -KEPT_BYTES) + 1
            self._bytes[max(head, KEPT_BYTES) : tail or -KEPT_BYTES] = GAP.encode()

    def text(self) -> str:
        return self._bytes.decode(errors="replace").replace("\0", "\ufffd")


def execute(arguments: Sequence[str], limits: Limits, directory: str | None = None) -> Completed:
    """Run a program to its end. It outlives neither this call nor this process."""
    stdout, stderr = Capture(), Capture()
    with selectors.DefaultSelector() as pipes, ExitStack() as streams:
        with _started(arguments, directory) as process:
            started = time.monotonic()
            for stream, capture in ((process.stdout, stdout), (process.stderr, stderr)):
                assert stream
                pipes.register(streams.enter_context(stream), selectors.EVENT_READ, capture)
            breach, cpu_seconds = _supervise(process, pipes, limits, started)
        seconds = time.monotonic() - started
        # Bounded, as a daemon that the program left behind may hold a pipe and go on writing.
        for _ in range(64):
            if not _read(pipes, 0):
                break
    output = stdout.text(), stderr.text()
    return Completed(tuple(arguments), breach, process.returncode, *output, cpu_seconds, seconds)


def _supervise(
    process: subprocess.Popen[bytes], pipes: selectors.BaseSelector, limits: Limits, started: float
) -> tuple[Breach | None, float]:
    """Read until the program exits or breaks a limit. Gives the breach and the CPU time."""
    pause, inspected = 1e-4, started
    while True:
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if pid:
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu_seconds = usage.ru_utime + usage.ru_stime
            return _breach(limits, 0, cpu_seconds, 0), cpu_seconds
        # A closed pipe usually announces the exit, so look again soon.
        pause = 1e-4 if _read(pipes, pause) else min(2 * pause, LONGEST_PAUSE)
        now = time.monotonic()
        late = limits.seconds is not None and now - started > limits.seconds
        if late or ((limits.cpu_seconds or limits.megabytes) and now - inspected > LONGEST_PAUSE):
            inspected = now
            cpu_seconds, megabytes = _usage(process.pid)
            if breach := _breach(limits, now - started, cpu_seconds, megabytes):
                return breach, cpu_seconds


def _breach(limits: Limits, seconds: float, cpu_seconds: float, megabytes: float) -> Breach | None:
    if limits.megabytes and megabytes > limits.megabytes:
        return "memory"
    times = (seconds, limits.seconds), (cpu_seconds, limits.cpu_seconds)
    return "timeout" if any(limit and used > limit for used, limit in times) else None


def _read(pipes: selectors.BaseSelector, patience: float) -> bool:
    ready = pipes.select(patience)
    for pipe, _ in ready:
        if chunk := os.read(pipe.fd, 2**16):
            pipe.data.add(chunk)
        else:
            pipes.unregister(pipe.fileobj)
    return bool(ready)


def _usage(leader: int) -> tuple[float, float]:
    cpu_seconds = megabytes = 0.0
    for member in family.members([leader]):
        with suppress(psutil.Error):  # it has just ended
            cpu_seconds += sum(member.cpu_times()[:4])
            megabytes += member.memory_info().rss / 2**20
    return cpu_seconds, megabytes


@contextmanager
def _started(arguments: Sequence[str], directory: str | None) -> Iterator[subprocess.Popen[bytes]]:
    guardian, run = family.guardian(), str(next(_runs))
    mark, process = family.Mark(guardian.name, run), None
    try:
        process = subprocess.Popen(
            arguments,
            cwd=directory,
            env={**os.environ, mark.name: run},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        guardian.tell(process.pid, running=True)
        yield process
    finally:
        # A run that ended by itself may leave a daemon for the next. The guardian ends those.
        finished = process is not None and process.returncode is not None
        family.end([process.pid] if process else [], None if finished else mark)
        if process:
            process.wait()
            guardian.tell(process.pid, running=False)
