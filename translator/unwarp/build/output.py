"""Puts a ported tree into the user's folder, without harming anything of theirs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from unwarp.build.fingerprints import digest, file_digest
from unwarp.build.manifest import MANIFEST, manifest_text, read_manifest
from unwarp.build.transaction import claimed_folder, commit
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path

_ELSEWHERE = "choose another folder with -o"


def write_tree(
    folder: Path, files: Mapping[PurePosixPath, bytes], inputs: Iterable[Path], *, force: bool
) -> None:
    """Writes all of `files` or none. Those that are up to date keep their times."""
    try:
        with claimed_folder(folder):
            _update(folder, files, {_identity(path) for path in inputs} - {None}, force)
    except OSError as error:
        message = f"cannot write to '{display_path(folder)}': {error.strerror}"
        remedy = f"make sure that it is a writable folder with free space, or {_ELSEWHERE}"
        raise InvalidInputError(Diagnostic("cannot-write-output", message, remedy)) from None


def _update(
    folder: Path,
    files: Mapping[PurePosixPath, bytes],
    inputs: set[tuple[int, int] | None],
    force: bool,
) -> None:
    written = read_manifest(folder)
    if written is None and not force:
        message = f"'{display_path(folder / MANIFEST)}' is damaged, or from a newer unwarp"
        remedy = f"{_ELSEWHERE}, or overwrite the tree with --force"
        raise InvalidInputError(Diagnostic("output-conflict", message, remedy))
    written = written or {}

    changed = {}
    problems = []
    for name, data in {**files, MANIFEST: manifest_text(files)}.items():
        path = folder / name
        if _identity(path) in inputs:
            message = f"'{display_path(path)}' is an input, and the port would overwrite it"
            problems.append(Diagnostic("output-overwrites-input", message, _ELSEWHERE))
        elif file_digest(path) != digest(data):
            changed[name] = data
            if problem := _conflict(folder, name, written, force or name == MANIFEST):
                problems.append(problem)
    if problems:
        raise InvalidInputError(*dict.fromkeys(problems))
    stale = [
        name
        for name in written.keys() - files.keys()
        if _is_unedited(folder, name, written) and _identity(folder / name) not in inputs
    ]
    commit(folder, changed, sorted(stale))


def _conflict(
    folder: Path, name: PurePosixPath, written: Mapping[PurePosixPath, str], force: bool
) -> Diagnostic | None:
    path = folder / name
    files_in_the_way = (
        folder / parent
        for parent in name.parents
        if os.path.lexists(folder / parent) and not (folder / parent).is_dir()
    )
    if obstacle := path if path.is_dir() else next(files_in_the_way, None):
        needed = "file" if obstacle == path else "folder"
        message = f"'{display_path(obstacle)}' is where the port needs a {needed}"
        return Diagnostic("output-conflict", message, f"move it away, or {_ELSEWHERE}")
    if force or not os.path.lexists(path) or _is_unedited(folder, name, written):
        return None
    cause = "was edited after unwarp wrote it" if name in written else "was not written by unwarp"
    remedy = f"move it away, {_ELSEWHERE}, or overwrite it with --force"
    return Diagnostic("output-conflict", f"'{display_path(path)}' {cause}", remedy)


def _is_unedited(folder: Path, name: PurePosixPath, written: Mapping[PurePosixPath, str]) -> bool:
    path = folder / name
    return name in written and not path.is_symlink() and file_digest(path) == written[name]


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every path that leads to one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
