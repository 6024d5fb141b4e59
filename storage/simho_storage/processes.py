"""Telling how a worker on this machine is doing, without waiting for its lease to expire."""

import os
import socket
from pathlib import Path
from typing import Literal

import psutil

from simho_storage.records import Lease

LOCAL_GRACE_SECONDS = 3600.0
"""For a process that is seen to run: code that holds the GIL starves its heartbeat."""


def is_alive(lease: Lease, now: float) -> bool:
    state = condition(lease.process) if lease.host == socket.gethostname() else "unknown"
    grace = LOCAL_GRACE_SECONDS if state == "running" else 0
    return state != "ended" and lease.expires + grace > now


def this_process() -> str:
    return f"{_namespace()}:{os.getpid()}"


def condition(process: str) -> Literal["running", "ended", "unknown"]:
    """Containers may share a host name, but not process ids. A stopped process may never wake."""
    namespace, _, pid = process.rpartition(":")
    if namespace != _namespace() or process == this_process():
        return "unknown"
    try:
        status = psutil.Process(int(pid)).status()
    except psutil.Error as error:
        return "ended" if isinstance(error, psutil.NoSuchProcess) else "unknown"
    if status == psutil.STATUS_ZOMBIE:
        return "ended"
    return "unknown" if status in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP) else "running"


def _namespace() -> str:
    """With the boot's id, as two machines may have one name and the same first namespace."""
    link, boot = Path("/proc/self/ns/pid"), Path("/proc/sys/kernel/random/boot_id")
    if not (link.exists() and boot.exists()):
        return ""
    return f"{boot.read_text()[:8]}-{link.stat().st_ino}"
