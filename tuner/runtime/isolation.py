"""Calling a user's function in a process of its own, so that a crash or a hang costs one call."""

import gc
import io
import math
import os
import pickle
import random
import select
import signal
import struct
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.util import Finalize
from typing import Generic, TypeVar

import numpy as np

from tuner.runtime.interrupts import GRACE_SECONDS, SIGNALS
from tuner.runtime.processes import Child, keep_from_forks

T = TypeVar("T")
R = TypeVar("R")

LENGTH = struct.Struct("!Q")
POLL_SECONDS, SPIN_SECONDS = 0.1, 0.002
CLEANUP_SECONDS, EXIT_SECONDS = 0.5, 5.0
"""How long a call that is broken off may tidy up, and a process that is idle may take to end."""


@dataclass(eq=False)
class Isolated(Generic[T, R]):
    """The process starts with the first call, and again after it has died or been ended."""

    function: Callable[[T], R]
    failure: Callable[[str], R]
    """The result of a call that gave none, from the cause."""
    timeout: float | None = None
    siblings: int = 1
    forks: bool = True
    """False where the function needs threads that are running now, which a fork would lack."""
    _starts: int = 0

    def __call__(self, item: T) -> R:
        server = self._send([item])
        try:
            return server.receive()
        except _NoResult as cause:
            return self.failure(str(cause))

    def map(self, items: Sequence[T]) -> Iterator[R]:
        """The process begins at once. Each result arrives as soon as it is known."""
        return self._results(self._send(items), items) if len(items) else iter(())

    def _results(self, server: "_Server[T, R]", items: Sequence[T]) -> Iterator[R]:
        for done in range(len(items)):
            if not server.alive:
                server = self._send(items[done:])
            try:
                yield server.receive()
            except _NoResult as cause:
                yield self.failure(str(cause))

    def _send(self, items: Sequence[T]) -> "_Server[T, R]":
        if server := _local.servers.get(self):
            if server.alive and not server.owed and server.send(items):
                return server
            server.dismiss()
        task = partial(
            _serve, self.function, self.failure, self.timeout, self.siblings, self._seeding()
        )
        server = _local.servers[self] = _Server(task, self.timeout, self.siblings, self.forks)
        self._starts += 1
        server.send(items)
        return server

    def _seeding(self) -> Callable[[], None] | None:
        """A lone worker's function draws from the global generators as it would have in there."""
        if self.siblings > 1:
            return None
        restore = partial(_restore_generators, random.getstate(), np.random.get_state())
        return partial(restore, self._starts)


@contextmanager
def contained() -> Iterator[None]:
    """Afterwards, this thread's isolated processes are gone and the working folder is as it was."""
    outer, _local.servers = _local.servers, {}
    folder = os.open(os.curdir, os.O_RDONLY)  # unlike its path, this survives a renaming
    try:
        yield
    finally:
        os.fchdir(folder)
        os.close(folder)
        own, _local.servers = _local.servers, outer
        for server in own.values():
            server.dismiss()


class _NoResult(Exception):
    """The message is the cause."""


