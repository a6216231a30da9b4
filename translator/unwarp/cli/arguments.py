"""The grammar of the command line."""

import argparse
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from unwarp import __version__
from unwarp.port import TARGETS
from unwarp.source.diagnostics import Diagnostic, InvalidInputError

# Flags of nvcc's that say nothing about a CPU build. They are taken, with a warning.
_IGNORED_WITH_VALUE = re.compile(
    "--?(arch|code|gencode|gpu-architecture|generate-code|rdc|maxrregcount|Xptxas|ptxas-options)"
)
_IGNORED = re.compile(
    "--?(G|m64|lineinfo|use_fast_math|(expt-)?extended-lambda|expt-relaxed-constexpr)"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise usage_error(message, f"see '{self.prog} --help'")


def usage_error(message: str, remedy: str) -> InvalidInputError:
    return InvalidInputError(Diagnostic("bad-usage", message, remedy))


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="unwarp",
        description="Ports CUDA programs to portable C++ and runs them without a GPU.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"unwarp {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {}
    for name, usage, purpose in (
        ("port", "SRC... [options]", "write a self-contained C++ source tree"),
        ("run", "SRC... [options] [-- ARGS]", "port, build (cached) and run a program"),
        ("check", "SRC... [options] [-- ARGS]", "compare each launch with the original kernel's"),
        ("record", "SRC... -o FILE [options] [-- ARGS]", "save launches for later checks"),
        ("report", "PATH... [options] [-- ARGS]", "tell what ports, what blocks and what is slow"),
    ):
        commands[name] = subparsers.add_parser(
            name, usage=f"%(prog)s {usage}", help=purpose, description=purpose, allow_abbrev=False
        )
        _add_common_flags(commands[name])
    _add_own_flags(commands)
    _add_toolkit_command(subparsers.add_parser)

    if argv and argv[0] == "toolkit":  # It takes no sources.
        return parser.parse_args(argv)
    if not argv or argv[0] not in commands:
        parser.parse_args(argv[:1])
        parser.error("the command comes first")
    name, *words = argv
    end = words.index("--") if "--" in words else len(words)
    if name == "port" and end < len(words):
        commands[name].error("'unwarp port' runs nothing, so it takes no arguments after '--'")
    preset = argparse.Namespace(command=name, program_arguments=words[end + 1 :])
    # Sources and flags may alternate, which argparse cannot do through a subcommand.
    arguments = commands[name].parse_intermixed_args(list(_normalised(words[:end])), preset)
    wants_all = name == "report" and not arguments.fibers
    arguments.targets = arguments.targets or list(TARGETS if wants_all else TARGETS[:1])
    if name not in ("check", "report") and len(set(arguments.targets)) > 1:
        commands[name].error("only 'unwarp check' and 'unwarp report' take several targets")
    if name == "run" and arguments.counters is not None and arguments.targets[0] == "cpu":
        commands[name].error("--counters needs an emulated target, such as -t xpu2")
    return arguments


def _add_own_flags(commands: Mapping[str, argparse.ArgumentParser]) -> None:
    def add(names: str, *flags: str, **settings: Any) -> None:  # noqa: ANN401
        for name in names.split():
            commands[name].add_argument(*flags, **settings)

    def switch(names: str, flag: str, purpose: str) -> None:
        add(names, flag, action="store_true", help=purpose)

    add("port", "-o", "--output", metavar="DIR", help="where to write it (default: STEM-TARGET)")
    switch("port", "--force", "overwrite edited files, and files of others")
    switch("port", "--no-remarks", "do not point out the lines that stay slow")
    add("record", "-o", "--output", metavar="FILE", required=True, help="the recording to write")
    add(
        "record",
        "--on",
        choices=["reference", "gpu"],
        default="reference",
        help="what runs the kernels",
    )
    switch("run check", "--sanitize", "find bad accesses, races and divergent barriers in kernels")
    add(
        "run",
        "--counters",
        metavar="FILE",
        help="write what an emulator counted for each kernel, as JSON; '-' prints a table",
    )
    add("check", "--ported", metavar="DIR", help="check this tree, and not a fresh port")
    switch("check", "--kernels-only", "with --ported, let the tree's host code differ")
    add("check", "--against", metavar="FILE", help="compare with a recording")
    add(
        "check",
        "--tolerance",
        dest="tolerances",
        metavar="[KERNEL[.PARAMETER]=]REL[,ABS]",
        action="append",
        default=[],
        help="how far floats may differ; 'skip' in place of the numbers leaves buffers out",
    )
    add("check", "--junit", metavar="FILE", help="write the results as JUnit XML")
    add("check", "--json", metavar="FILE", help="write the results as JSON")
    add(
        "report",
        "-o",
        "--output",
        dest="outputs",
        metavar="FILE",
        action="append",
        default=[],
        help="write the report here, in the format that the suffix names; can be repeated",
    )
    add("report", "--format", choices=["text", "json", "html", "md", "sarif"], help="its format")
    add(
        "report",
        "--fail-on",
        choices=["error", "warning", "remark"],
        help="exit with status 1 if a diagnostic is this severe, or more",
    )
    switch("report", "--run", "also check and profile each program that ports")
    add("report", "--timeline", metavar="FILE", help="with --run, write a trace for Perfetto")
    add(
        "check record report",
        "--max-launches",
        metavar="N",
        type=_count,
        help="take only each kernel's first N launches",
    )
    add(
        "run check record report",
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        help="stop a program that runs longer",
    )


def _add_toolkit_command(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    purpose = "write a stand-in for a CUDA toolkit, for CMake and other builds"
    add = add_parser("toolkit", help=purpose, description=purpose, allow_abbrev=False).add_argument
    add("-o", "--output", metavar="DIR", help="where to write it (default: toolkit-TARGET)")
    add("-t", "--target", choices=TARGETS, default=TARGETS[0], help="what it builds for")
    add("--force", action="store_true", help="overwrite edited files, and files of others")


def _count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds above 0")
    return float(text)


def _add_common_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="*", metavar="SRC", help=".cu, .cpp and .c files, or folders of them")
    add(
        "-t",
        "--target",
        dest="targets",
        action="append",
        choices=TARGETS,
        help="what to port to (default: cpu; for a report, all)",
    )
    add("--strict", action="store_true", help="fail if a kernel would have to run on fibers")
    add("--fibers", action="store_true", help="run every kernel on fibers, from its original text")
    add("--lanes", choices=["native", "plain"], default="native", help="SIMD or plain C++")
    add("-p", dest="database", metavar="JSON", help="take flags from a compile_commands.json")
    add("--ignored", action="append", default=[], help=argparse.SUPPRESS)

    add = parser.add_argument_group("flags as in nvcc").add_argument

    def add_list(flag: str, dest: str, metavar: str, purpose: str) -> None:
        add(flag, dest=dest, metavar=metavar, action="append", default=[], help=purpose)

    add_list("-I", "include_dirs", "DIR", "search DIR for headers")
    for flag, metavar, verb in (("-D", "NAME[=VALUE]", "define"), ("-U", "NAME", "undefine")):
        # One list for both, because their order matters.
        add(
            flag,
            dest="macro_flags",
            metavar=metavar,
            action="append",
            default=[],
            type=flag.__add__,
            help=f"{verb} a macro",
        )
    add("-std", "--std", dest="standard", metavar="c++NN", help="C++ standard (default: c++17)")
    add("-O", dest="level", choices=list("0123sg"), help="optimisation level of host code")
    add("-g", dest="debug", action="store_true", help="let a debugger step through your sources")
    add("-fmad", "--fmad", choices=["true", "false"], help="fuse a*b+c in kernels (default: true)")
    add_list("-Xcompiler", "compiler_flags", "FLAG,...", "pass flags to the host compiler")
    add_list("-l", "libraries", "LIB", "link a library")
    add_list("-L", "library_dirs", "DIR", "search DIR for libraries")


def _normalised(words: Sequence[str]) -> Iterator[str]:
    """Respells what argparse would misread: `-Xcompiler -Wall`, or `-lineinfo` as a library."""
    remaining = iter(words)
    for word in remaining:
        flag, equals, value = word.partition("=")
        if flag in ("-Xcompiler", "--compiler-options"):
            given = value if equals else next(remaining, None)
            yield "-Xcompiler" if given is None else f"-Xcompiler={given}"
        elif _IGNORED_WITH_VALUE.fullmatch(flag):
            yield f"--ignored={flag}={value if equals else next(remaining, '')}"
        elif _IGNORED.fullmatch(word):
            yield f"--ignored={word}"
        else:
            yield word
