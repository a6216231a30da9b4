"""The profiled launches in the Trace Event format, which Perfetto opens."""

import json
from collections.abc import Iterator
from typing import Any

from unwarp.build.platforms import PLATFORMS
from unwarp.report.model import Report
from unwarp.source.rendering import printable

_MICROSECONDS = 1e6


def as_timeline(report: Report) -> str:
    return json.dumps({"traceEvents": list(_events(report)), "displayTimeUnit": "ns"}) + "\n"


def _events(report: Report) -> Iterator[dict[str, Any]]:
    """A program is a process, and each of its targets a thread."""
    thread = len(report.programs)  # Perfetto takes a thread with a process's number for its main.
    for process, program in enumerate(report.programs, 1):
        if program.launches:
            yield _naming("process_name", printable(program.name), {"pid": process})
        for target, launches in program.launches.items():
            track = {"pid": process, "tid": (thread := thread + 1)}
            basis = "modelled" if PLATFORMS[target].is_emulated else "measured"
            yield _naming("thread_name", f"{target} ({basis})", track)
            for launch in launches:
                # Perfetto drops a slice that rounding makes overlap the next, so each ends early.
                times = (launch.start, max(launch.seconds - 2e-9, 0))
                start, length = (round(seconds * _MICROSECONDS, 3) for seconds in times)
                shape = {"grid": launch.grid, "block": launch.block}
                slice_ = {
                    "name": launch.kernel,
                    "cat": basis,
                    "ph": "X",
                    "ts": start,
                    "dur": length,
                }
                yield {**slice_, **track, "args": shape}


def _naming(kind: str, name: str, track: dict[str, int]) -> dict[str, Any]:
    return {"name": kind, "ph": "M", **track, "args": {"name": name}}
