"""Calling a function in a process of its own, which ends with its parent."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np
import psutil
from threadpoolctl import ThreadpoolController

from simho_metaheuristics.core.errors import InputError
from tuner.runtime.interrupts import SIGNALS

FORK_UNSAFE = ("jax", "polars", "tensorflow", "torch")
"""Their threads or devices do not survive a fork."""
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Returned(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Child:
    """A fork starts at once, with the kernels compiled and any closure as it is."""

    def __init__(self, task: Callable[..., Any], siblings: int, *connections: Connection) -> None:
        """`task` is called with the connections."""
        forks = sys.platform == "linux" and sys.modules.keys().isdisjoint(FORK_UNSAFE)
        context, arguments = (multiprocessing.get_context("fork"), task) if forks else _spawn(task)
        self.pipe, theirs = multiprocessing.Pipe(duplex=False)
        self.process = context.Process(
            target=_serve, args=(arguments, theirs, os.getpid(), siblings, *connections)
        )
        # Until it has handlers of its own, a fork would answer signals with its parent's.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS) if forks else None
        try:
            self.process.start()
        finally:
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()

    @property
    def ended(self) -> bool:
        return self.pipe.poll() or not self.process.is_alive()

    def stop(self) -> None:
        if self.process.is_alive():
            self.process.terminate()

    def outcome(self) -> Returned | None:
        """Of a child that has ended. None if it died without a word."""
        outcome = None
        with self.pipe, suppress(EOFError, OSError):
            outcome = self.pipe.recv() if self.pipe.poll() else None
        self.process.join()
        return outcome


def _spawn(task: Callable[..., Any]) -> tuple[Any, bytes]:
    """Unlike multiprocessing's own, joblib's new interpreter does not run the user's script."""
    import cloudpickle
    from joblib.externals.loky.backend import get_context

    try:
        return get_context("loky"), cloudpickle.dumps(task)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"workers: the objective cannot be sent to another process ({error}); "
            "create that object inside the function, or use workers=1"
        ) from None


def _serve(
    task: Callable[..., Any] | bytes,
    pipe: Connection,
    parent: int,
    siblings: int,
    *more: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until the task is ready for it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    _share_cores(siblings)
    np.random.seed()  # or a noisy objective would draw the same noise in every fork
    try:
        outcome = Returned((pickle.loads(task) if isinstance(task, bytes) else task)(*more))
    except (Exception, KeyboardInterrupt) as error:
        outcome = Returned(error=_portable(error))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        pipe.send(outcome)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os.kill(os.getpid(), signal.SIGTERM)


def _share_cores(siblings: int) -> None:
    """The variables reach libraries that load later, and the programs that a worker starts."""
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    share = max(1, (cores or 1) // siblings)
    for variable in THREAD_VARIABLES:
        os.environ.setdefault(variable, str(share))
    for library in ThreadpoolController().lib_controllers:
        # GNU OpenMP hangs in a fork if it starts the threads that its parent had.
        threads = 1 if library.user_api == "openmp" else share
        if library.num_threads > threads:
            library.set_num_threads(threads)


def _portable(error: BaseException) -> BaseException:
    text = "".join(traceback.format_exception(error))
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(text)
    copy.add_note(f"In a worker process:\n{text}")
    return copy
