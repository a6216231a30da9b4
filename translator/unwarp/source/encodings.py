"""Works out how a source file is encoded.

General detectors guess from letter frequencies, and source files hold too little prose for that.
What matters here is narrower: whether a byte 0x5C is a backslash, or half of a character.
"""

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Each double-byte encoding, with one that holds only its everyday characters.
_DOUBLE_BYTE = {"gb18030": "gb2312", "cp932": "iso2022_jp"}
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")


def wide_encoding(raw: bytes) -> str | None:
    """The kind of UTF-16 or UTF-32 that `raw` is in, if any."""
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    if b"\0" not in raw:
        return None
    for _, encoding in _MARKS:
        text = _decoded(raw, encoding)
        # Read with the wrong width or byte order, code has next to no ASCII.
        if text and "\0" not in text and len(text.encode("ascii", "ignore")) * 4 >= len(text):
            return encoding
    return None


def narrow_encoding(raw: bytes) -> str:
    """The encoding of 8-bit text. "utf-8" allows for a few stray bytes."""
    lenient = raw.decode(errors="ignore")
    stray_bytes = len(raw) - len(lenient.encode())
    if stray_bytes <= len(lenient) - len(lenient.encode("ascii", "ignore")) and (
        stray_bytes == 0 or _decoded(raw, "gb2312") is None
    ):
        return "utf-8"
    everyday_share = {}
    for encoding, everyday in _DOUBLE_BYTE.items():
        text = _decoded(raw, encoding)
        if text is not None and not _looks_western(text, encoding):
            foreign = "".join(_NON_ASCII_RUN.findall(text))
            kept = foreign.encode(everyday, "ignore").decode(everyday)
            if kept or encoding == "gb18030":
                everyday_share[encoding] = len(kept) / len(foreign)
    if everyday_share:
        return max(everyday_share, key=everyday_share.__getitem__)
    return "latin-1" if _decoded(raw, "cp1252") is None else "cp1252"


def _decoded(raw: bytes, encoding: str) -> str | None:
    """The text, if it gives the same bytes back."""
    try:
        text = raw.decode(encoding)
        return text if text.encode(encoding) == raw else None
    except UnicodeError:
        return None


def _looks_western(text: str, encoding: str) -> bool:
    """Accented letters read as double-byte characters stand alone, in the middle of words."""
    western = eastern = 0
    for run in _NON_ASCII_RUN.finditer(text):
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        last_byte = run.group().encode(encoding)[-1:]
        ends_comment = last_byte == b"\\" and after in ("\r", "\n")
        in_word = before.isalpha() or after.isalpha() or last_byte.isascii()
        if len(run.group()) <= 2 and in_word and not ends_comment and _mixed(run.group(), encoding):
            western += 1
        else:
            eastern += len(run.group())
    return western > eastern


def _mixed(run: str, encoding: str) -> bool:
    """Whether the run is one character, or each of its characters took an ASCII byte."""
    return len(run) == 1 or all(char.encode(encoding)[-1:].isascii() for char in run)
