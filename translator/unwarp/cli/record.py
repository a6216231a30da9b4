"""`unwarp record`: saves a program's launches, for later checks."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unwarp.check.formats import aligned
from unwarp.check.harness import Harness
from unwarp.check.recorder import record_program
from unwarp.check.recording import new_recording
from unwarp.check.trial import Policy, Trial
from unwarp.cli.arguments import usage_error
from unwarp.cli.observing import harness_for, output_path, show
from unwarp.cli.outputs import writing
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.source.rendering import display_path, printable


def record_command(request: Request, arguments: Namespace) -> int:
    # The recording takes the place of what is there, which must not be a device or a pipe.
    if os.path.exists(arguments.output) and not Path(arguments.output).is_file():  # noqa: PTH110
        raise usage_error(f"'{arguments.output}' is not a regular file", "name a file with -o")
    path = output_path(arguments.output, request)
    policy = Policy(max_launches=arguments.max_launches, timeout=arguments.timeout)
    on_gpu = arguments.on == "gpu"
    preparing = _gpu_harness(request, arguments.ignored) if on_gpu else harness_for(request)
    with preparing as harness, writing(path), new_recording(path) as writer:
        outcome = record_program(Trial(harness, policy, show), arguments.program_arguments, writer)
    rows = [[printable(r.kernel.name), str(r.launches), str(r.checked)] for r in outcome.kernels]
    notes = [list(result.obstacles) for result in outcome.kernels]
    lines = aligned(["Kernel", "Launches", "Recorded"], rows, notes)
    if outcome.passed:
        lines.append(f"Wrote {display_path(path)} ({path.stat().st_size:,} bytes)")
    print("\n".join(lines if outcome.passed else [*lines, "Nothing was written"]), file=sys.stderr)
    return 0 if outcome.passed else 1


@contextmanager
def _gpu_harness(request: Request, nvcc_flags: list[str]) -> Iterator[Harness]:
    from unwarp.check.gpu import prepared_for_gpu  # Loads libclang.

    with ExitStack() as stack:
        with progress_line() as progress:
            harness = stack.enter_context(
                prepared_for_gpu(request.options, request.settings, nvcc_flags, progress)
            )
        yield harness
