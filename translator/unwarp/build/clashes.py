"""Finds what keeps several files from being one program."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from unwarp.port import SharedKernel
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path

_MOST_LISTED = 10
_MAKE_IT_STATIC = "declare it static, so that each file has its own"


def require_same_versions(kernels: Iterable[SharedKernel]) -> None:
    """Raises if it matters which file's version of a kernel the linker keeps."""
    first_versions: dict[str, SharedKernel] = {}
    errors = {}
    for kernel in kernels:
        first = first_versions.setdefault(kernel.name, kernel)
        if kernel.code != first.code:
            cause = f"compile '{kernel.name}' differently"
            remedy = f"give both files the same macros and types, or {_MAKE_IT_STATIC}"
        elif kernel is not first and kernel.private_variable:
            cause = f"each have a '{kernel.name}' that uses their own '{kernel.private_variable}'"
            remedy = _MAKE_IT_STATIC
        else:
            continue
        files = f"'{display_path(first.source)}' and '{display_path(kernel.source)}'"
        message = f"{files} {cause}, and the linker would keep only one"
        errors[kernel.span] = Diagnostic("header-conflict", message, remedy, kernel.span)
    if errors:
        raise InvalidInputError(*errors.values())


def several_mains(paths: Sequence[Path]) -> InvalidInputError:
    lines = [f"{len(paths)} files define 'main', and a program has only one"]
    lines += map(display_path, paths[:_MOST_LISTED])
    lines += [f"... and {len(paths) - _MOST_LISTED} more"] * (len(paths) > _MOST_LISTED)
    remedy = "name one program's files, or name the folder and then the file whose 'main' you want"
    return InvalidInputError(Diagnostic("several-mains", "\n".join(lines), remedy))
