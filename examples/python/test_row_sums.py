"""Tests a CUDA kernel without a GPU. Run it with `pytest examples/python`."""

from pathlib import Path

import numpy as np
import pytest

import unwarp

ROWS, THREADS = 8, 64


@pytest.fixture(scope="module")
def kernels(unwarp_target: str) -> unwarp.Module:
    return unwarp.load(Path(__file__).with_name("row_sums.cu"), target=unwarp_target)


@pytest.mark.parametrize("columns", [1, 64, 1000])
def test_sums_match_numpy(kernels: unwarp.Module, columns: int) -> None:
    matrix = np.random.default_rng(0).random((ROWS, columns), np.float32)
    sums = np.zeros(ROWS, np.float32)
    kernels.row_sums[ROWS, THREADS, 4 * THREADS](matrix, sums, columns)
    np.testing.assert_allclose(sums, matrix.sum(axis=1), rtol=1e-5)


def test_port_matches_the_original(kernels: unwarp.Module) -> None:
    matrix = np.random.default_rng(0).random((ROWS, 1000), np.float32)
    sums = np.zeros(ROWS, np.float32)
    unwarp.assert_equivalent(
        kernels.row_sums, ROWS, THREADS, matrix, sums, 1000, shared_bytes=4 * THREADS
    )
