"""Reads each file's flags from a compile_commands.json."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from unwarp.cli.folders import is_source
from unwarp.cli.nvcc_flags import CompileFlags, absolute, forced_include_error
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, Severity
from unwarp.source.rendering import display_path

_FLAG = re.compile(
    r"""(?P<name>-[IDU]|-isystem|-iquote|-idirafter)=?(?P<value>.*)
      | (?P<long>--?(?:std|fmad|Xcompiler|compiler-options|(?:system-)?include(?:-path)?|pre-include
                      |(?:un)?define-macro|options-file|optf|imacros|x))(?:=(?P<long_value>.*))?""",
    re.VERBOSE | re.DOTALL,
)
_INCLUDE_FLAGS = ("I", "isystem", "iquote", "idirafter", "include-path", "system-include")
_MACRO_FLAGS = {"D": "-D", "define-macro": "-D", "U": "-U", "undefine-macro": "-U"}
# Flags without a value that change what host code means.
_HOST_FLAGS = ("-fopenmp", "-fsigned-char", "-funsigned-char", "-fpermissive")
_DEEPEST_RESPONSE_FILE = 8


@dataclass(frozen=True, slots=True)
class Command:
    source: Path
    folder: Path
    words: list[str]


class Database:
    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands: dict[str, list[Command]] = {}  # By their sources' real paths.
        for command in commands:
            self._commands.setdefault(os.path.realpath(command.source), []).append(command)

    def __contains__(self, source: Path) -> bool:
        return os.path.realpath(source) in self._commands

    def sources(self, folders: Sequence[Path], found: Sequence[Path]) -> list[Path]:
        """Those beneath the folders or `found` through their links. All, without folders."""
        places = [os.path.realpath(path) for path in (*folders, *found)]
        sources = [
            first.source
            for real, (first, *_) in self._commands.items()
            if is_source(first.source) and any(map(Path(real).is_relative_to, places or ["/"]))
        ]
        if gone := [source for source in sources if not os.path.exists(source)]:  # noqa: PTH110
            others = f", nor do {len(gone) - 1} more of its files" * (len(gone) > 1)
            cause = f"'{display_path(gone[0])}' does not exist{others}"
            raise _bad_database(f"the compilation database is stale: {cause}")
        return sources

    def flags(self, source: Path) -> CompileFlags:
        return flags_for(source, self._commands.get(os.path.realpath(source), []))

    def ambiguity(self, source: Path) -> Diagnostic | None:
        """A warning, if the build compiles the source in ways that differ."""
        commands = self._commands.get(os.path.realpath(source), [])
        macros = (
            (v for n, v in _options(c.words[1:], c.folder) if n in _MACRO_FLAGS) for c in commands
        )
        versions = list(map(set, macros))
        if not versions or not (differing := set.union(*versions) - set.intersection(*versions)):
            return None
        message = (
            f"the database compiles '{display_path(source)}' {len(commands)} times, with and "
            f"without {', '.join(sorted(differing))}; its first entry is used"
        )
        remedy = "to choose another, remove the entries before it, or pass -D and -U"
        return Diagnostic("several-entries", message, remedy, severity=Severity.WARNING)


def read_database(path: Path) -> list[Command]:
    """`path` is the file, or the folder that holds it."""
    try:
        path = path / "compile_commands.json" if path.is_dir() else path
        entries = json.loads(path.read_bytes())
        if not isinstance(entries, list):
            raise TypeError
        return [_command(entry, path.parent) for entry in entries]
    except OSError as error:
        raise _bad_database(f"cannot read '{display_path(path)}': {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise _bad_database(f"cannot read '{display_path(path)}': {error}") from None
    except TypeError:
        shape = "a list of objects with 'directory', 'file', and 'command' or 'arguments'"
        raise _bad_database(f"'{display_path(path)}' is not {shape}") from None


def _command(entry: object, base: Path) -> Command:
    match entry:
        case {"directory": str(folder), "file": str(file), "arguments": list(words)}:
            pass
        case {"directory": str(folder), "file": str(file), "command": str(command)}:
            words = shlex.split(command)
        case _:
            raise TypeError
    if "\0" in "".join([folder, file, *words]):
        raise TypeError
    return Command(absolute(base / folder, file), base / folder, words)


def flags_for(source: Path, commands: list[Command]) -> CompileFlags:
    """From the first command that compiles `source`."""
    real = os.path.realpath(source)
    command = next((each for each in commands if os.path.realpath(each.source) == real), None)
    if command is None:
        raise _bad_database(f"the compilation database has no entry for '{display_path(source)}'")
    flags = CompileFlags(command.folder)
    for name, value in _options(command.words[1:], command.folder):
        if name in _INCLUDE_FLAGS:
            flags.add_include_dirs(value)
        elif name in _MACRO_FLAGS:
            flags.add_macros(_MACRO_FLAGS[name] + value)
        elif name in ("Xcompiler", "compiler-options"):
            flags.add_compiler_flags(value)
        elif name == "std" and "++" in value:
            flags.set_standard(value)
        elif name == "x":
            flags.is_cuda = value in ("cu", "cuda")
        elif name == "fmad":
            flags.fmad = value != "false"
        elif name in ("include", "pre-include", "imacros"):
            raise forced_include_error(f"-include {value}")
    return flags


def _options(words: list[str], folder: Path, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The flags that matter to us, as names without dashes and values."""
    remaining = iter(words)
    for word in remaining:
        if word in _HOST_FLAGS:
            name, value = "Xcompiler", word
        elif word.startswith("@"):
            name, value = "options-file", word[1:]
        elif match := _FLAG.fullmatch(word):
            name = (match["name"] or match["long"]).lstrip("-")
            value = match["value"] or match["long_value"] or next(remaining, "")
        else:
            continue
        if name in ("options-file", "optf"):
            yield from _options(_response_file(folder / value, depth), folder, depth + 1)
        else:
            yield name, value


def _response_file(path: Path, depth: int) -> list[str]:
    if depth > _DEEPEST_RESPONSE_FILE:
        raise _bad_database(f"the response file '{display_path(path)}' includes itself")
    try:
        return shlex.split(os.fsdecode(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise _bad_database(f"cannot read the response file '{path.name}': {error}") from None


def _bad_database(message: str) -> InvalidInputError:
    remedy = "generate it again (cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON), or pass -I and -D"
    return InvalidInputError(Diagnostic("bad-compile-commands", message, remedy))
