"""`unwarp run` with --sanitize or --timeout: unwarp stays beside the program."""

from argparse import Namespace

from unwarp.check.harness import Harness, prepared_alone
from unwarp.check.live import run_program
from unwarp.check.trial import Policy, Trial
from unwarp.cli.observing import harness_for, show
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.products import usable_cache
from unwarp.source.rendering import print_diagnostics


def supervised_run_command(request: Request, arguments: Namespace) -> int:
    def run(harness: Harness) -> int:
        trial = Trial(harness, Policy(timeout=arguments.timeout), show)
        return run_program(trial, arguments.program_arguments)

    if arguments.sanitize:
        with harness_for(request, sanitize=True) as harness:
            return run(harness)
    with progress_line() as progress:
        harness = prepared_alone(request.options, request.settings, progress)
    print_diagnostics(harness.warnings)
    with usable_cache():
        return run(harness)
