"""Finds the sources in a folder."""

import errno
import os
from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

from unwarp.build.manifest import MANIFEST, read_manifest
from unwarp.source.diagnostics import Diagnostic, PortError, Severity
from unwarp.source.reading import check_readable
from unwarp.source.rendering import display_path

SOURCE_SUFFIXES = (".cu", ".xpu", ".cpp", ".cc", ".cxx", ".c")
# A folder with one of these was written by a tool: unwarp, CMake, Meson, Python, and others.
_GENERATED = (MANIFEST.name, "CMakeCache.txt", "meson-private", "pyvenv.cfg", "CACHEDIR.TAG")


@dataclass(frozen=True, slots=True)
class Found:
    sources: tuple[Path, ...]  # Sorted. Each is readable, and is listed once under any name.
    passed_over: tuple[Diagnostic, ...]  # Warnings.


def is_source(path: Path) -> bool:
    # Windows users may write .CU. Other capitals are left out: to a compiler, .C means C++.
    return path.suffix in SOURCE_SUFFIXES or path.suffix.lower() == ".cu"


def find_sources(folder: Path) -> Found:
    """Follows links, and never raises.

    Hidden files, build folders and ported trees are left out without a word.
    """
    sources, passed_over = [], []
    seen = set(map(os.path.realpath, _written_by_unwarp(folder)))
    pending = deque([folder])
    while pending:
        path = pending.popleft()
        real = os.path.realpath(path)
        if path != folder and _leads_in_a_circle(path):
            passed_over.append(_loop(path))
        elif real in seen:
            continue
        elif os.path.isdir(path):  # noqa: PTH112 - this one survives a lack of permission.
            try:
                children = _children(path, is_root=path == folder)
            except OSError as error:
                passed_over.append(_unreadable_folder(path, error))
                continue
            seen.add(real)
            for child in reversed(children):
                # Links come last, so that a file is known by its own name if it has one here.
                (pending.append if os.path.islink(child) else pending.appendleft)(child)  # noqa: PTH114
        elif is_source(path):
            seen.add(real)
            try:
                check_readable(path)
                sources.append(path)
            except PortError as error:
                passed_over += (replace(d, severity=Severity.WARNING) for d in error.diagnostics)
    return Found(tuple(sorted(sources)), tuple(passed_over))


def _children(folder: Path, *, is_root: bool) -> list[Path]:
    names = {child.name for child in folder.iterdir()}
    is_built_in_place = "CMakeLists.txt" in names and MANIFEST.name not in names
    if not is_root and not is_built_in_place and names.intersection(_GENERATED):
        return []
    return [folder / name for name in sorted(names - {"CMakeFiles"}) if name[0] != "."]


def _written_by_unwarp(folder: Path) -> list[Path]:
    """A port may have been written among its own sources."""
    try:
        return [folder / name for name in read_manifest(folder) or ()]
    except OSError:
        return []


def _leads_in_a_circle(path: Path) -> bool:
    """A link to itself, or to a folder on the way to it."""
    try:
        path.stat()
    except OSError as error:
        return error.errno == errno.ELOOP
    if not path.is_symlink():
        return False
    real = os.path.realpath(path)
    return any(Path(os.path.realpath(parent)).is_relative_to(real) for parent in path.parents)


def _loop(link: Path) -> Diagnostic:
    message = f"the link '{display_path(link)}' leads in a circle, and is not followed"
    remedy = "remove the link, or name the sources themselves"
    return Diagnostic("symlink-loop", message, remedy, severity=Severity.WARNING)


def _unreadable_folder(folder: Path, error: OSError) -> Diagnostic:
    message = f"cannot read the folder '{display_path(folder)}': {error.strerror}"
    remedy = "check its permissions, or name the sources themselves"
    return Diagnostic("unreadable-file", message, remedy, severity=Severity.WARNING)
