"""Reads what can be read of a file, however many errors it has. Nothing is ported from this."""

from collections import defaultdict
from dataclasses import dataclass

from clang import cindex

from unwarp.frontend import libclang
from unwarp.frontend.declarations import user_declarations
from unwarp.frontend.parse import Request, parse
from unwarp.frontend.parse_errors import diagnose
from unwarp.frontend.text import Texts
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import SourceFile

_KEEP_GOING = 0x200  # Past a missing header.
_OPTIONS = _KEEP_GOING | cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD


@dataclass(frozen=True, slots=True)
class Outline:
    # The user's files that were really read, each with the offsets that #if left out.
    files: dict[SourceFile, list[range]]
    declared: frozenset[str]  # The user's own functions, types and macros.
    absences: tuple[Diagnostic, ...]  # The errors that cannot be the consequences of others.


def outline(request: Request, *, with_errors: bool) -> Outline:
    """A device's view if the file has one, since that is where kernels are read."""
    texts = Texts(request.files)
    for_device = request.is_cuda and not request.is_xpu and texts.mentions(b"__CUDA_ARCH__")
    options = _OPTIONS | cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES * (not with_errors)
    unit = parse(request, for_device=for_device, options=options, every_error=True)

    names = [str(request.path), *(found.include.name for found in unit.get_includes())]
    skipped: dict[SourceFile, list[range]] = defaultdict(list)
    for name, offsets in libclang.skipped_ranges(unit):
        if texts.is_users(name):
            skipped[texts.file(name)].append(offsets)
    files = [texts.file(name) for name in names if texts.is_users(name)]
    errors = (d for d in unit.diagnostics if with_errors and d.severity >= cindex.Diagnostic.Error)
    absences: dict[object, Diagnostic] = {}
    for found in (diagnose(error, texts) for error in errors):
        if _is_absence(found, texts):  # A second at one place is about Clang's guess at the name.
            absences.setdefault(found.span, found)
    return Outline(
        {file: _always(skipped[file], files.count(file)) for file in dict.fromkeys(files)},
        frozenset(c.spelling for c in user_declarations(unit) if _declares(c)),
        tuple(absences.values()),
    )


def _always(skipped: list[range], readings: int) -> list[range]:
    """A header that is read again may skip other parts, or all of itself."""
    return [offsets for offsets in dict.fromkeys(skipped) if skipped.count(offsets) >= readings]


def _declares(cursor: cindex.Cursor) -> bool:
    return bool(cursor.kind.is_declaration() or cursor.kind == cindex.CursorKind.MACRO_DEFINITION)


def _is_absence(found: Diagnostic, texts: Texts) -> bool:
    is_users = found.span is not None and texts.is_users(str(found.span.path))
    return is_users and found.code.startswith(("unsupported", "missing-header"))
