"""Asks Linux what the threads of a process are doing."""

import platform
from pathlib import Path

_FUTEX = {"x86_64": "202", "aarch64": "98"}.get(platform.machine())


def thread_ids(process: int) -> list[int]:
    try:
        return sorted(int(task.name) for task in Path(f"/proc/{process}/task").iterdir())
    except OSError:
        return [process]


def endless_waits(process: int) -> list[str] | None:
    """If every thread waits on a lock with no time limit, something that changes when one wakes.

    A process with children is left alone, since they may share the lock."""
    states = []
    try:
        for thread in thread_ids(process):
            task = Path(f"/proc/{process}/task/{thread}")
            call = (task / "syscall").read_text().split()
            if call[0] != _FUTEX or call[4] != "0x0" or (task / "children").read_text():
                return None
            states.append((task / "status").read_text().partition("voluntary_ctxt_switches")[2])
    except (OSError, IndexError):
        return None
    return states
