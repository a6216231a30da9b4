"""The file in which launches are saved. docs/checking.md describes its format."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from unwarp import __version__
from unwarp.build.fingerprints import digest
from unwarp.check.launches import Dim3
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path

VERSION = 1
CHUNK_BYTES = 1 << 20  # Part of the format.
_FORMAT = "unwarp-recording"
_INDEX = "recording.json"
_SAMPLE_BYTES = 4096
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True, slots=True)
class SavedRegion:
    address: int
    size: int
    margin: int
    variable: str | None  # Its key.
    before: list[str]  # The digest of each chunk.
    after: list[str]


@dataclass(frozen=True, slots=True)
class SavedLaunch:
    kernel: str  # Its key.
    number: int
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: tuple[bytes, ...]
    regions: tuple[SavedRegion, ...]


class RecordingWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._digests: set[str] = set()
        self.launches: list[SavedLaunch] = []

    def store(self, chunks: Iterable[bytearray]) -> list[str]:
        """Memory that does not change from launch to launch is stored once."""
        digests = []
        for chunk in map(bytes, chunks):
            digests.append(name := digest(chunk))
            if name not in self._digests:
                self._digests.add(name)
                sample = chunk[:_SAMPLE_BYTES]
                shrinks = len(zlib.compress(sample, 1)) < 0.75 * len(sample)
                method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
                self._archive.writestr(zipfile.ZipInfo(f"chunks/{name}"), chunk, method, 1)
        return digests

    def finish(self, source: str, device: str) -> None:
        index = {"format": _FORMAT, "version": VERSION, "unwarp": __version__}
        index |= {
            "source": source,
            "device": device,
            "launches": list(map(_encoded, self.launches)),
        }
        self._archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index), zipfile.ZIP_DEFLATED)


@contextmanager
def new_recording(path: Path) -> Iterator[RecordingWriter]:
    """The file appears whole or not at all: only if the writer was finished."""
    draft = path.with_name(f".unwarp-{os.getpid()}.draft")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            yield RecordingWriter(archive)
            is_finished = _INDEX in archive.namelist()
        if is_finished:
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._chunk = lru_cache(maxsize=4)(self._read_chunk)
        with self._reading():
            with path.open("rb") as file:
                if file.read(2) != b"PK":
                    raise self._refusal("is not a recording")
            self._archive = zipfile.ZipFile(path)
            index = self._read_index()
            self.source: str = {"reference": "reference", "gpu": "gpu"}[index["source"]]
            self.device = str(index["device"])
            self.launches = [_decoded(launch) for launch in index["launches"]]
            for region in (region for launch in self.launches for region in launch.regions):
                self._require_chunks(region)

    def read(self, chunks: list[str], offset: int, size: int) -> bytes:
        first, last = offset // CHUNK_BYTES, (offset + size - 1) // CHUNK_BYTES
        return b"".join(map(self._chunk, chunks[first : last + 1]))[offset % CHUNK_BYTES :][:size]

    def close(self) -> None:
        self._archive.close()

    def _read_index(self) -> dict[str, Any]:
        index = json.loads(self._archive.read(_INDEX)) if _INDEX in self._archive.namelist() else {}
        if not isinstance(index, dict) or index.get("format") != _FORMAT:
            raise self._refusal("is not a recording")
        if index["version"] > VERSION:
            cause = f"has format version {index['version']}, which is newer than {VERSION}"
            raise self._refusal(cause, "upgrade unwarp")
        return index

    def _require_chunks(self, region: SavedRegion) -> None:
        for chunks in (region.before, region.after):
            sizes = [self._archive.getinfo(f"chunks/{name}").file_size for name in chunks]
            if sum(sizes) != region.size or any(size != CHUNK_BYTES for size in sizes[:-1]):
                raise ValueError("chunks of the wrong size")

    def _read_chunk(self, name: str) -> bytes:
        with self._reading():
            return self._archive.read(f"chunks/{name}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._refusal(f"cannot be read: {error.strerror}", "check its path") from None
        except (*_DAMAGE, *_MALFORMED):
            raise self._refusal("is truncated or damaged") from None

    def _refusal(self, cause: str, remedy: str = "make one with 'unwarp record'") -> Exception:
        message = f"'{display_path(self.path)}' {cause}"
        return InvalidInputError(Diagnostic("bad-recording", message, remedy))


def _encoded(launch: SavedLaunch) -> dict[str, Any]:
    return {
        "kernel": launch.kernel,
        "number": launch.number,
        "grid": launch.grid,
        "block": launch.block,
        "shared_bytes": launch.shared_bytes,
        "arguments": [argument.hex() for argument in launch.arguments],
        "regions": [
            {"address": r.address, "size": r.size, "margin": r.margin, "variable": r.variable}
            | {"before": r.before, "after": r.after}
            for r in launch.regions
        ],
    }


def _decoded(launch: dict[str, Any]) -> SavedLaunch:
    regions = (
        SavedRegion(
            _natural(r["address"]),
            _natural(r["size"]),
            min(_natural(r["margin"]), r["address"]),
            None if r["variable"] is None else str(r["variable"]),
            list(r["before"]),
            list(r["after"]),
        )
        for r in launch["regions"]
    )
    return SavedLaunch(
        str(launch["kernel"]),
        _natural(launch["number"]),
        _triple(launch["grid"]),
        _triple(launch["block"]),
        _natural(launch["shared_bytes"]),
        tuple(map(bytes.fromhex, launch["arguments"])),
        tuple(regions),
    )


def _triple(values: list[Any]) -> Dim3:
    x, y, z = map(_natural, values)
    return x, y, z


def _natural(value: object) -> int:
    if not isinstance(value, int) or not 0 <= value < 2**62:
        raise ValueError(value)
    return value
