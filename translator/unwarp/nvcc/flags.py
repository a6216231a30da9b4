"""Reads nvcc's command line."""

import os
import re
import shlex
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from pathlib import Path

from unwarp.cli.arguments import usage_error
from unwarp.cli.nvcc_flags import CompileFlags, forced_include_error, library_names
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, UnsupportedError

# Each word lists one flag's spellings, and ends with `=` if the flag takes a value.
_OBEYED = """
    c|compile dc|device-c dw|device-w dlink|device-link link lib E|preprocess
    M|generate-dependencies MM|generate-nonsystem-dependencies
    MD|generate-dependencies-with-compile MMD|generate-nonsystem-dependencies-with-compile
    MF|dependency-output= MT|dependency-target-name= MP|generate-dependency-targets
    o|output-file= odir|output-directory= x= std= O|optimize= g|debug G|device-debug pg|profile
    D|define-macro= U|undefine-macro= I|include-path= isystem|system-include=
    include|pre-include= l|library= L|library-path= shared cudart= ccbin|compiler-bindir=
    Xcompiler|compiler-options= Xlinker|linker-options= rdc|relocatable-device-code= fmad=
    default-stream= ftemplate-depth= w|disable-warnings v|verbose h|help V|version
    optf|options-file= forward-unknown-to-host-compiler|forward-unknown-opts
    forward-unknown-to-host-linker
"""
# These choose a GPU, tune code for one, allow what is allowed anyway, or permit less precision.
_WITHOUT_EFFECT = """
    arch|gpu-architecture= code|gpu-code= gencode|generate-code= m|machine= m64 maxrregcount=
    Xptxas|ptxas-options= Xnvlink|nvlink-options= Xfatbin= Xcudafe= Xcicc= cudadevrt=
    use_fast_math ftz= prec-div= prec-sqrt= extra-device-vectorization restrict dopt=
    extended-lambda|expt-extended-lambda expt-relaxed-constexpr lineinfo|generate-line-info
    src-in-ptx|source-in-ptx res-usage|resource-usage dlto|dlink-time-opt lto t|threads=
    split-compile= Ofc|Ofast-compile= keep|save-temps keep-dir= objtemp|objdir-as-tempdir
    allow-unsupported-compiler use-local-env no-compress compress-mode= nodlink|no-device-link
    ftemplate-backtrace-limit= static-global-template-stub= device-entity-has-hidden-visibility=
    Werror= Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this
    Wno-deprecated-declarations Wno-deprecated-gpu-targets diag-error= diag-suppress= diag-warn=
    err-no|display-error-number no-err-no|no-display-error-number brief-diag|brief-diagnostics=
"""
_REFUSED = """
    cuda cubin fatbin ptx optix-ir ltoir run run-args= dryrun clean|clean-targets
    r|relocatable-link e|entries= arch-ls|list-gpu-arch code-ls|list-gpu-code
    arbin|archiver-binary= Xarchive|archive-options=
"""
_JOINED = re.compile("-(isystem|[IDUlLOx])(.+)", re.DOTALL)
_CHOICES = {
    "x": ("c", "c++", "cu"),
    "rdc": ("true", "false"),
    "fmad": ("true", "false"),
    "cudart": ("none", "shared", "static"),
    "default-stream": ("legacy", "null", "per-thread"),
    "O": (*"0123456789sg", "fast"),
}
_MOST_OPTION_FILES = 1000


@dataclass(frozen=True, slots=True)
class _Flag:
    name: str
    takes_value: bool


def _table(text: str) -> dict[str, _Flag]:
    words = ((word.rstrip("=").split("|"), word.endswith("=")) for word in text.split())
    return {name: _Flag(names[0], takes) for names, takes in words for name in names}


_REFUSED_FLAGS = _table(_REFUSED)
_FLAGS = _table(_OBEYED + _WITHOUT_EFFECT) | _REFUSED_FLAGS


class Phase(Enum):
    """Where the work stops. If several are asked for, the first of these counts."""

    HELP = ("h",)
    VERSION = ("V",)
    DEPENDENCIES = ("M", "MM")
    PREPROCESS = ("E",)
    COMPILE = ("c", "dc", "dw")
    DEVICE_LINK = ("dlink",)
    ARCHIVE = ("lib",)
    LINK = ("link",)


@dataclass
class Invocation:
    inputs: list[str] = field(default_factory=list)
    # Paths stay relative where they were given so, because Make tells such names apart.
    flags: CompileFlags = field(default_factory=lambda: CompileFlags(Path()))
    system: CompileFlags = field(default_factory=lambda: CompileFlags(Path()))  # From -isystem.
    libraries: list[str] = field(default_factory=list)
    library_dirs: list[str] = field(default_factory=list)
    linker_flags: list[str] = field(default_factory=list)
    given: dict[str, str] = field(default_factory=dict)  # Each flag's last value, by its name.

    @property
    def phase(self) -> Phase:
        return next((phase for phase in Phase if self.has(*phase.value)), Phase.LINK)

    @property
    def is_relocatable(self) -> bool:
        return self.has("dc") or (self.given.get("rdc") == "true" and not self.has("dw"))

    def has(self, *names: str) -> bool:
        return any(name in self.given for name in names)


