"""Turns code addresses into lines of the user's source."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from unwarp.build.compilers import binary_tool
from unwarp.build.runtime_files import runtime_folder
from unwarp.source.diagnostics import PortError
from unwarp.source.files import Span
from unwarp.source.reading import read_source

Frame = dict[str, Any]  # As `frame_at` writes it.

_PLACE = re.compile(r"(.+):(\d+)(?: \(discriminator \d+\))?")


class Symbols:
    def __init__(self, executable: Path, user_files: Iterable[Path]) -> None:
        self._executable = executable
        self._user_files = {os.path.realpath(path): path for path in user_files}

    def locate(self, frames: Iterable[Frame]) -> Span | None:
        """The innermost line that is the user's. Frames go from callee to caller."""
        return next(self.calls(frames), None)

    def calls(self, frames: Iterable[Frame]) -> Iterator[Span]:
        """All the lines that are the user's, those of inlined calls too."""
        for frame in frames:
            module = self._executable if frame["module"] == "" else frame["module"]
            if module is None or not Path(module).is_file():
                continue
            for line in binary_tool("addr2line", "-ie", module, hex(frame["offset"])).splitlines():
                if (place := _PLACE.fullmatch(line)) and (span := self.span(*place.groups())):
                    yield span

    def span(self, file: str, line: int | str) -> Span | None:
        """Where that line's text starts, if the file is the user's."""
        path = self._user_files.get(os.path.realpath(file))
        if path is None or path.is_relative_to(runtime_folder()) or int(line) < 1:
            return None
        try:
            text = read_source(path).data.split(b"\n")[int(line) - 1]
        except (PortError, IndexError):
            text = b""
        return Span(path, int(line), len(text) - len(text.lstrip()) + 1)
