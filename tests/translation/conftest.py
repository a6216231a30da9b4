"""Fixtures that translate source text without building it."""

from pathlib import Path

import pytest

from unwarp.pipeline import translate
from unwarp.port import Options, Port, Source


@pytest.fixture
def port(tmp_path: Path):
    """Ports `k.cu` with the given text, in this process."""

    def translate_text(text: str, **options) -> Port:
        path = tmp_path / "k.cu"
        path.write_text(text)
        return translate(Options((Source(path),), ("c++",), **options), lambda step: None)

    return translate_text


@pytest.fixture
def write(tmp_path: Path):
    """Writes files, given by their paths under the test's folder."""

    def write_files(files: dict[str, str | bytes]) -> None:
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    return write_files
