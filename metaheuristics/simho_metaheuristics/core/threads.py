"""Keeping BLAS and OpenMP to one thread for small models, where more threads only wait."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    """Takes microseconds, so it can wrap each fit and leave the user's own code as it is."""
    return _controller(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _controller(_modules: int) -> ThreadpoolController:
    """Finding the libraries takes milliseconds, and only an import can load another one."""
    return ThreadpoolController()
