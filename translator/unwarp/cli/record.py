"""`unwarp record`: saves a program's launches, for later checks."""

import sys
from argparse import Namespace

from unwarp.check.formats import aligned
from unwarp.check.recorder import record_program
from unwarp.check.recording import new_recording
from unwarp.check.trial import Policy, Trial
from unwarp.cli.observing import harness_for, output_path, show, writing
from unwarp.cli.request import Request
from unwarp.source.rendering import display_path, printable


def record_command(request: Request, arguments: Namespace) -> int:
    path = output_path(arguments.output, request)
    policy = Policy(max_launches=arguments.max_launches, timeout=arguments.timeout)
    with harness_for(request) as harness, writing(path), new_recording(path) as writer:
        outcome = record_program(Trial(harness, policy, show), arguments.program_arguments, writer)
    rows = [[printable(r.kernel.name), str(r.launches), str(r.checked)] for r in outcome.kernels]
    notes = [list(result.obstacles) for result in outcome.kernels]
    lines = aligned(["Kernel", "Launches", "Recorded"], rows, notes)
    if outcome.passed:
        lines.append(f"Wrote {display_path(path)} ({path.stat().st_size:,} bytes)")
    print("\n".join(lines if outcome.passed else [*lines, "Nothing was written"]), file=sys.stderr)
    return 0 if outcome.passed else 1
