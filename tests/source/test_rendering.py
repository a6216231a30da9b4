from pathlib import Path

import pytest

from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span
from unwarp.source.rendering import print_diagnostics, render


def test_caret_is_under_the_column(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.cu").write_text("\n\t/*中*/ bad();\n", encoding="utf-16")
    print_diagnostics([Diagnostic("a-code", "cause", "fix it", Span(tmp_path / "k.cu", 2, 8))])
    assert capsys.readouterr() == (
        "",
        "k.cu:2:8: error[a-code]: cause\n"
        "    2 | \t/*中*/ bad();\n"
        "      | \t       ^\n"
        "  remedy: fix it\n",
    )


def test_without_a_place() -> None:
    diagnostic = Diagnostic("a-code", "cause\ndetail", "fix it", severity=Severity.WARNING)
    assert render(diagnostic) == "unwarp: warning[a-code]: cause\n  detail\n  remedy: fix it"
    assert "\x1b[" in render(diagnostic, colour=True)


def test_escapes_are_shown_not_obeyed(tmp_path: Path) -> None:
    path = tmp_path / "\x1b[1m.cu"
    path.write_text("// \x1b[2J\n")
    text = render(Diagnostic("a-code", "\x1b[3m", "\x1b[4m", Span(path, 1, 1)))
    assert "\x1b" not in text
    assert text.count("\\x1b[") == 4


def test_long_line_is_cut_around_the_column(tmp_path: Path) -> None:
    path = tmp_path / "k.cu"
    path.write_text("a" * 5000 + "X" + "b" * 5000)
    _, line, caret, _ = render(Diagnostic("c", "m", "r", Span(path, 1, 5001))).split("\n")
    assert len(line) < 200
    assert line.index("X") == caret.index("^")
