"""Finishes the objects whose kernels use device code in other files.

Kernels are ported with their callees inlined, so such a source is ported only now, when the other
files are known. They are read where they were compiled, and must not have changed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unwarp.build.fingerprints import file_digest
from unwarp.nvcc.objects import make_code
from unwarp.nvcc.records import Record, read_records
from unwarp.port import providers_of
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path


@dataclass
class DeviceLink:
    objects: list[Path] = field(default_factory=list)  # For the objects that were named,
    members: list[Path] = field(default_factory=list)  # and for those in archives.
    warnings: list[Diagnostic] = field(default_factory=list)


def link_device_code(files: Sequence[Path], target: str, scratch: Path) -> DeviceLink:
    """`files` are objects and archives."""
    found = [
        (record, file)
        for file in sorted(files, key=is_archive)  # An object's definition hides a member's.
        for record in read_records(file, target)
    ]
    records = {record.compilation.source: record for record, _ in found if record.relocatable}
    links = {source: r.relocatable.links for source, r in records.items() if r.relocatable}
    finished = {record.link_symbol for record, _ in found if not record.is_waiting}
    result = DeviceLink()
    for record, file in found:
        if record.link_symbol not in finished:
            finished.add(record.link_symbol)
            providers = providers_of(links[record.compilation.source], links)
            _require_unchanged([record, *(records[source] for source in providers)])
            destination = scratch / f"linked-{len(finished)}.o"
            result.warnings += make_code(record, providers, destination)
            (result.members if is_archive(file) else result.objects).append(destination)
    return result


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"!<"


def _require_unchanged(records: Iterable[Record]) -> None:
    for record in records:
        assert record.relocatable is not None
        for name, expected in record.relocatable.digests.items():
            if (found := file_digest(name)) != expected:
                source = display_path(record.compilation.source.path)
                event = "is gone" if found is None else "has changed"
                message = f"'{display_path(Path(name))}' {event} since '{source}' was compiled"
                remedy = f"compile '{source}' again; the device link reads its text"
                raise InvalidInputError(Diagnostic("stale-object", message, remedy))
