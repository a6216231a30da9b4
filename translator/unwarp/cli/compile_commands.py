"""Reads each file's flags from a compile_commands.json."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from unwarp.cli.nvcc_flags import CompileFlags, absolute, forced_include_error
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path

_FLAG = re.compile(
    r"""(?P<name>-[IDU]|-isystem|-iquote|-idirafter)=?(?P<value>.*)
      | (?P<long>--?(?:std|fmad|Xcompiler|compiler-options|(?:system-)?include(?:-path)?|pre-include
                      |(?:un)?define-macro|options-file|optf|imacros))(?:=(?P<long_value>.*))?""",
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


def read_database(path: Path) -> list[Command]:
    """`path` is the file, or the folder that holds it."""
    try:
        path = path / "compile_commands.json" if path.is_dir() else path
        return [_command(entry, path.parent) for entry in json.loads(path.read_bytes())]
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
