"""The files of the C++ runtime, as installed with unwarp."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from unwarp.build.fingerprints import files_beneath, package_folder


def runtime_folder() -> Path:
    return package_folder("unwarp.runtime")


def runtime_files() -> dict[PurePosixPath, bytes]:
    """By their paths within the runtime's folder."""
    root = runtime_folder()
    files = (file for part in ("include", "src") for file in files_beneath(root / part))
    return {PurePosixPath(file.relative_to(root)): file.read_bytes() for file in files}


def runtime_units(files: Iterable[PurePosixPath]) -> list[PurePosixPath]:
    return [path for path in files if path.parts[0] == "src" and path.suffix == ".cpp"]
