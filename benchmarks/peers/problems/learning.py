"""Machine learning."""

import numpy as np
from numpy.random import Generator

from ..problem import Array, Launch, Output, Problem, covering, empty, uniform


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def layer_norm(random: Generator) -> Problem:
    shape = rows, cols = 8192, 768
    x, out, epsilon = uniform(random, shape, -1, 3), empty(shape), np.float32(1e-5)
    gamma, beta = uniform(random, cols, 0.5, 1.5), uniform(random, cols)
    normal = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + epsilon)
    launch = Launch("layer_norm", (rows,), (256,), (out, x, gamma, beta, cols, epsilon))
    return Problem([launch], [Output(out, normal * gamma + beta, 1e-5)], 2 * x.nbytes, 8 * x.size)


def softmax(random: Generator) -> Problem:
    shape = rows, cols = 4096, 1000
    logits, out = uniform(random, shape, -4, 4), empty(shape)
    launch = Launch("softmax", (rows,), (128,), (logits, out, cols))
    return Problem([launch], [Output(out, _softmax(logits), 1e-5)], 2 * out.nbytes, 5 * out.size)


def attention(random: Generator) -> Problem:
    shape = heads, length, dims = 12, 512, 32
    q, k, v = (uniform(random, shape, -2, 2) for _ in range(3))
    out, scale = empty(shape), np.float32(dims**-0.5)
    return Problem(
        [covering("attention", (length, heads), (64, 1), q, k, v, out, length, scale)],
        [Output(out, _softmax(scale * q @ k.transpose(0, 2, 1)) @ v, 1e-4)],
        traffic=4 * out.nbytes,
        flops=heads * length**2 * (5 * dims + 7),
        is_compute_bound=True,
    )


def gelu(random: Generator) -> Problem:
    shape = _, cols = 4096, 3072
    x, bias, out = uniform(random, shape, -3, 3), uniform(random, cols, -1, 1), empty(shape)
    v = x + bias
    expected = 0.5 * v * (1 + np.tanh(0.7978845608 * (v + 0.044715 * v * v * v)))
    launch = covering("gelu", (x.size // 4,), (256,), out, x, bias, x.size, cols)
    return Problem([launch], [Output(out, expected, 1e-6)], 2 * x.nbytes, 10 * x.size)


def kmeans(random: Generator) -> Problem:
    n, clusters, dims = 100_000, 32, 16
    points, centroids = uniform(random, (n, dims)), uniform(random, (clusters, dims))
    labels, exact = empty(n, np.int32), centroids.astype(np.float64)
    nearest = ((exact**2).sum(1) - 2 * points @ exact.T).argmin(1)
    return Problem(
        [covering("kmeans", (n,), (256,), points, centroids, labels, n, clusters, dims)],
        [Output(labels, nearest, may_differ=5e-5)],  # Near ties.
        traffic=points.nbytes + labels.nbytes,
        flops=3 * n * clusters * dims,
        is_compute_bound=True,
    )


PROBLEMS = (layer_norm, softmax, attention, gelu, kmeans)
