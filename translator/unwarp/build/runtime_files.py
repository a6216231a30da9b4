"""The files of the C++ runtime, and of the tools that are linked with checked programs."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from unwarp.build.fingerprints import files_beneath, package_folder

Files = dict[PurePosixPath, bytes]  # By their paths within the runtime's folder.


def runtime_folder() -> Path:
    return package_folder("unwarp.runtime")


def runtime_files(root: Path | None = None) -> Files:
    """What a ported tree holds. `root` is such a tree's copy."""
    return _read(root or runtime_folder(), "include", "src")


def tool_files() -> Files:
    return _read(runtime_folder(), "include", "src", "tools")


def runtime_units(files: Iterable[PurePosixPath], folder: str = "src") -> list[PurePosixPath]:
    return [path for path in files if path.is_relative_to(folder) and path.suffix == ".cpp"]


def _read(root: Path, *parts: str) -> Files:
    files = (file for part in parts for file in files_beneath(root / part))
    return {PurePosixPath(file.relative_to(root)): file.read_bytes() for file in files}
