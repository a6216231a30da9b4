"""The cache's folder: entries, their locks and records, and the bound on its size."""

import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unwarp.build.fingerprints import files_beneath

_FORMAT = "v1"
_KINDS = ("programs", "objects", "runtimes", "headers", "drafts", "toolkits")
_SIZE_LIMIT = 1 << 30
_IN_USE_SECONDS = 600  # A run uses its entries for a moment without holding their locks.
_TRIM_INTERVAL_SECONDS = 60
_ABANDONED_SECONDS = 7 * 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("UNWARP_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("unwarp")


@dataclass(frozen=True, slots=True)
class Entry:
    """A folder in the cache. Its record is written last, so one without a record is unfinished."""

    folder: Path

    def read_record(self) -> dict[str, Any] | None:
        try:
            record = json.loads((self.folder / "record.json").read_bytes())
        except (OSError, ValueError):
            return None
        return record if isinstance(record, dict) else None

    def write_record(self, record: dict[str, Any]) -> None:
        draft = self.folder / "record.draft"
        draft.write_text(json.dumps(record), encoding="ascii")
        draft.replace(self.folder / "record.json")

    def reset(self) -> None:
        """Leaves the folder empty."""
        self.remove()
        self.folder.mkdir(parents=True, exist_ok=True)

    def remove(self) -> None:
        (self.folder / "record.json").unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def mark_used(self) -> None:
        with suppress(OSError):  # A read-only cache still serves what it has.
            os.utime(self.folder)

    @contextmanager
    def locked(self, timeout: float = -1) -> Iterator[None]:
        """Lock a program before a runtime, and either before an object."""
        from filelock import FileLock  # Slow to import, and a cached run takes no lock.

        # Lock files cannot be deleted safely, so entries share a bounded number of them.
        kind = self.folder.parent
        path = kind.parent / "locks" / f"{kind.name}-{self.folder.name[:3]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path, timeout=timeout):
            yield


@dataclass(frozen=True, slots=True)
class Cache:
    folder: Path

    def entry(self, kind: str, key: str) -> Entry:
        assert kind in _KINDS
        return Entry(self.folder / _FORMAT / kind / key)

    def scratch(self) -> Path:
        """For temporary folders. The system's own may forbid running programs."""
        folder = self.folder / _FORMAT / "scratch"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def trim(self, limit: int = _SIZE_LIMIT) -> None:
        """Removes the entries that have gone unused for longest, until the rest fit."""
        marker = self.folder / _FORMAT / "trimmed"
        if _age(marker) < _TRIM_INTERVAL_SECONDS:
            return
        marker.touch()
        for folder in self.scratch().iterdir():
            if _age(folder) > _ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        sizes = {entry: _size(entry.folder) for entry in self._entries()}
        excess = sum(sizes.values()) - limit
        for entry in sorted(sizes, key=lambda entry: _age(entry.folder), reverse=True):
            if excess <= 0:
                break
            with suppress(TimeoutError), entry.locked(timeout=0):
                if _age(entry.folder) > _IN_USE_SECONDS:
                    entry.remove()
                    excess -= sizes[entry]

    def _entries(self) -> Iterator[Entry]:
        for kind in _KINDS:
            for folder in (self.folder / _FORMAT / kind).glob("*"):
                if re.fullmatch("[0-9a-f]{32}", folder.name):
                    yield Entry(folder)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


def _size(folder: Path) -> int:
    total = 0
    for file in files_beneath(folder):
        with suppress(FileNotFoundError):  # Another run may be rebuilding it.
            total += file.stat().st_size
    return total
