from pathlib import Path

import pytest

from unwarp.pipeline import translate
from unwarp.port import Options, Port, Source


@pytest.fixture
def port_to(tmp_path: Path):
    """Ports a file, or `k.cu` with the given text, in this process."""

    def port(target: str, source: str | Path) -> Port:
        if isinstance(source, str):
            (tmp_path / "k.cu").write_text(source)
            source = tmp_path / "k.cu"
        return translate(Options((Source(source),), ("c++",), target), lambda step: None)

    return port
