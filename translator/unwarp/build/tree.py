"""The files of a ported tree."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from unwarp.build.cmake import cmake_files
from unwarp.build.flags import BuildSettings
from unwarp.build.runtime_files import runtime_files, runtime_units
from unwarp.port import Port


def tree_files(port: Port, settings: BuildSettings) -> dict[PurePosixPath, bytes]:
    runtime = runtime_files()
    units = ["runtime" / path for path in runtime_units(runtime)]
    return {
        **port.files,
        **{"runtime" / path: data for path, data in runtime.items()},
        **cmake_files(port, settings, units),
    }


def write_files(folder: Path, files: Mapping[PurePosixPath, bytes]) -> None:
    for name, data in files.items():
        if name.is_absolute() or ".." in name.parts:
            raise ValueError(f"'{name}' is outside the tree")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
