"""`unwarp check`: runs a port beside its reference or a recording, and reports on each kernel."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from unwarp.build.tree import target_of
from unwarp.check import formats
from unwarp.check.harness import Harness
from unwarp.check.host_code import Trace, compare_hosts, has_other_host_code, other_host_code
from unwarp.check.live import check_program
from unwarp.check.recording import Recording
from unwarp.check.replay import evidence_of, replay
from unwarp.check.results import Outcome
from unwarp.check.tolerances import Rule, Tolerances, parse_rule
from unwarp.check.trial import Policy, Trial
from unwarp.cli.arguments import usage_error
from unwarp.cli.nvcc_flags import absolute
from unwarp.cli.observing import harness_for, output_path, show
from unwarp.cli.outputs import writing
from unwarp.cli.request import Request
from unwarp.source.diagnostics import PortError


def check_command(request: Request, arguments: Namespace) -> int:
    _require_sense(arguments)
    rules = {text: _rule(text) for text in arguments.tolerances}
    policy = Policy(Tolerances(tuple(rules.values())), arguments.max_launches, arguments.timeout)
    outcome = Outcome()
    with _reporting(outcome, request, arguments), ExitStack() as stack:
        recording = arguments.against and Recording(absolute(Path.cwd(), arguments.against))
        if recording:
            stack.enter_context(closing(recording))
        tree = arguments.ported and absolute(Path.cwd(), arguments.ported)
        for target in _targets(arguments, tree):
            options = replace(request.options, target=target)
            own = replace(
                request, options=options, settings=replace(request.settings, target=target)
            )
            with harness_for(own, sanitize=arguments.sanitize, tree=tree) as harness:
                _require_subjects(rules, harness)
                if recording:
                    found = replay(Trial(harness, policy, show, evidence_of(recording)), recording)
                else:
                    found = _check_live(own, harness, policy, arguments)
            outcome.kernels += found.kernels
            outcome.diagnostics += [*harness.warnings, *found.diagnostics]
        print(formats.table(outcome), file=sys.stderr)
    return 0 if outcome.passed else 1


def _targets(arguments: Namespace, tree: Path | None) -> list[str]:
    asked = list(dict.fromkeys(arguments.targets))
    own = target_of(tree) if tree else None
    if own and asked not in ([own], ["cpu"]):
        raise usage_error(f"the tree was ported to {own}", "leave out -t")
    return [own] if own else asked


def _check_live(
    request: Request, harness: Harness, policy: Policy, arguments: Namespace
) -> Outcome:
    trial = Trial(harness, policy, show)
    if harness.tree is None or arguments.kernels_only or not has_other_host_code(harness):
        return check_program(trial, arguments.program_arguments)
    trace = Trace(trial)
    if check_program(trial, arguments.program_arguments, trace.add).passed:
        with harness_for(request, is_quiet=True) as fresh:
            trial.add(compare_hosts(trace, harness, fresh, policy, arguments.program_arguments))
    elif not any(found.code == "port-outdated" for found in trial.outcome.diagnostics):
        trial.add(other_host_code("that may be why the check fails"))
    return trial.outcome


def _require_sense(arguments: Namespace) -> None:
    if arguments.against and arguments.program_arguments:
        raise usage_error("--against runs no host code", "leave out the arguments after '--'")
    # An unset shell variable must not turn this into another check, which might pass.
    for flag in ("ported", "against", "json", "junit"):
        if getattr(arguments, flag) == "":
            raise usage_error(f"--{flag} was given an empty path", "name a path, or leave it out")
    if arguments.kernels_only and not arguments.ported:
        raise usage_error("--kernels-only means nothing without --ported", "leave it out")


@contextmanager
def _reporting(outcome: Outcome, request: Request, arguments: Namespace) -> Iterator[None]:
    """Writes the reports even if the check cannot be made, so that CI finds no stale ones."""
    json_path, junit_path = (
        name and output_path(name, request, arguments.against)
        for name in (arguments.json, arguments.junit)
    )

    if json_path and json_path == junit_path:
        raise usage_error("--json and --junit name the same file", "give each a file of its own")
    for path in filter(None, (json_path, junit_path)):
        if path.is_file() and not path.is_symlink():
            with writing(path):
                path.write_bytes(b"")  # An interrupted check must not leave an old verdict.

    def write() -> None:
        junit = formats.as_junit(outcome, request.settings.name)
        for path, data in ((json_path, formats.as_json(outcome)), (junit_path, junit)):
            if path:
                with writing(path):
                    path.write_bytes(data)

    try:
        yield
    except PortError as error:
        outcome.diagnostics += error.diagnostics
        write()
        raise
    write()


def _rule(text: str) -> Rule:
    try:
        return parse_rule(text)
    except ValueError:
        remedy = "write [KERNEL[.PARAMETER]=]RELATIVE[,ABSOLUTE], as in saxpy.y=1e-3,1e-6"
        raise usage_error(f"'{text}' is not a tolerance", remedy) from None


def _require_subjects(rules: dict[str, Rule], harness: Harness) -> None:
    for text, rule in rules.items():
        if harness.interface.kernels and not rule.has_subject(harness.interface):
            names = ", ".join(dict.fromkeys(kernel.name for kernel in harness.interface.kernels))
            message = f"the tolerance '{text}' names no kernel or parameter of this program"
            raise usage_error(message, f"its kernels are {names}")