class _Server(Generic[T, R]):
    """Multiprocessing's own messages would take several times as long as a cheap function."""

    def __init__(
        self, task: Callable[..., None], timeout: float | None, siblings: int, forks: bool
    ) -> None:
        self.alive, self.owed, self._timeout, self._siblings = True, 0, timeout, siblings
        (requests, self._requests), (self._replies, replies) = Pipe(False), Pipe(False)
        keep_from_forks(self._requests, self._replies)
        _inherited[:] = _flush_files()  # or both processes would write what is buffered
        self._child = Child(task, siblings, requests, replies, leads=True, forks=forks)
        _inherited.clear()
        requests.close()
        replies.close()
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._buffer, self._arrived, self._ready = bytearray(), deque[R](), False
        # Runs before a process that is ending waits for its children.
        self.dismiss = Finalize(None, self._end, exitpriority=0)

    def send(self, items: Sequence[T]) -> bool:
        """False if the process has died."""
        self.owed = len(items)
        try:
            _write(self._requests.fileno(), pickle.dumps(items, pickle.HIGHEST_PROTOCOL))
        except BrokenPipeError:
            return False
        return True

    def receive(self) -> R:
        if not self._arrived:
            try:
                self._wait()
            except BaseException:
                self.dismiss()
                raise
        self.owed -= 1
        return self._arrived.popleft()

    def _wait(self) -> None:
        began, timeout = time.monotonic(), self._timeout or math.inf
        _spin(self._poll, self._siblings)
        while not self._arrived:
            if self._poll.poll(1000 * min(POLL_SECONDS, timeout)):
                if not (chunk := os.read(self._replies.fileno(), 2**16)):
                    raise self._cause()
                if not self._ready:  # starting the process is no part of the call
                    self._ready, chunk, began = True, chunk[1:], time.monotonic()
                self._take(chunk)
            elif self._ready and time.monotonic() - began > timeout:
                raise _NoResult(_late(timeout))
            elif self._child.ended and not self._poll.poll(0):
                raise self._cause()

    def _take(self, chunk: bytes) -> None:
        buffer = self._buffer
        buffer += chunk
        while len(buffer) >= LENGTH.size:
            if len(buffer) < (end := LENGTH.size + LENGTH.unpack_from(buffer)[0]):
                break
            self._arrived.append(pickle.loads(buffer[LENGTH.size : end]))
            del buffer[:end]

    def _cause(self) -> BaseException:
        self._child.wait(EXIT_SECONDS)
        self._child.kill()
        if (outcome := self._child.outcome()) and outcome.error:
            return outcome.error
        status = self._child.process.exitcode or 0
        if -status in SIGNALS:  # a scheduler signals all processes: then this one stops too
            time.sleep(2 * GRACE_SECONDS)
        how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else None
        return _NoResult(f"the function's process ended with {how or f'exit status {status}'}")

    def _end(self) -> None:
        self.alive = False
        self._requests.close()
        try:
            if self.owed:
                self._child.interrupt()
            self._child.wait(CLEANUP_SECONDS if self.owed else EXIT_SECONDS)
        finally:
            self._child.kill()
            self._replies.close()


class _Local(threading.local):
    def __init__(self) -> None:
        self.servers: dict[object, _Server] = {}


_local = _Local()
_inherited: list[io.IOBase] = []
"""In a fork, the files that its parent had open."""
os.register_at_fork(after_in_child=lambda: _local.servers.clear())


def _serve(
    function: Callable[[T], R],
    failure: Callable[[str], R],
    timeout: float | None,
    siblings: int,
    seed: Callable[[], None] | None,
    requests: Connection,
    replies: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.freeze()  # a look at each inherited object would copy all of the parent's memory
    if seed:
        seed()
    reply, own = replies.fileno(), os.getpid()
    _write(reply, b"+")
    try:
        with open(requests.fileno(), "rb", closefd=False) as incoming:
            (poll := select.poll()).register(requests, select.POLLIN)
            while incoming.peek(1):
                for item in pickle.load(incoming):
                    began = time.monotonic()
                    try:
                        result = function(item)
                    except (Exception, KeyboardInterrupt):  # not failures: they stop the study
                        raise
                    except BaseException:
                        result = failure(traceback.format_exc())
                    if os.getpid() != own:  # a fork of the user's, whose exit was caught
                        os._exit(0)
                    if timeout and time.monotonic() - began > timeout:
                        result = failure(_late(timeout))
                    data = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
                    _write(reply, LENGTH.pack(len(data)) + data)
                _spin(poll, siblings)
    finally:
        _flush_files()


def _spin(poll: "select.poll", siblings: int) -> None:
    """Waking a core that has gone idle takes far longer than a cheap function does."""
    end = time.monotonic() + (SPIN_SECONDS if siblings == 1 else 0)
    while time.monotonic() < end and not poll.poll(0):
        os.sched_yield()


def _late(timeout: float) -> str:
    return f"timeout after {timeout:.3g} s"


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _restore_generators(python: tuple[object, ...], numpy: dict[str, object], starts: int) -> None:
    random.setstate(python)
    np.random.set_state(numpy)
    if starts:  # not the draws that led to the crash again
        random.seed(random.getrandbits(64) + starts)
        np.random.seed([np.random.randint(2**31), starts])


def _flush_files() -> list[io.IOBase]:
    """A fork ends without closing them, and a log that the user's module keeps would be cut."""
    kinds = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}
    files = _inherited + [each for each in gc.get_objects() if type(each) in kinds]
    for file in files:
        with suppress(OSError, ValueError):  # closed, or not for writing
            file.flush()
    return files
