import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture
def stand_in_command() -> list[str]:
    return [sys.executable, str(Path(__file__).parent / "stand_in")]


@pytest.fixture
def stand_in(
    stand_in_command: list[str], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs the command with the stand-in translator. The test, too, works in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments: str, stdin: str = "", **env: str) -> subprocess.CompletedProcess[str]:
        command = [*stand_in_command, *arguments]
        return subprocess.run(
            command, env=os.environ | env, input=stdin, capture_output=True, encoding="utf-8"
        )

    return run
