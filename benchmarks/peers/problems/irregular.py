"""Graphs, sparse matrices and neighbour lists."""

import itertools

import numpy as np
from numpy.random import Generator

from ..problem import Array, Output, Problem, aligned, covering, empty, uniform


def _offsets(lengths: Array) -> Array:
    return aligned(np.pad(lengths.cumsum(), (1, 0)), np.int32)


def bfs(random: Generator) -> Problem:
    nodes = 500_000
    degrees = random.integers(2, 15, nodes)
    offsets, sources = _offsets(degrees), np.arange(nodes).repeat(degrees)
    edges = aligned(random.integers(nodes, size=sources.size, dtype=np.int32))
    depth, changed = empty(nodes, np.int32), empty(1, np.int32)
    start = np.where(np.arange(nodes) == 0, 0, -1).astype(np.int32)
    expected, launches = start.copy(), []
    while (frontier := expected == (level := len(launches))).any():
        reached = edges[frontier[sources]]
        expected[reached[expected[reached] == -1]] = level + 1
        arguments = (offsets, edges, depth, changed, level, nodes)
        launches.append(covering("bfs", (nodes,), (256,), *arguments))
    outputs = [Output(depth, expected, initial=start), Output(changed, 1, initial=0)]
    traffic = offsets.nbytes + edges.nbytes + 2 * depth.nbytes
    return Problem(launches, outputs, traffic, needs_reset=True)


def spmv(random: Generator) -> Problem:
    rows, band = 600_000, 2000
    lengths = random.integers(4, 29, rows)
    offsets, diagonal = _offsets(lengths), np.arange(rows, dtype=np.int32).repeat(lengths)
    columns = aligned((diagonal + random.integers(-band, band, diagonal.size, np.int32)) % rows)
    values, x, y = uniform(random, columns.size), uniform(random, rows), empty(rows)
    return Problem(
        [covering("spmv", (rows,), (256,), rows, offsets, columns, values, x, y)],
        [Output(y, np.add.reduceat(values * x[columns], offsets[:-1]), 1e-5)],
        traffic=8 * values.size + 12 * rows,
        flops=2 * values.size,
    )


def lennard_jones(random: Generator) -> Problem:
    side, spacing, cutoff_squared = 40, 1.1, np.float64(2.5**2)
    atoms, sites = side**3, np.indices((side,) * 3).reshape(3, -1)
    positions = aligned(spacing * sites.T + random.uniform(-0.1, 0.1, (atoms, 3)))
    steps = [s for s in itertools.product(range(-2, 3), repeat=3) if 0 < np.dot(s, s) <= 6]
    lattice = np.arange(atoms, dtype=np.int32).reshape((side,) * 3)
    lists = np.array([np.roll(lattice, step, (0, 1, 2)).ravel() for step in steps])
    neighbours = aligned(random.permuted(lists, axis=0))  # Real lists share no order.
    forces, expected, pairs = empty((atoms, 3), np.float64), np.zeros((atoms, 3)), 0
    for others in lists:
        apart = positions - positions[others]
        r2 = np.einsum("ij,ij->i", apart, apart)
        is_near, inverse6 = r2 < cutoff_squared, 1 / (r2 * r2 * r2)
        expected += apart * (is_near * inverse6 * (48 * inverse6 - 24) / r2)[:, None]
        pairs += int(is_near.sum())
    arguments = (forces, positions, neighbours, len(steps), cutoff_squared, atoms)
    return Problem(
        [covering("lennard_jones", (atoms,), (128,), *arguments)],
        [Output(forces, expected, 1e-12)],
        traffic=neighbours.nbytes + 2 * forces.nbytes,
        flops=8 * neighbours.size + 13 * pairs,
        is_double=True,
    )


PROBLEMS = (bfs, spmv, lennard_jones)
