"""The numbers that XPU2 treats in its own way: `long` has 4 bytes, and `double` is in doubt."""

import re
from collections import defaultdict
from collections.abc import Iterator

from clang.cindex import CursorKind, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.xpu.code import DeviceCode
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import SourceFile
from unwarp.source.lexing import Token, TokenKind, tokens
from unwarp.source.passages import Passage, split_passages

_SPECIFIERS = (b"long", b"int", b"double", b"signed", b"unsigned", b"const", b"volatile")
_LONG_LITERAL = re.compile(rb"(0[xX][\da-fA-F']+|0[bB][01']+|[\d']+)(?:[lL]([uU]?)|([uU])[lL])")
_DEFINITIONS = (
    *(CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL, CursorKind.TYPE_ALIAS_TEMPLATE_DECL),
    *(CursorKind.CLASS_TEMPLATE, CursorKind.ENUM_DECL, *libclang.CLASS_KINDS),
)

_Run = tuple[SourceFile, list[Token]]


def narrow_longs(code: DeviceCode, files: tuple[SourceFile, ...]) -> Iterator[tuple[Extent, bytes]]:
    """In device code, and in the types, constants and macros that it names."""
    definitions: dict[bytes, list[_Run]] = defaultdict(list)
    pending = [_run(text) for text in dict.fromkeys(map(code.text_of, code.functions)) if text]
    for declaration in code.declarations:
        is_constant = declaration.kind == CursorKind.VAR_DECL
        is_constant = is_constant and declaration.type.is_const_qualified()
        if (is_constant or declaration.kind in _DEFINITIONS) and (
            text := code.text_of(declaration)
        ):
            definitions[declaration.spelling.encode()].append(_run(text))
    for file in files:
        for passage in split_passages(file.data):
            pending += ((file, run) for run in _instantiations(passage))
            if passage.macro is not None:
                definitions[passage.macro.name].append((file, passage.tokens))
    while pending:
        file, run = pending.pop()
        for index, token in enumerate(run):
            pending += definitions.pop(token.text, ())
            if (narrow := _narrowed(run, index)) is not None:
                yield Extent(file, token.start, token.end), narrow


def double_warning(code: DeviceCode) -> Iterator[Diagnostic]:
    """Once for a file. A literal is left out, since it is mostly folded to a float."""
    for cursor in code.cursors(CursorKind.VAR_DECL, CursorKind.PARM_DECL):
        type_ = cursor.type.get_canonical()
        if type_.kind == TypeKind.DOUBLE or re.search(r"\bdouble [*&[]|\bdouble\[", type_.spelling):
            cause = "it is not known whether the compiler for xpu2 accepts double"
            remedy = "use float; the emulator computes in full precision"
            yield Diagnostic("double-on-xpu2", cause, remedy, code.span(cursor), Severity.WARNING)
            return


def _run(text: Extent) -> _Run:
    found = tokens(text.file.data[: text.end], text.start)
    return text.file, [token for token in found if token.kind is not TokenKind.COMMENT]


def _instantiations(passage: Passage) -> Iterator[list[Token]]:
    """libclang does not show `template __global__ void k<long>(long*);`."""
    for first, token in enumerate(passage.tokens):
        if token.text == b"template" and passage.text(first + 1) == b"__global__":
            last = first
            while passage.text(last) not in (b";", b""):
                last += 1
            yield passage.tokens[first:last]


def _narrowed(run: list[Token], index: int) -> bytes | None:
    if literal := _LONG_LITERAL.fullmatch(run[index].text):
        return literal[1] + (literal[2] or literal[3] or b"")
    if run[index].text != b"long":
        return None
    first = last = index
    while first > 0 and run[first - 1].text in _SPECIFIERS:
        first -= 1
    while last + 1 < len(run) and run[last + 1].text in _SPECIFIERS:
        last += 1
    words = [token.text for token in run[first : last + 1]]
    if words.count(b"long") > 1 or b"double" in words:
        return None
    return b"" if b"int" in words else b"int"
