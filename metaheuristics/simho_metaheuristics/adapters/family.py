"""All the processes that a program has started, and ending them.

As a script it is the guardian, which ends programs whose starter has died, however it did.
It then runs outside the package, so this file imports nothing from there.
"""

import os
import signal
import subprocess
import sys
import uuid
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import psutil

MAX_SWEEPS = 20

_pipes: list[int] = []


class Mark(NamedTuple):
    """A variable of the environment, which even a daemon inherits."""

    name: str
    value: str | None
    """None stands for any."""

    def is_on(self, process: psutil.Process) -> bool:
        found = process.environ().get(self.name)
        return found is not None and self.value in (None, found)


def members(sessions: Collection[int], mark: Mark | None = None) -> set[psutil.Process]:
    """The processes of these sessions, those with the mark, and the descendants of both."""
    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):  # it has ended, or is somebody else's
            if os.getsid(pid) in sessions or (mark and mark.is_on(psutil.Process(pid))):
                found.add(psutil.Process(pid))
    for member in list(found):
        with suppress(psutil.Error):
            if member.ppid() not in {each.pid for each in found}:
                found.update(member.children(recursive=True))
    return found


def end(sessions: Collection[int], mark: Mark | None = None) -> None:
    """Again and again, as a process may fork between being found and being killed."""
    killed: set[psutil.Process] = set()
    for _ in range(MAX_SWEEPS):
        if not (living := members(sessions, mark) - killed):
            return
        for leader in sessions:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(leader, signal.SIGKILL)
        for member in living:
            with suppress(psutil.Error):
                member.kill()
        killed |= living


class Guardian:
    """A process that listens on a pipe, which the system closes when this process ends."""

    def __init__(self) -> None:
        self.name = f"SIMHO_RUN_{uuid.uuid4().hex}"
        """Of the mark on all that this process starts."""
        theirs, self._pipe = os.pipe()
        _pipes.append(self._pipe)
        # The shell leaves it as nobody's child, so nobody waits for it or ends it with us.
        script = [sys.executable, "-P", __file__, self.name]
        with os.fdopen(theirs, "rb") as news:
            subprocess.run(
                ["/bin/sh", "-c", 'exec 3<&0; "$@" <&3 &', "sh", *script],
                stdin=news,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                check=True,
            )

    def tell(self, session: int, running: bool) -> None:
        try:
            os.write(self._pipe, b"%d\n" % (session if running else -session))
        except BrokenPipeError:  # somebody killed it, so the next run gets a new one
            guardian.cache_clear()


@cache
def guardian() -> Guardian:
    return Guardian()


def _disown() -> None:
    """A forked child would keep its parent's pipe open, and needs a guardian of its own."""
    guardian.cache_clear()
    while _pipes:
        os.close(_pipes.pop())


os.register_at_fork(after_in_child=_disown)


def _guard(name: str, news: Iterable[str]) -> None:
    sessions: set[int] = set()
    for session in map(int, news):
        if session > 0:
            sessions.add(session)
        else:
            sessions.discard(-session)
    end(sessions, Mark(name, None))


if __name__ == "__main__":
    _guard(sys.argv[1], sys.stdin)
