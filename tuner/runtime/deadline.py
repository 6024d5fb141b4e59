"""Breaking off a run that would outlast `budget.seconds`."""

import ctypes
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from tuner.runtime.interrupts import GRACE_SECONDS

WAKE = signal.SIGURG
"""Ends a system call that blocks. Programs do not use it, and a late one is ignored."""
POLL_SECONDS = 0.1


class Overdue(BaseException):
    """No KeyboardInterrupt, which some training loops catch to return half a model."""


class Deadline:
    """Raises `Overdue` in the thread that entered it, but only within `enforced`."""

    def __init__(self, seconds: float | None, clock: Callable[[], float]) -> None:
        self._seconds, self._clock = seconds, clock
        self._lock, self._left = threading.Lock(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._enforced = self._struck = False

    def __enter__(self) -> Self:
        self._thread = threading.get_ident()
        self._wakes = bool(self._seconds) and threading.current_thread() is threading.main_thread()
        if self._wakes:
            self._handler = signal.signal(WAKE, lambda *_: None)
        if self._seconds:
            self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        if self._seconds:
            self._watcher.join()
        if self._wakes:
            signal.signal(WAKE, self._handler or signal.SIG_DFL)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        self._enforced = True
        try:
            yield
        finally:
            with self._lock:
                self._enforced = False
            if self._struck:  # it may not have arrived yet, or the user's code has caught it
                self._struck = False
                self._raise(ctypes.c_void_p())
                raise Overdue

    def _watch(self) -> None:
        assert self._seconds
        pause = POLL_SECONDS
        while not self._left.wait(pause):
            with self._lock:
                if self._enforced and self._clock() > self._seconds + GRACE_SECONDS:
                    self._struck, pause = True, GRACE_SECONDS  # time to clean up
                    self._raise(ctypes.py_object(Overdue))
                    if self._wakes:
                        signal.pthread_kill(self._thread, WAKE)

    def _raise(self, exception: object) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), exception)
