"""Ctrl-C and SIGTERM: stop between two slices of work, so that nothing is lost."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

SIGNALS = (signal.SIGINT, signal.SIGTERM)
GRACE_SECONDS = 1.0
"""How long a slice may go on after the signal, before it is broken off."""


class Interrupts:
    """Signals within the grace count as one: a terminal and a parent may both send theirs."""

    def __init__(self) -> None:
        self.received = False
        self._breakable = self._overdue = self._reminded = False
        self._timer = threading.Timer(GRACE_SECONDS, self._remind)

    def __enter__(self) -> Self:
        main = threading.current_thread() is threading.main_thread()
        self._handlers = {number: signal.signal(number, self._handle) for number in SIGNALS if main}
        if main:
            _entered.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        self._restore()

    def _restore(self) -> None:
        if self in _entered:
            _entered.remove(self)
        for number, handler in self._handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)

    @contextmanager
    def breakable(self) -> Iterator[None]:
        """Elsewhere, such as in a transaction, only one more Ctrl-C raises KeyboardInterrupt."""
        self._breakable = True
        try:
            if self._overdue:
                raise KeyboardInterrupt
            yield
        finally:
            self._breakable = False

    def _handle(self, number: int, _frame: object) -> None:
        if not self.received:
            self.received = True
            self._timer.start()
        elif self._overdue and number == signal.SIGINT:
            insisted, self._reminded = self._reminded, True
            if self._breakable or insisted:
                self._breakable = False
                raise KeyboardInterrupt

    def _remind(self) -> None:
        self._overdue = True
        if hasattr(signal, "pthread_kill"):  # it also wakes a sleeping main thread
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
        else:
            signal.raise_signal(signal.SIGINT)


_entered: list[Interrupts] = []
_masks: dict[int, set[int | signal.Signals]] = {}
"""Of the threads that are forking."""


def _before_fork() -> None:
    """A signal that reached the fork before its own handlers are back would be lost."""
    if _entered:
        _masks[threading.get_ident()] = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)


def _after_fork() -> None:
    if (mask := _masks.pop(threading.get_ident(), None)) is not None:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _in_fork() -> None:
    """A process that the user's code forks answers signals as it would without us."""
    while _entered:
        _entered[-1]._restore()
    _after_fork()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_fork)
