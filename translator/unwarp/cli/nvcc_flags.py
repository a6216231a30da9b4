"""What nvcc's flags mean, whether they come from the command line or a compilation database."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from unwarp.cli.arguments import usage_error
from unwarp.source.diagnostics import Diagnostic, UnsupportedError

_MACRO_FLAG = re.compile(r"-D(?!\d)[\w$]+(\([\w\s,.]*\))?(=.*)?|-U(?!\d)[\w$]+")
_MACRO_LIST = re.compile(r"""(?:(?!\d)\w+(?:=[^,(){}<>"']*)?(?:,|$))+""")
_STANDARDS = dict.fromkeys(("98", "03", "0x", "11", "1y", "14", "1z", "17"), "c++17")
_STANDARDS |= {"2a": "c++20", "20": "c++20"}
# The runtime takes the place of these.
_VENDOR_LIBRARIES = ("cuda", "cudart", "cudart_static", "cudadevrt", "nvToolsExt", "xpurt")


@dataclass
class CompileFlags:
    """Flags for compiling a file. Relative paths start from `folder`."""

    folder: Path
    include_dirs: list[Path] = field(default_factory=list)
    macro_flags: list[str] = field(default_factory=list)
    compiler_flags: list[str] = field(default_factory=list)
    standard: str | None = None
    fmad: bool | None = None
    is_cuda: bool = False  # By `-x cu`.

    def add_include_dirs(self, value: str) -> None:
        for name in [value] if os.path.lexists(self.folder / value) else value.split(","):
            path = absolute(self.folder, name)
            if not _is_toolkit(path):
                self.include_dirs.append(path)

    def add_macros(self, flag: str) -> None:
        """`flag` begins with -D or -U. As in nvcc, `-DA=1,B=2` defines two macros."""
        kind, value = flag[:2], flag[2:]
        if "\\," not in value and _MACRO_LIST.fullmatch(value):
            self.macro_flags += [kind + macro for macro in value.split(",") if macro]
        elif _MACRO_FLAG.fullmatch(flag):
            self.macro_flags.append(flag.replace("\\,", ","))
        else:
            raise usage_error(f"{flag!r} names no macro", "write -DNAME, -DNAME=VALUE or -UNAME")

    def add_compiler_flags(self, value: str) -> None:
        """The value of one -Xcompiler. Its macros and folders reach device code too, as in nvcc."""
        try:
            words = iter(_split_compiler_flags(value))
        except ValueError:
            message = f"the quotes in -Xcompiler '{value}' do not match"
            raise usage_error(message, "close the quote") from None
        for word in words:
            if word[:2] in ("-D", "-U"):
                self.add_macros(word[:2] + (word[2:] or next(words, "")))
            elif word[:2] == "-I":
                self.add_include_dirs(word[2:] or next(words, ""))
            elif word.startswith(("-include", "-imacros")):
                raise forced_include_error(word)
            else:
                self.compiler_flags.append(word)

    def set_standard(self, value: str) -> None:
        """Standards before C++17 are raised to it, since the runtime's headers need it."""
        year = re.sub(r"^(c|gnu)\+\+", "", value)
        if year == value or year not in _STANDARDS:
            raise usage_error(f"unknown C++ standard '{value}'", "use -std=c++17 or -std=c++20")
        self.standard = _STANDARDS[year]


def absolute(folder: Path, name: str) -> Path:
    """Keeps a file's own name even if it is a link, as compilers do when they look beside it."""
    path = folder / name
    if ".." not in path.parts:
        return path
    if path.name == "..":
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def library_names(values: list[str]) -> tuple[str, ...]:
    """From the values of -l."""
    names = [name for value in values for name in value.split(",")]
    for name in names:
        if not re.fullmatch(r":?[\w.+-]+", name):
            remedy = "for DIR/libNAME.a or DIR/libNAME.so, write -L DIR -l NAME"
            raise usage_error(f"'{name}' is not the name of a library", remedy)
    return tuple(name for name in names if name not in _VENDOR_LIBRARIES)


def forced_include_error(flag: str) -> UnsupportedError:
    message = f"'{flag}' is not supported: kernels would be ported without that header"
    remedy = "#include the header in the source instead"
    return UnsupportedError(Diagnostic("unsupported-flag", message, remedy))


def _is_toolkit(folder: Path) -> bool:
    """The headers of an installed CUDA toolkit would hide ours, and so would a copy of ours."""
    return any(os.path.lexists(folder / name) for name in ("crt/host_defines.h", "unwarp/abi.h"))


def _split_compiler_flags(value: str) -> list[str]:
    """Commas and spaces both separate flags, but `-Wl,-x,y` and `-fsanitize=a,b` stay whole."""
    flags = []
    for word in shlex.split(value.replace("\\,", "\0")):
        for piece in re.split(r",(?=-W[lap],)", word):
            if re.match("-W[lap],", piece):
                flags.append(piece)
            else:
                for part in re.split(",(?=-|$)", piece):
                    flags += [part] if "=" in part or part[:2] in ("-D", "-U") else part.split(",")
    return [flag.replace("\0", ",") for flag in flags if flag]
