"""One hthreads program holds nearly all cases, and is built once."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

SOURCES = [Path(__file__).with_name(name) for name in ("host.c", "right.dev.c", "wrong.dev.c")]


@pytest.fixture(scope="session")
def case() -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs the program with these arguments. Keywords add to the environment."""
    command = [sys.executable, "-m", "unwarp", "run", "-t", "mt3000", *map(str, SOURCES), "-ldl"]
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr

    def run(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [built.stdout.strip(), *arguments],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run
