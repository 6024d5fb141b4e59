"""Calling a function in a process of its own, which ends with its parent."""

import fcntl
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from threadpoolctl import ThreadpoolController

from simho_metaheuristics.adapters.dependencies.watching import carried
from simho_metaheuristics.adapters.functions import LOADED_FILES, run_file
from simho_metaheuristics.core.errors import InputError
from tuner.runtime.interrupts import SIGNALS

FORK_UNSAFE = ("jax", "polars", "tensorflow", "torch")
"""Their threads or devices do not survive a fork."""
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Returned(NamedTuple):
    value: Any = None
    error: BaseException | None = None


_private: "weakref.WeakSet[Connection]" = weakref.WeakSet()


def keep_from_forks(*connections: Connection) -> None:
    """A pipe ends only when no process holds its other end."""
    _private.update(connections)


def _close_private() -> None:
    while _private:
        _private.pop().close()


os.register_at_fork(after_in_child=_close_private)


class Child:
    """A fork starts at once, with the kernels compiled and any closure as it is."""

    def __init__(
        self,
        task: Callable[..., Any],
        siblings: int,
        *connections: Connection,
        leads: bool = False,
        forks: bool = True,
    ) -> None:
        """`task` is called with the connections. If it `leads`, what it starts ends with it."""
        forks &= sys.platform == "linux" and sys.modules.keys().isdisjoint(FORK_UNSAFE)
        context, arguments = (multiprocessing.get_context("fork"), task) if forks else _spawn(task)
        self.pipe, theirs = multiprocessing.Pipe(duplex=False)
        lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
        keep_from_forks(self.pipe, self._lifeline)
        self._leads = leads
        threads = {thread.native_id for thread in threading.enumerate()} if forks else None
        birth = _Birth(lifeline, leads, siblings, threads)
        self.process = context.Process(target=_serve, args=(arguments, theirs, birth, *connections))
        # Until it has handlers of its own, a fork would answer signals with its parent's.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS) if forks else None
        # A pool's process may have no children lest they be orphaned, which these cannot be.
        current = multiprocessing.current_process()
        daemon, current.daemon = current.daemon, False
        try:
            self.process.start()
        finally:
            current.daemon = daemon
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        assert self.process.pid
        self._pid: int = self.process.pid
        theirs.close()
        lifeline.close()

    @property
    def ended(self) -> bool:
        return self.pipe.closed or self.pipe.poll() or not self.process.is_alive()

    def stop(self) -> None:
        if self.process.is_alive():
            self.process.terminate()

    def interrupt(self) -> None:
        if self.process.is_alive():
            os.kill(self._pid, signal.SIGINT)

    def wait(self, seconds: float) -> None:
        """For its end. `join` would also wait for the processes that it has left behind."""
        end = time.monotonic() + seconds
        while self.process.is_alive() and time.monotonic() < end:
            time.sleep(0.002)

    def kill(self) -> None:
        """With all of its descendants."""
        if self._lifeline.closed:
            return
        family = []
        if self.process.is_alive():
            with suppress(psutil.Error):
                root = psutil.Process(self._pid)
                family = [root, *root.children(recursive=True)]
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        if self._leads:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
        self.process.join()
        self._lifeline.close()

    def outcome(self) -> Returned | None:
        """Of a child that has ended. None if it died without a word."""
        outcome = None
        with self.pipe, suppress(EOFError, OSError):
            outcome = self.pipe.recv() if self.pipe.poll() else None
        self.process.join()
        return outcome


class _Birth(NamedTuple):
    lifeline: Connection
    """Never written to. It ends when the parent does."""
    leads: bool
    siblings: int
    threads: set[int | None] | None
    """Of a fork: those of its parent that are Python's."""


def _spawn(task: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    """Unlike multiprocessing's own, joblib's new interpreter does not run the user's script."""
    import cloudpickle
    from joblib.externals.loky.backend import get_context

    try:
        pickled = cloudpickle.dumps(carried(task))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"the objective cannot be sent to another process ({error}); "
            "create that object inside the function, or use workers=1 and no timeout"
        ) from None
    files = [path for module, path in LOADED_FILES.items() if module.encode() in pickled]
    return get_context("loky"), partial(_unpickled, pickled, files)


def _unpickled(task: bytes, files: list[Path], *connections: Connection) -> object:
    """The user's files are modules that no import finds."""
    for path in files:
        run_file(path)
    return pickle.loads(task)(*connections)


def _serve(task: Callable[..., Any], pipe: Connection, birth: _Birth, *more: Connection) -> None:
    if birth.leads:
        os.setsid()
    _end_with(birth.lifeline, -os.getpid() if birth.leads else os.getpid())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until the task is ready for it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
    _share_cores(birth)
    np.random.seed()  # or a noisy objective would draw the same noise in every fork
    try:
        outcome = Returned(task(*more))
    except (Exception, KeyboardInterrupt) as error:
        outcome = Returned(error=_portable(error))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        pipe.send(outcome)


def _end_with(lifeline: Connection, victim: int) -> None:
    """`victim` is a process, or minus a group."""

    def watch() -> None:
        lifeline.poll(None)
        os.kill(victim, signal.SIGKILL)

    if sys.platform != "linux":
        threading.Thread(target=watch, daemon=True).start()
        return
    # The kernel sends the signal, since no thread runs while C code holds the GIL.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, victim)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if lifeline.poll():
        watch()


def _share_cores(birth: _Birth) -> None:
    """The variables reach libraries that load later, and the programs that a worker starts."""
    process = psutil.Process()
    if birth.siblings == 1 and not _parent_had_pool(birth):
        return
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    share = max(1, (cores or 1) // birth.siblings)
    for variable in THREAD_VARIABLES:
        os.environ.setdefault(variable, str(share))
    for library in ThreadpoolController().lib_controllers:
        # GNU OpenMP hangs in a fork if it starts the threads that its parent had.
        threads = 1 if library.user_api == "openmp" else share
        if library.num_threads > threads:
            library.set_num_threads(threads)


def _parent_had_pool(birth: _Birth) -> bool:
    """Whether it has threads that may be OpenMP's. OpenBLAS ends its own before a fork."""
    if birth.threads is None:
        return False
    return any(each.id not in birth.threads for each in psutil.Process(os.getppid()).threads())


def _portable(error: BaseException) -> BaseException:
    text = "".join(traceback.format_exception(error))
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(text)
    copy.add_note(f"In a worker process:\n{text}")
    return copy
