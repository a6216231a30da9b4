"""Decides where each file goes in a ported tree. The user's folders keep their arrangement."""

import os
import posixpath
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

_SOURCE_DIR = PurePosixPath("src")


class Layout:
    def __init__(self, files: Collection[Path]) -> None:
        self._root = Path(os.path.commonpath([file.parent for file in files]))
        self._taken = {self.of(file) for file in files}
        self._folders = {folder for file in files for folder in file.parents}

    def of(self, path: Path) -> PurePosixPath:
        return _SOURCE_DIR / path.relative_to(self._root).as_posix()

    def claim(self, source: Path, suffix: str) -> PurePosixPath:
        """A new file beside a source, named after it."""
        original = self.of(source)
        path = original.with_suffix(suffix)
        if path in self._taken:
            path = original.with_name(original.name + suffix)
        while path in self._taken:
            path = path.with_stem(path.stem + "_")
        self._taken.add(path)
        return path

    def include_dirs(self, folders: Iterable[Path]) -> tuple[PurePosixPath, ...]:
        """Those of the folders that hold any file of the tree."""
        return tuple(self.of(folder) for folder in folders if self.has_folder(folder))

    def has_folder(self, folder: Path) -> bool:
        return folder in self._folders and folder.is_relative_to(self._root)

    def finds(self, name: str, folders: Iterable[Path], header: Path) -> bool:
        """Whether an #include of `name` still leads to the header, in the tree."""
        for folder in filter(self.has_folder, folders):
            reached = folder
            for part in PurePosixPath(name).parts[:-1]:
                reached = reached.parent if part == ".." else reached / part
                if not self.has_folder(reached):
                    break
            else:
                if reached / PurePosixPath(name).name == header:
                    return True
        return False

    def path_between(self, includer: Path, header: Path) -> str:
        return posixpath.relpath(self.of(header), self.of(includer).parent)
