"""Stencils and images."""

import numpy as np
from numpy.random import Generator

from ..problem import Launch, Output, Problem, aligned, blocks_for, covering, empty, uniform


def stencil_2d(random: Generator) -> Problem:
    width, height, alpha = 6000, 4000, np.float32(0.2)
    u, out = uniform(random, (height, width)), empty((height, width))
    around = u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1]
    expected = np.pad(u[1:-1, 1:-1] + alpha * (around - 4 * u[1:-1, 1:-1]), 1)
    launch = covering("stencil_2d", (width, height), (32, 8), u, out, width, height, alpha)
    return Problem([launch], [Output(out, expected, 1e-5, initial=0)], 2 * u.nbytes, 7 * u.size)


def stencil_3d(random: Generator) -> Problem:
    shape = nz, ny, nx = 100, 300, 300
    u, out = aligned(random.random(shape)), empty(shape, np.float64)
    inner = slice(1, -1)
    around = sum(
        u[side, inner, inner] + u[inner, side, inner] + u[inner, inner, side]
        for side in (slice(None, -2), slice(2, None))
    )
    launch = covering("stencil_3d", (nx, ny), (32, 8), u, out, nx, ny, nz)
    output = Output(out, np.pad(around / 6, 1), 1e-14, initial=0)
    return Problem([launch], [output], 2 * u.nbytes, 6 * u.size, is_double=True)


def transpose(random: Generator) -> Problem:
    width, height = 4000, 3000
    matrix, out = uniform(random, (height, width)), empty((width, height))
    grid = blocks_for((width, height), (32, 32))
    launch = Launch("transpose", grid, (32, 8), (out, matrix, width, height))
    return Problem([launch], [Output(out, matrix.T.copy())], 2 * matrix.nbytes)


def greyscale(random: Generator) -> Problem:
    width, height = 5120, 2880
    rgba = aligned(random.integers(256, size=(height, width, 4), dtype=np.uint8))
    grey, weights = empty((height, width), np.uint8), np.array([0.299, 0.587, 0.114], np.float32)
    expected = sum(weight * rgba[..., channel] for channel, weight in enumerate(weights))
    launch = covering("greyscale", (width, height), (16, 16), rgba, grey, width, height)
    # One sum in a thousand is a whole number, so rounding decides which way it is cut.
    output = Output(grey, expected.astype(np.uint8), may_differ=0.001)
    return Problem([launch], [output], 5 * grey.size, 5 * grey.size)


def blur(random: Generator) -> Problem:
    width, height = 3840, 2160
    image = aligned(random.integers(256, size=(height, width), dtype=np.uint8))
    out, padded = empty(image.shape, np.uint8), np.pad(image, 1, "edge").astype(np.uint16)
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    expected = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:] + 8) // 16
    launch = covering("blur", (width, height), (16, 16), image, out, width, height)
    return Problem([launch], [Output(out, expected)], 2 * image.size)


PROBLEMS = (stencil_2d, stencil_3d, transpose, greyscale, blur)
