"""Turns a compiler's complaints into diagnostics."""

import os
import re
import shlex
from pathlib import Path

from unwarp.build.compilers import Compiler
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, Severity, UnsupportedError
from unwarp.source.files import Span

_FIRST_ERROR = re.compile(r"^(.+?):(\d+):(\d+): (?:fatal )?error: (.*)", re.MULTILINE)
_LINES_SHOWN = 60


def host_compile_failed(output: str, tree: Path) -> Diagnostic:
    span, cause = None, "the host compiler rejected the program"
    if error := _FIRST_ERROR.search(output):
        cause = error[4]
        path = Path(error[1]).absolute()
        if not path.is_relative_to(tree):
            span = Span(path, int(error[2]), int(error[3]))
    remedy = "correct the host code, or choose another compiler with CXX (CC for C)"
    return Diagnostic("host-compile-failed", f"{cause}\n{_shortened(output, tree)}", remedy, span)


def host_compiler_warning(output: str, tree: Path) -> Diagnostic:
    message = f"the host compiler has warnings\n{_shortened(output, tree)}"
    remedy = "correct the host code, or leave out the -W flags"
    return Diagnostic("host-compiler-warning", message, remedy, severity=Severity.WARNING)


def no_main() -> InvalidInputError:
    remedy = "add the file that defines it, or make a library with 'unwarp port'"
    return InvalidInputError(Diagnostic("no-main", "the program has no 'main'", remedy))


def tree_compile_failed(output: str) -> Diagnostic:
    found = host_compile_failed(output, Path(os.devnull))
    return Diagnostic("bad-tree", found.message, "correct the ported tree", found.span)


def reference_build_failed(output: str, folder: Path) -> UnsupportedError:
    found = host_compile_failed(output, folder)
    message = f"the host compiler cannot build the original kernels: {found.message}"
    remedy = "respell that code, or choose another compiler with CXX"
    return UnsupportedError(Diagnostic("reference-build-failed", message, remedy, found.span))


def link_failed(output: str, folder: Path) -> InvalidInputError:
    message = f"the program could not be linked\n{_shortened(output, folder)}"
    remedy = "name each of its source files once, and the libraries it needs with -l and -L"
    return InvalidInputError(Diagnostic("link-failed", message, remedy))


def runtime_build_failed(compiler: Compiler, output: str) -> InvalidInputError:
    message = f"'{shlex.join(compiler.command)}' cannot build the runtime\n{_shortened(output)}"
    remedy = "set CXX to a GCC or Clang that supports C++17"
    return InvalidInputError(Diagnostic("runtime-build-failed", message, remedy))


def nvcc_failed(output: str, folder: Path) -> InvalidInputError:
    message = f"nvcc cannot build the program\n{_shortened(output, folder)}"
    remedy = "pass the files and flags with which you build it, or choose another nvcc with NVCC"
    return InvalidInputError(Diagnostic("nvcc-failed", message, remedy))


def no_gpu(cause: str) -> InvalidInputError:
    remedy = "record on a machine with an NVIDIA GPU and a driver, or leave out '--on gpu'"
    return InvalidInputError(Diagnostic("no-gpu", f"CUDA finds no usable GPU: {cause}", remedy))


def _shortened(output: str, folder: Path | None = None) -> str:
    lines = (output.replace(f"{folder}/", "") if folder else output).splitlines()
    if len(lines) > _LINES_SHOWN:
        lines[_LINES_SHOWN:] = [f"... and {len(lines) - _LINES_SHOWN} more lines"]
    return "\n".join(lines)
