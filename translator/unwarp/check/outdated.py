"""Notices where the kernels and variables of a ported tree are no longer those of the source."""

from collections.abc import Iterator

from unwarp.check.agent import Agent
from unwarp.check.harness import Harness
from unwarp.ir.interface import Signature
from unwarp.ir.types import size_of
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span


def outdated(cause: str, span: Span | None = None) -> Diagnostic:
    remedy = "port the source again, and carry your edits over"
    return Diagnostic("port-outdated", f"the tree is behind its source: {cause}", remedy, span)


def missing_kernels(harness: Harness, agent: Agent) -> list[Signature]:
    published = agent.process.start["kernels"]
    kernels = harness.interface.kernels if harness.tree else ()
    return [kernel for kernel in kernels if kernel.is_published and kernel.key not in published]


def outdated_parts(harness: Harness, agent: Agent, changed: list[str]) -> Iterator[Diagnostic]:
    """`changed` are the variables that the tree initializes otherwise."""
    if harness.tree is None:
        return
    published = agent.process.start["kernels"]
    keys = {kernel.key for kernel in harness.interface.kernels}
    unknown = [key for key in published if key not in keys]
    for kernel in missing_kernels(harness, agent):
        former = next((key for key in unknown if key.startswith(f"{kernel.name}(")), None)
        cause = f"it lacks the kernel '{kernel.name}'"
        if former:
            cause = f"it has {former} where the source has {kernel.key}"
            unknown.remove(former)
        yield outdated(cause, kernel.span)
    for key in unknown:
        message = f"the tree has a kernel {key} that the source lacks, so it cannot be checked"
        remedy = "remove it from the tree, or add it to the source"
        yield Diagnostic("not-checked", message, remedy, severity=Severity.WARNING)
    for variable in harness.interface.variables:
        region = agent.variables.get(variable.key)
        if region is None:
            yield outdated(f"it lacks the variable '{variable.name}'")
        elif region.size != size_of(variable.type):
            yield outdated(f"its variable '{variable.name}' has another size")
        elif variable.key in changed:
            yield outdated(f"its variable '{variable.name}' starts with other values")
