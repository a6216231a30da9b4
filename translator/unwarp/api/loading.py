"""`unwarp.load`: checks its arguments, and turns them into a request for a build."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import numpy as np

from unwarp.api.contents import Contents
from unwarp.api.errors import as_build_errors
from unwarp.api.module import Module
from unwarp.build.compilers import find_cxx
from unwarp.build.flags import BuildSettings
from unwarp.port import TARGETS, Options, Source
from unwarp.source.reading import check_readable

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_SOURCE_SUFFIXES = (".cu", ".xpu", ".cpp", ".cc", ".cxx", ".c")
# The runtime's headers need C++17.
_STANDARDS = dict.fromkeys(("c++11", "c++14", "c++17"), "c++17") | {"c++20": "c++20"}
_MACRO_NAME = re.compile(r"(?!\d)\w+(\([\w ,.]*\))?")


def load(
    sources: Paths,
    target: str = "cpu",
    *,
    include_dirs: Paths = (),
    defines: Mapping[str, str | int | float | None] | None = None,
    std: str = "c++17",
    fmad: bool = True,
    strict: bool = False,
) -> Module:
    """Ports and builds CUDA or XPU sources, through the cache, and loads their kernels.

    `sources` and `include_dirs` are each a path or a list of paths. `defines` maps macros to their
    values, where None is as in `-DNAME`. With `fmad=False`, kernels round `a * b` before adding to
    it. With `strict`, a kernel that would run on fibers is an error and not a BuildWarning.

    Raises BuildError for sources that are wrong, or that the target cannot take.
    """
    if target not in TARGETS:
        raise ValueError(
            f"unknown target {target!r}; the targets are {', '.join(TARGETS)}, "
            "and several sources go in a list"
        )
    if std not in _STANDARDS:
        raise ValueError(f"unknown C++ standard {std!r}; use 'c++17' or 'c++20'")
    for name, flag in (("fmad", fmad), ("strict", strict)):
        if not isinstance(flag, bool):
            raise TypeError(f"{name} must be True or False, not {flag!r}")
    folders = tuple(f for f in _paths("include_dirs", include_dirs) if not _is_toolkit(f))
    macro_flags = _macro_flags({} if defines is None else defines)
    with as_build_errors():
        paths = _sources(sources)
        options = Options(
            sources=tuple(Source(path, folders, macro_flags) for path in paths),
            compiler=find_cxx().command,
            target=target,
            standard=_STANDARDS[std],
            strict=strict,
            line_directives=target != "cpu",  # An emulator's faults point at the user's source.
            host_line_directives=True,
            fmad=fmad,
            may_fork=False,
        )
    settings = BuildSettings(
        paths[0].stem, options.standard, fmad=fmad, drops_main=True, target=target
    )
    return Module(Contents(options, settings))


def _sources(sources: Paths) -> list[Path]:
    paths = _paths("sources", sources)
    if not paths:
        raise ValueError("no source files were given")
    for path in paths:
        check_readable(path)
        if path.suffix not in _SOURCE_SUFFIXES and path.suffix.lower() != ".cu":
            raise ValueError(f"'{path}' is not a source file: {', '.join(_SOURCE_SUFFIXES)}")
    return paths


def _paths(parameter: str, given: Paths) -> list[Path]:
    """Absolute and distinct. A file keeps its own name even if it is a link, as in a compiler."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes | os.PathLike)
    distinct: dict[str, Path] = {}
    for name in list(given) if is_many else [given]:  # type: ignore[arg-type]
        if not isinstance(name, str | os.PathLike):
            raise TypeError(f"{parameter} must be a path or a list of paths, not {given!r}")
        path = Path(name).absolute()
        if ".." in path.parts:
            path = path.resolve() if path.name == ".." else path.parent.resolve() / path.name
        distinct.setdefault(os.path.realpath(path), path)
    return list(distinct.values())


def _is_toolkit(folder: Path) -> bool:
    """The headers of an installed CUDA toolkit would hide ours."""
    return os.path.lexists(folder / "crt" / "host_defines.h")


def _macro_flags(defines: Mapping[str, object]) -> tuple[str, ...]:
    if not isinstance(defines, Mapping):
        raise TypeError(f"defines must be a dict, such as {{'TILE': 16}}, not {defines!r}")
    flags = []
    for name, value in defines.items():
        if not isinstance(name, str) or not _MACRO_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not the name of a macro")
        flags.append(f"-D{name}" if value is None else f"-D{name}={_macro_text(name, value)}")
    return tuple(flags)


def _macro_text(name: str, value: object) -> str:
    # To the preprocessor, `True` would be an unknown name, and so false.
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if not isinstance(value, str | int | float | np.integer | np.floating):
        raise TypeError(f"the macro {name} needs a str, a number or None, not {value!r}")
    if re.search(r"[\0\r\n]", text := str(value)):
        raise ValueError(f"the macro {name} must be one line, not {value!r}")
    return text
