import os
from pathlib import Path

import pytest

from unwarp.source.diagnostics import InvalidInputError
from unwarp.source.reading import read_source

TEXT = "// 计算两个向量的和\nint main() {\n  return 0;\n}\n"


def read(folder: Path, raw: bytes) -> str:
    path = folder / "k.cu"
    path.write_bytes(raw)
    return read_source(path).data.decode()


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode(tmp_path: Path, encoding: str, line_end: str, mark: str) -> None:
    assert read(tmp_path, (mark + TEXT.replace("\n", line_end)).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", TEXT),
        ("gbk", "// 实现忠誠\nint x;\n"),  # The last character ends in the byte of a backslash.
        ("gbk", "// 誠\nint x;\n"),
        ("gbk", '#include "头文件.h"\nauto s = L"中文";\n'),
        ("cp932", "// これは性能\nint x;\n"),
        ("latin-1", "// Größe des Blocks, für alle\n"),
        ("latin-1", "// © José\n"),
    ],
)
def test_comments_are_transcoded(tmp_path: Path, encoding: str, text: str) -> None:
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b'puts("caf\xe9\\n");', r'puts("caf\351\n");'),
        (b'puts("\xe9\\"1");', r'puts("\351\"1");'),
        (b"c = '\xe9';", r"c = '\351';"),
        (b's = R"x(a\xe9 b)x";', r's = R"x(a)x" "\351" R"x( b)x";'),
        ('puts("忠誠"); // 中文'.encode("gbk"), r'puts("\326\322\325\134"); // 中文'),
        ("// 中文 ".encode() + b'\xa9\n"\xe9"', '// 中文 ©\n"\\351"'),
        ('"é"'.encode(), '"é"'),
    ],
)
def test_literals_keep_their_bytes(tmp_path: Path, raw: bytes, expected: str) -> None:
    assert read(tmp_path, raw) == expected


def test_ctrl_z_is_dropped(tmp_path: Path) -> None:
    assert read(tmp_path, b"int x;\r\n\x1a") == "int x;\n"


@pytest.mark.parametrize("raw", [b"\x7fELF\2\1\1" + bytes(57), bytes(64), b"\xff\xfea\0b"])
def test_binary_is_refused(tmp_path: Path, raw: bytes) -> None:
    with pytest.raises(InvalidInputError, match="not a text file"):
        read(tmp_path, raw)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("no", "does not exist"), (".", "a folder"), ("pipe", "not a regular"), ("loop", "cannot")],
)
def test_unreadable_is_refused(tmp_path: Path, name: str, cause: str) -> None:
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InvalidInputError, match=cause):
        read_source(tmp_path / name)
