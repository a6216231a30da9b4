"""Asks Linux what the threads of a process are doing."""

import platform
from contextlib import suppress
from pathlib import Path

_FUTEX = {"x86_64": "202", "aarch64": "98"}.get(platform.machine())


def thread_ids(process: int) -> list[int]:
    try:
        return sorted(int(task.name) for task in Path(f"/proc/{process}/task").iterdir())
    except OSError:
        return [process]


def descendants(process: int) -> list[int]:
    parents = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            # The name, in brackets, may hold anything.
            parents[int(status.parent.name)] = int(
                status.read_bytes().rpartition(b")")[2].split()[1]
            )
    found = [process]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return found[1:]


def endless_waits(process: int) -> list[str] | None:
    """If every thread waits on a lock with no time limit, something that changes when one wakes.

    A process with children is left alone, since they may share the lock."""
    states = []
    try:
        for thread in thread_ids(process):
            task = Path(f"/proc/{process}/task/{thread}")
            call = (task / "syscall").read_text().split()
            if call[0] != _FUTEX or call[4] != "0x0":
                return None
            status = (task / "status").read_text(errors="replace")
            states.append(status.partition("voluntary_ctxt_switches")[2])
    except (OSError, IndexError):
        return None
    return None if descendants(process) else states
