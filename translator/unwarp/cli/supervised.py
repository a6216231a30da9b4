"""`unwarp run` with --sanitize or --timeout: unwarp stays beside the program."""

from argparse import Namespace

from unwarp.check.live import run_program
from unwarp.check.trial import Policy, Trial
from unwarp.cli.observing import harness_for, show
from unwarp.cli.request import Request


def supervised_run_command(request: Request, arguments: Namespace) -> int:
    with harness_for(request, sanitize=arguments.sanitize) as harness:
        trial = Trial(harness, Policy(timeout=arguments.timeout), show)
        return run_program(trial, arguments.program_arguments)
