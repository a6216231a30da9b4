"""The file in which launches are saved. docs/recordings.md describes its format."""

import json
import os
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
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
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError)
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
    path = Path(os.path.realpath(path))  # A link to the recording stays a link.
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
        self._require_signature()
        with self._reading(), ExitStack() as on_failure:
            self._archive = on_failure.enter_context(zipfile.ZipFile(path))
            index = self._read_index()
            self.source: str = {"reference": "reference", "gpu": "gpu"}[index["source"]]
            self.device = str(index["device"])
            self.launches = [_decoded(launch) for launch in index["launches"]]
            self._require_chunks()
            on_failure.pop_all()

    def read(self, chunks: list[str], offset: int, size: int) -> bytes:
        first, last = offset // CHUNK_BYTES, (offset + size - 1) // CHUNK_BYTES
        return b"".join(map(self._chunk, chunks[first : last + 1]))[offset % CHUNK_BYTES :][:size]

    def close(self) -> None:
        self._archive.close()

    def _require_signature(self) -> None:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise self._refusal("is not a regular file", "check its path")
            with self.path.open("rb") as file:
                signature = file.read(2)
        except OSError as error:
            raise self._refusal(f"cannot be read: {error.strerror}", "check its path") from None
        if signature != b"PK":
            raise self._refusal("is not a recording")

    def _read_index(self) -> dict[str, Any]:
        index = json.loads(self._member(_INDEX)) if _INDEX in self._archive.namelist() else {}
        if not isinstance(index, dict) or index.get("format") != _FORMAT:
            raise self._refusal("is not a recording")
        if _natural(index["version"], lowest=1) > VERSION:
            cause = f"has format version {index['version']}, which is newer than {VERSION}"
            raise self._refusal(cause, "upgrade unwarp")
        return index

    def _require_chunks(self) -> None:
        """Reads each once, so that damage is found before anything is built or compared."""
        size_of = cache(lambda name: len(self._read_chunk(name)))
        for region in (region for launch in self.launches for region in launch.regions):
            for chunks in (region.before, region.after):
                sizes = list(map(size_of, chunks))
                if sum(sizes) != region.size or any(size != CHUNK_BYTES for size in sizes[:-1]):
                    raise ValueError("chunks of the wrong size")

    def _read_chunk(self, name: str) -> bytes:
        with self._reading():
            if self._archive.getinfo(f"chunks/{name}").file_size > CHUNK_BYTES:
                raise ValueError("too large a chunk")
            return self._member(f"chunks/{name}")

    def _member(self, name: str) -> bytes:
        if self._archive.getinfo(name).compress_type not in _METHODS:
            raise ValueError("an unknown compression")
        return self._archive.read(name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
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
    regions = tuple(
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
    extents = sorted((region.address, region.address + region.size) for region in regions)
    if any(end > start for (_, end), (start, _) in pairwise(extents)):
        raise ValueError("regions that overlap")
    return SavedLaunch(
        str(launch["kernel"]),
        _natural(launch["number"]),
        _triple(launch["grid"]),
        _triple(launch["block"]),
        _natural(launch["shared_bytes"]),
        tuple(map(bytes.fromhex, launch["arguments"])),
        regions,
    )


def _triple(values: list[Any]) -> Dim3:
    x, y, z = (_natural(value, bits=32) for value in values)
    return x, y, z


def _natural(value: object, *, lowest: int = 0, bits: int = 62) -> int:
    if not isinstance(value, int) or not lowest <= value < 2**bits:
        raise ValueError(value)
    return value
