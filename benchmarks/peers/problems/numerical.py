"""Dense arithmetic."""

import numpy as np
from numpy.random import Generator

from ..problem import Array, Output, Problem, covering, empty, uniform


def saxpy(random: Generator) -> Problem:
    n, a = 30_000_000, np.float32(0.5)
    x, y = uniform(random, n), uniform(random, n)
    launch = covering("saxpy", (n,), (256,), n, a, x, y)
    return Problem([launch], [Output(y, a * x + y, 1e-6, y.copy())], 12 * n, 2 * n)


def _normal_cdf(d: Array) -> Array:
    k = 1 / (1 + 0.2316419 * np.abs(d))
    series = k * (
        0.31938153 + k * (-0.35656378 + k * (1.7814779 + k * (-1.821256 + k * 1.3302744)))
    )
    tail = 0.39894228 * np.exp(-0.5 * d * d) * series
    return np.where(d > 0, 1 - tail, tail)


def black_scholes(random: Generator) -> Problem:
    n, rate, volatility = 4_000_000, np.float32(0.02), np.float32(0.3)
    spot, strike = uniform(random, n, 20, 60), uniform(random, n, 20, 60)
    years, call, put = uniform(random, n, 0.25, 5), empty(n), empty(n)
    spread = volatility * np.sqrt(years)
    d1 = (np.log(spot / strike) + (rate + volatility**2 / 2) * years) / spread
    discounted = strike * np.exp(-rate * years)
    price = spot * _normal_cdf(d1) - discounted * _normal_cdf(d1 - spread)
    arguments = (call, put, spot, strike, years, rate, volatility, n)
    return Problem(
        [covering("black_scholes", (n,), (256,), *arguments)],
        [Output(call, price, 1e-5), Output(put, price - spot + discounted, 1e-5)],
        traffic=20 * n,
        flops=57 * n,
        is_compute_bound=True,
    )


def _matmul(random: Generator, kernel: str, n: int) -> Problem:
    a, b, c = uniform(random, (n, n), -1), uniform(random, (n, n), -1), empty((n, n))
    launch = covering(kernel, (n, n), (16, 16), a, b, c, n, n, n)
    return Problem([launch], [Output(c, a @ b, 1e-5)], 12 * n**2, 2 * n**3, is_compute_bound=True)


def matmul_naive(random: Generator) -> Problem:
    return _matmul(random, "matmul_naive", 500)


def matmul_tiled(random: Generator) -> Problem:
    return _matmul(random, "matmul_tiled", 512)


def nbody(random: Generator) -> Problem:
    n = 6144
    bodies, accelerations = uniform(random, (n, 4)), empty((n, 4))
    positions, expected = bodies[:, :3].astype(np.float64), np.zeros((n, 4))
    squares = (positions**2).sum(1)
    for start in range(0, n, 64):
        some = slice(start, start + 64)
        r2 = squares[some, None] + squares - 2 * positions[some] @ positions.T + 0.01
        pull = bodies[:, 3] / (r2 * np.sqrt(r2))
        expected[some, :3] = pull @ positions - pull.sum(1, keepdims=True) * positions[some]
    launch = covering("nbody", (n,), (256,), bodies, accelerations, n)
    output = Output(accelerations, expected, 1e-4)
    return Problem([launch], [output], 32 * n, 19 * n**2, is_compute_bound=True)


def mandelbrot(_: Generator) -> Problem:
    width, height, limit = 1280, 960, 200
    left, top, step = np.float32(-2.2), np.float32(-1.2), np.float32(0.0025)
    escapes, expected = empty(height * width, np.int32), np.full(height * width, limit)
    pixels = np.arange(height * width)
    c = (left + pixels % width * step + 1j * (top + pixels // width * step)).astype(np.complex64)
    z = np.zeros_like(c)
    for iteration in range(1, limit):
        z = z * z + c
        if (escaped := z.real**2 + z.imag**2 > 4).any():
            expected[pixels[escaped]] = iteration
            pixels, c, z = pixels[~escaped], c[~escaped], z[~escaped]
    arguments = (escapes, width, height, left, top, step, limit)
    return Problem(
        [covering("mandelbrot", (width, height), (16, 16), *arguments)],
        [Output(escapes, expected, initial=-1, may_differ=0.005)],  # The boundary is chaotic.
        traffic=escapes.nbytes,
        flops=8 * int(expected.sum()),
        is_compute_bound=True,
    )


def monte_carlo(_: Generator) -> Problem:
    threads, samples, seed = 65536, 1000, 12345
    state = np.arange(seed, seed + threads, dtype=np.uint32)
    state = (state ^ state >> 16) * np.uint32(0x85EBCA6B)
    state = (state ^ state >> 13) * np.uint32(0xC2B2AE35)
    state ^= state >> 16

    def coordinate(state: Array) -> Array:
        state ^= state << 13
        state ^= state >> 17
        state ^= state << 5
        return state >> 17

    radii = (coordinate(state) ** 2 + coordinate(state) ** 2 for _ in range(samples))
    inside = sum(np.count_nonzero(squared < 2**30) for squared in radii)
    hits = empty(1, np.uint32)
    launch = covering("monte_carlo", (threads,), (256,), hits, seed, samples)
    return Problem([launch], [Output(hits, inside, initial=0)], 4, is_compute_bound=True)


PROBLEMS = (saxpy, black_scholes, matmul_naive, matmul_tiled, nbody, mandelbrot, monte_carlo)
