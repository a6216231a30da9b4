"""Rewrites the XPU dialect's own syntax as C++, line for line.

__attribute__((global))                        ->   __global__
asm("loada.w %0,%1" : "=&r"(old) : "r"(p))     ->   old = ::unwarp::xpu::loada(p)
"""

import re
from collections.abc import Iterator

from unwarp.source.edits import Edit, apply_edits
from unwarp.source.files import SourceFile
from unwarp.source.lexing import TokenKind, tokens
from unwarp.source.passages import Passage, split_passages
from unwarp.source.token_edits import on_one_line, replace_tokens

ASSEMBLY_KEYWORDS = (b"asm", b"__asm", b"__asm__")
_VOLATILE = (b"volatile", b"__volatile", b"__volatile__")
_SPELLED_OUT = re.compile(rb"__attribute__\s*\(\s*\(\s*(global|device|host)\s*\)\s*\)")
_LINKED_ACCESS = re.compile(rb"(loada|storea)\.w((?:%\d,)+%\d)")
_OPERAND_COUNTS = {b"loada": 2, b"storea": 3}
_PADDING = re.compile(rb'\\[nt]|[\s";]')


def spells_out_global(file: SourceFile) -> bool:
    """Whether it has `__attribute__((global))`, as the host files of XPU programs do."""
    return any(found[1] == b"global" for found in _spelled_out(file.data))


def rewrite_xpu_syntax(file: SourceFile) -> SourceFile:
    data = file.data
    edits = [
        Edit(*found.span(), b"__" + found[1] + b"__")
        for found in _spelled_out(data)
        if b"\n" not in found[0]
    ]
    for passage in split_passages(data) if b"asm" in data else ():
        for index, token in enumerate(passage.tokens):
            if token.text in ASSEMBLY_KEYWORDS:
                edits += _linked_access_edits(data, passage, index)
    return SourceFile(file.path, apply_edits(data, edits))


def _spelled_out(data: bytes) -> Iterator[re.Match[bytes]]:
    for token in tokens(data) if _SPELLED_OUT.search(data) else ():
        if token.text == b"__attribute__" and (found := _SPELLED_OUT.match(data, token.start)):
            yield found


def _linked_access_edits(data: bytes, passage: Passage, keyword: int) -> Iterator[Edit]:
    """Nothing for any other assembly, which the front end reports if it is compiled."""
    opening = keyword + 1 + (passage.text(keyword + 1) in _VOLATILE)
    closing = passage.partners.get(opening)
    if closing is None or not passage.in_one_branch(keyword, closing):
        return
    index, template, operands = opening + 1, b"", []
    while passage.tokens[index].kind is TokenKind.LITERAL:
        template += passage.text(index)
        index += 1
    while index < closing:
        if passage.text(index) == b"(" and (end := passage.partners[index]) > index + 1:
            operands.append(on_one_line(passage.tokens[index + 1 : end]))
            index = end
        index += 1
    found = _LINKED_ACCESS.fullmatch(_PADDING.sub(b"", template))
    numbers = [int(operand[1:]) for operand in found[2].split(b",")] if found else []
    if found and len(numbers) == _OPERAND_COUNTS[found[1]] and max(numbers) < len(operands):
        result, *inputs = (operands[number] for number in numbers)
        call = b"%s = ::unwarp::xpu::%s(%s)" % (result, found[1], b", ".join(inputs))
        yield from replace_tokens(data, passage.tokens[keyword : closing + 1], call)