def parse_invocation(argv: Sequence[str]) -> Invocation:
    invocation, words = Invocation(), deque(argv)
    unknown, option_files = [], 0
    while words:
        word = words.popleft()
        if not word.startswith("-"):
            # To the host's tools, @NAME would mean a file of options.
            invocation.inputs += filter(None, ["./" * word.startswith("@") + word])
        elif (option := _option(word, words)) is None:
            unknown.append(word)
        elif option[0] == "optf":
            option_files += 1
            words.extendleft(reversed(_read_option_files(option[1], option_files)))
        else:
            _obey(invocation, *option)
    if invocation.has("forward-unknown-to-host-compiler"):
        invocation.flags.add_compiler_flags(shlex.join(unknown))
    elif invocation.has("forward-unknown-to-host-linker"):
        invocation.linker_flags += unknown
    elif unknown:
        raise InvalidInputError(*map(_unknown_flag, unknown))
    _take_back_own_flags(invocation)
    return invocation


def _option(word: str, following: deque[str]) -> tuple[str, str] | None:
    """The flag's name and value."""
    spelling, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
    flag = _FLAGS.get(spelling)
    if flag is None or (equals and not flag.takes_value):
        joined = _JOINED.fullmatch(word)
        return (joined[1], joined[2]) if joined else None
    if spelling in _REFUSED_FLAGS:
        message = f"'{word}' is nvcc's, but unwarp-nvcc has nothing to match it"
        remedy = "leave out that step; unwarp-nvcc makes objects, libraries and programs"
        raise UnsupportedError(Diagnostic("unsupported-flag", message, remedy))
    if flag.takes_value and not equals:
        if not following:
            raise usage_error(f"'{word}' needs a value", "give it one")
        value = following.popleft()
    return flag.name, value


def _obey(invocation: Invocation, name: str, value: str) -> None:
    if value not in _CHOICES.get(name, (value,)):
        raise usage_error(f"-{name} cannot be '{value}'", f"use {', '.join(_CHOICES[name])}")
    invocation.given[name] = value
    flags = invocation.flags
    match name:
        case "D" | "U":
            flags.add_macros(f"-{name}{value}")
        case "I":
            flags.add_include_dirs(value)
        case "isystem":
            invocation.system.add_include_dirs(value)
        case "include":
            raise forced_include_error(f"-include {value}")
        case "std":
            flags.set_standard(value)
        case "Xcompiler":
            flags.add_compiler_flags(value)
        case "g" | "pg" | "w":
            flags.compiler_flags.append(f"-{name}")
        case "ftemplate-depth":
            flags.compiler_flags.append(f"-{name}={value}")
        case "default-stream" if value == "per-thread":
            flags.add_macros("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1")
        case "l":
            invocation.libraries += library_names([value])
        case "L":
            invocation.library_dirs += [value] if os.path.lexists(value) else value.split(",")
        case "Xlinker":
            pieces = (piece for word in _split(value, "-Xlinker") for piece in word.split(","))
            invocation.linker_flags += (w for piece in pieces if piece for w in ("-Xlinker", piece))


def _take_back_own_flags(invocation: Invocation) -> None:
    """The host compiler gets a ported copy, whose dependencies are of no use to the build."""
    words, kept = deque(invocation.flags.compiler_flags), []
    while words:
        word = words.popleft()
        if joined := re.fullmatch("-(M[FT])(.+)", word):
            _obey(invocation, joined[1], joined[2])
        elif re.fullmatch(r"-(MM?D|M[PFT]|std=\w+\+\+\w+)", word) and (own := _option(word, words)):
            _obey(invocation, *own)
        else:
            kept.append(word)
    invocation.flags.compiler_flags = kept


def _read_option_files(value: str, count: int) -> list[str]:
    if count > _MOST_OPTION_FILES:
        raise usage_error(f"the options file '{value}' includes itself", "remove that line")
    words = []
    for name in [value] if os.path.lexists(value) else value.split(","):
        try:
            text = os.fsdecode(Path(name).read_bytes()).removeprefix("\ufeff")
        except OSError as error:
            message = f"cannot read the options file '{name}': {error.strerror}"
            raise usage_error(message, "check its name") from None
        if "\0" in text:
            raise usage_error(f"the options file '{name}' is not text", "save it as UTF-8")
        words += _split(text, f"the options file '{name}'")
    return words


def _split(text: str, origin: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise usage_error(f"the quotes in {origin} do not match", "close the quote") from None


def _unknown_flag(word: str) -> Diagnostic:
    remedy = f"if it is meant for the host compiler, write -Xcompiler {shlex.quote(word)}"
    for near in get_close_matches(word.lstrip("-").partition("=")[0], _FLAGS, n=1, cutoff=0.8):
        remedy = f"did you mean '{'--' if word[:2] == '--' else '-'}{near}'? Or, {remedy}"
    return Diagnostic("unknown-flag", f"unknown flag '{word}'", remedy)
