"""Changes several files in a folder, all or none."""

import fcntl
import os
import shutil
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from unwarp.build.tree import write_files

_STAGING = ".unwarp-staging"


@contextmanager
def claimed_folder(folder: Path) -> Iterator[None]:
    """Creates the folder and keeps other ports out of it. A failure removes what was created."""
    with ExitStack() as undo:
        _make_folders(folder, undo)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            with suppress(OSError):  # Some network file systems cannot lock a folder.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
        undo.pop_all()


def commit(
    folder: Path, files: Mapping[PurePosixPath, bytes], removals: Sequence[PurePosixPath]
) -> None:
    """Writes the files aside first, so that only renames remain, and those can be undone."""
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # Left by a port that was killed.
    try:
        staging.mkdir()
        write_files(staging / "new", files)
        with _signals_deferred(), ExitStack() as undo:
            for number, name in enumerate([*removals, *files]):
                if os.path.lexists(folder / name):
                    _move(folder / name, staging / f"old{number}", undo)
                if name in files:
                    _make_folders((folder / name).parent, undo)
                    _move(staging / "new" / name, folder / name, undo)
            undo.pop_all()
    finally:
        with _signals_deferred():
            shutil.rmtree(staging, ignore_errors=True)
    for name in removals:
        for parent in name.parents[:-1]:
            _remove_if_empty(folder / parent)


def _move(source: Path, destination: Path, undo: ExitStack) -> None:
    source.rename(destination)
    undo.callback(destination.rename, source)


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for path in (*reversed(folder.parents), folder):
        if not path.exists():
            undo.callback(_remove_if_empty, path)
            path.mkdir(exist_ok=True)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _signals_deferred() -> Iterator[None]:
    previous = signal.pthread_sigmask(
        signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
