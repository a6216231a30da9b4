"""Reads a source file, however it was saved."""

import codecs
import re
import stat
from pathlib import Path

from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.edits import Edit, apply_edits
from unwarp.source.encodings import narrow_encoding, wide_encoding
from unwarp.source.files import SourceFile
from unwarp.source.includes import scan_includes
from unwarp.source.lexing import TokenKind, tokens

_CONTROL_CHARACTER = re.compile(r"[\x01-\x06\x0e-\x19\x1c-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NON_ASCII_OR_ESCAPE = re.compile(r"\\?([^\x00-\x7f]+)|\\.", re.DOTALL)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def read_source(path: Path) -> SourceFile:
    """The file as UTF-8 with LF line ends. Its string literals keep their values."""
    raw = _read_bytes(path)
    if wide := wide_encoding(raw):
        try:
            return SourceFile(path, _tidied(path, raw.decode(wide)).encode())
        except UnicodeError:
            raise _not_text(path) from None
    raw = raw.removeprefix(codecs.BOM_UTF8)
    encoding = narrow_encoding(raw)
    text = _tidied(path, raw.decode(encoding, "surrogateescape"))
    if encoding == "utf-8" and not _STRAY_BYTE.search(text):
        return SourceFile(path, text.encode())
    data = _keep_literal_bytes(SourceFile(path, text.encode(errors="surrogateescape")), encoding)
    text = data.decode(errors="surrogateescape")
    return SourceFile(path, _STRAY_BYTE.sub(lambda byte: chr(ord(byte[0]) & 0xFF), text).encode())


def check_readable(path: Path) -> None:
    """Raises what `read_source` would for a file that cannot be opened."""
    _read_bytes(path, limit=0)


def _read_bytes(path: Path, limit: int = -1) -> bytes:
    try:
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                return file.read(limit)
    except (FileNotFoundError, NotADirectoryError):
        raise InvalidInputError(
            Diagnostic("missing-file", f"'{path}' does not exist", "check the file's name")
        ) from None
    except OSError as error:
        message = f"cannot read '{path}': {error.strerror}"
        raise InvalidInputError(
            Diagnostic("unreadable-file", message, "check the file's path and permissions")
        ) from None
    what = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
    raise InvalidInputError(
        Diagnostic("unreadable-file", f"'{path}' is {what}", "name the source files themselves")
    )


def _tidied(path: Path, text: str) -> str:
    if "\0" in text or len(_CONTROL_CHARACTER.findall(text)) > 2 + len(text) // 50:
        raise _not_text(path)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # DOS editors end a file with Ctrl-Z.
    body = text.rstrip("\n")
    return body.rstrip("\x1a") if body.endswith("\x1a") else text


def _not_text(path: Path) -> InvalidInputError:
    remedy = "name a source file; if this is one, save it again as UTF-8"
    return InvalidInputError(Diagnostic("binary-file", f"'{path}' is not a text file", remedy))


def _keep_literal_bytes(file: SourceFile, encoding: str) -> bytes:
    """Spells out the original bytes of narrow literals, which a compiler copies unconverted."""
    header_names = {include.start - 1 for include in scan_includes(file)}
    edits = []
    for token in tokens(file.data):
        is_narrow = token.kind is TokenKind.LITERAL and token.text[:1] in b"\"'R"
        if is_narrow and not token.text.isascii() and token.start not in header_names:
            escaped = _escaped(token.text.decode(errors="surrogateescape"), encoding)
            edits.append(Edit(token.start, token.end, escaped.encode()))
    return apply_edits(file.data, edits)


def _escaped(literal: str, encoding: str) -> str:
    def octal(text: str) -> str:
        # Unlike a hexadecimal escape, an octal one cannot swallow a digit that follows.
        return "".join(f"\\{byte:03o}" for byte in text.encode(encoding, "surrogateescape"))

    if not literal.startswith("R"):
        return _NON_ASCII_OR_ESCAPE.sub(lambda run: octal(run[1]) if run[1] else run[0], literal)
    # A raw string has no escapes, so it is closed and opened again around an ordinary one.
    delimiter = _NON_ASCII.sub("", literal[2:].partition("(")[0])
    return _NON_ASCII.sub(lambda run: f'){delimiter}" "{octal(run[0])}" R"{delimiter}(', literal)
