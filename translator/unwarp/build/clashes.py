"""Finds what keeps several files from being one program."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from unwarp.port import SharedKernel
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, Severity
from unwarp.source.rendering import display_path

_MOST_LISTED = 10
_MAKE_IT_STATIC = "declare the kernel static, so that each file has its own"


def compare_versions(kernels: Iterable[SharedKernel]) -> list[Diagnostic]:
    """Raises if the linker's choice among a kernel's versions matters, and warns if it may."""
    first_versions: dict[str, SharedKernel] = {}
    errors, warnings = {}, {}
    for kernel in kernels:
        first = first_versions.setdefault(kernel.name, kernel)
        files = f"'{display_path(first.source)}' and '{display_path(kernel.source)}'"
        if kernel.code != first.code:
            message = f"{files} compile '{kernel.name}' differently, and the linker keeps only one"
            remedy = f"give both files the same macros and types, or {_MAKE_IT_STATIC}"
            errors[kernel.span] = Diagnostic("header-conflict", message, remedy, kernel.span)
        elif kernel is not first and kernel.private_variables:
            message = (
                f"{files} each have their own '{kernel.private_variables[0]}', "
                f"but share '{kernel.name}', which sees only one of them"
            )
            warnings[kernel.span] = Diagnostic(
                "header-conflict", message, _MAKE_IT_STATIC, kernel.span, Severity.WARNING
            )
    if errors:
        raise InvalidInputError(*errors.values())
    return list(warnings.values())


def several_mains(paths: Sequence[Path]) -> InvalidInputError:
    lines = [f"{len(paths)} files define 'main', and a program has only one"]
    lines += map(display_path, paths[:_MOST_LISTED])
    lines += [f"... and {len(paths) - _MOST_LISTED} more"] * (len(paths) > _MOST_LISTED)
    remedy = "name one program's files, or name the folder and then the file whose 'main' you want"
    return InvalidInputError(Diagnostic("several-mains", "\n".join(lines), remedy))
