"""Algorithms in which a block's threads work together."""

import numpy as np
from numpy.random import Generator

from ..problem import Launch, Output, Problem, aligned, covering, empty, uniform


def reduce_tree(random: Generator) -> Problem:
    blocks, threads = 32768, 256
    values, sums = uniform(random, (blocks, threads)), empty(blocks)
    launch = Launch("reduce_tree", (blocks,), (threads,), (values, sums, values.size), 4 * threads)
    return Problem([launch], [Output(sums, values.sum(1), 1e-5)], values.nbytes, values.size)


def reduce_shuffle(random: Generator) -> Problem:
    n = 20_000_000
    values, total = uniform(random, n), empty(1)
    launch = Launch("reduce_shuffle", (1024,), (256,), (values, total, n))
    output = Output(total, values.sum(dtype=np.float64), 1e-5, initial=0)
    return Problem([launch], [output], 4 * n, n)


def histogram(random: Generator) -> Problem:
    n = 8_000_000
    data, counts = aligned(random.integers(256, size=n, dtype=np.uint8)), empty(256, np.uint32)
    launch = Launch("histogram", (240,), (256,), (data, n, counts))
    return Problem([launch], [Output(counts, np.bincount(data), initial=0)], n)


def block_scan(random: Generator) -> Problem:
    shape = blocks, threads = 16384, 256
    values = aligned(random.integers(100, size=shape, dtype=np.int32))
    sums, totals, expected = empty(shape, np.int32), empty(blocks, np.int32), values.cumsum(1)
    launch = Launch("block_scan", (blocks,), (threads,), (values, sums, totals, values.size))
    outputs = [Output(sums, expected), Output(totals, expected[:, -1])]
    return Problem([launch], outputs, 2 * values.nbytes)


def bitonic_sort(random: Generator) -> Problem:
    n, chunk = 2**17, 512
    unsorted, keys = random.integers(2**32, size=n, dtype=np.uint32), empty(n, np.uint32)
    launches = [covering("bitonic_shared", (n // 2,), (256,), keys, 2, chunk)]
    size = chunk
    while (size := 2 * size) <= n:
        stride = size
        while (stride := stride // 2) >= chunk:
            launches.append(covering("bitonic_global", (n,), (256,), keys, size, stride))
        launches.append(covering("bitonic_shared", (n // 2,), (256,), keys, size, size))
    output = Output(keys, np.sort(unsorted), initial=unsorted)
    return Problem(launches, [output], 2 * keys.nbytes, needs_reset=True)


PROBLEMS = (reduce_tree, reduce_shuffle, histogram, block_scan, bitonic_sort)
