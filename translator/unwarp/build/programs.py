"""Gives `unwarp run` its executable: from the cache, or by porting and building.

A cached run executes little besides this module, so it imports the rest only on a miss.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unwarp.build.cache import Cache, Entry
from unwarp.build.compilers import find_cc, find_cxx
from unwarp.build.fingerprints import (
    changed_since,
    cpu_fingerprint,
    file_digest,
    key_of,
    now,
    own_fingerprint,
    stamp,
    stamps_hold,
)
from unwarp.build.flags import BuildSettings, is_c
from unwarp.port import Options, Port
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, Severity
from unwarp.source.files import Span


@dataclass(frozen=True, slots=True)
class Program:
    executable: Path
    warnings: tuple[Diagnostic, ...]


def obtain_program(
    cache: Cache,
    options: Options,
    settings: BuildSettings,
    translate: Callable[[], Port],
    progress: Callable[[str], None],
) -> Program:
    entry = cache.entry("programs", _key(options, settings))
    executable = entry.folder / "bin" / settings.name
    if program := _cached(entry, executable):
        return program
    progress("Waiting for another run to build this program")
    with entry.locked():
        if program := _cached(entry, executable):
            return program
        progress("Porting")
        program = _build(cache, entry, executable, settings, translate, progress)
    cache.trim()
    return program


def _key(options: Options, settings: BuildSettings) -> str:
    has_c = any(is_c(source.path) for source in options.sources)
    compilers = (find_cxx(), find_cc() if has_c else None)
    # The user's own flags may hold relative paths.
    folder = Path.cwd() if settings.compiler_flags else None
    return key_of(options, settings, compilers, folder, cpu_fingerprint(), own_fingerprint())


def _cached(entry: Entry, executable: Path) -> Program | None:
    record = entry.read_record()
    if (
        record is None
        or any(file_digest(path) != expected for path, expected in record["inputs"].items())
        or not stamps_hold(record["stamps"])
    ):
        return None
    entry.mark_used()
    Entry(Path(record["runtime"]).parent).mark_used()
    return Program(executable, tuple(map(_warning_from_json, record["warnings"])))


def _build(
    cache: Cache,
    entry: Entry,
    executable: Path,
    settings: BuildSettings,
    translate: Callable[[], Port],
    progress: Callable[[str], None],
) -> Program:
    from unwarp.build.linking import compile_and_link

    started = now()
    port = translate()
    inputs = dict.fromkeys(map(str, port.absent)) | {str(p): file_digest(p) for p in port.inputs}
    # If a file was saved meanwhile, its digest may not be that of the text that was ported.
    settled = not any(changed_since(path, started) for path in port.inputs)
    if not port.has_main and not settings.libraries:
        remedy = "add the file that defines it, or make a library with 'unwarp port'"
        raise InvalidInputError(Diagnostic("no-main", "the program has no 'main'", remedy))
    entry.reset()
    linked = compile_and_link(cache, port, settings, entry.folder, executable, progress)
    warnings = port.warnings + linked.warnings
    if settled:
        entry.write_record(
            {
                "inputs": inputs,
                "stamps": linked.stamps | {str(executable): stamp(executable)},
                "runtime": str(linked.runtime),
                "warnings": [_warning_to_json(warning) for warning in warnings],
            }
        )
    return Program(executable, warnings)


def _warning_to_json(warning: Diagnostic) -> list[Any]:
    span = warning.span
    place = [str(span.path), span.line, span.column] if span else None
    return [warning.code, warning.message, warning.remedy, place, warning.severity.value]


def _warning_from_json(fields: list[Any]) -> Diagnostic:
    code, message, remedy, place, severity = fields
    span = Span(Path(place[0]), place[1], place[2]) if place else None
    return Diagnostic(code, message, remedy, span, Severity(severity))
