"""Kernels in the XPU's dialect on NumPy's arrays, and the 16-bit floats against NumPy's."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import unwarp

SOURCE = Path(__file__).parent / "programs" / "halves.xpu"
HALVES = np.arange(1 << 16, dtype=np.uint16).view(np.float16)


@pytest.fixture(scope="module", params=["cpu", "xpu3"])
def module(request):
    return unwarp.load(SOURCE, request.param, strict=True)


@pytest.fixture(autouse=True)
def _allow_overflow():
    with np.errstate(all="ignore"):
        yield


def mapped(kernel, x, dtype, *more):
    y = np.zeros(x.size, dtype)
    kernel[3, 8](x, y, x.size, *more)
    return y


def assert_same_bits(got, expected):
    """Any NaN is as good as another."""
    assert_array_equal(got, expected)
    is_number = ~np.isnan(expected)
    assert_array_equal(np.signbit(got[is_number]), np.signbit(expected[is_number]))


def around_ties(values, dtype):
    """Each midpoint between neighbours, with the numbers next to it."""
    finite = np.unique(values[np.isfinite(values)].astype(np.float64))
    beyond = 2 * finite[-1] - finite[-2]
    ends = np.concatenate([[-beyond], finite, [beyond]])
    ties = ((ends[1:] + ends[:-1]) / 2).astype(dtype)
    near = [np.nextafter(ties, dtype(limit)) for limit in (-np.inf, np.inf)]
    return np.concatenate([ties, *near, np.array([np.nan, np.inf, -np.inf, -0.0, 1e38], dtype)])


def bfloat_values(bits):
    return (bits.astype(np.uint32) << 16).view(np.float32)


def rounded_to_bfloat(values):
    step = np.ldexp(1.0, np.maximum(np.frexp(values)[1] - 8, -133))
    return (np.rint(values / step) * step).astype(np.float32)


def test_every_half_widens(module):
    assert_same_bits(mapped(module.from_half, HALVES, np.float32), HALVES.astype(np.float32))


@pytest.mark.parametrize(
    ("kernel", "dtype"), [("to_half", np.float32), ("double_to_half", np.float64)]
)
def test_rounding_to_half(module, kernel, dtype):
    x = around_ties(HALVES, dtype)
    assert_same_bits(mapped(getattr(module, kernel), x, np.float16), x.astype(np.float16))


def test_rounding_to_bfloat(module):
    x = around_ties(bfloat_values(HALVES.view(np.uint16)), np.float32)
    assert_same_bits(bfloat_values(mapped(module.to_bfloat, x, np.uint16)), rounded_to_bfloat(x))


def test_bfloat_arithmetic_and_scalar(module):
    bits = HALVES.view(np.uint16)
    product = bfloat_values(bits) * rounded_to_bfloat(np.float64(1.3)).astype(np.float64)
    got = mapped(module.scale_bfloat, bits, np.float32, 1.3)
    assert_same_bits(got, rounded_to_bfloat(product.astype(np.float64)))


def test_half_arithmetic_rounds_each_step(module):
    factor = np.float16(1.3)
    expected = (HALVES * factor - HALVES) / factor + HALVES
    assert_same_bits(mapped(module.mix, HALVES, np.float16, factor), expected)


@pytest.fixture(scope="module")
def vectors():
    return unwarp.load(SOURCE.with_name("half_vectors.xpu"), "xpu3", strict=True)


def test_a_shared_array_of_halves_is_no_race(vectors):
    x = np.arange(32, dtype=np.float16)
    vectors.reverse[1, 32](x)
    assert_array_equal(x, np.arange(32)[::-1])


def test_vectors_of_halves(vectors):
    x, y = np.random.default_rng(1).normal(0, 50, (2, 32)).astype(np.float16)
    out, mask = np.zeros((7, 32), np.float16), -0x7A5C3E1F
    vectors.combine[1, 1](x, y, out, mask)
    chosen = mask >> np.arange(32) & 1
    assert_array_equal(out[1:5], [x + y, x - y, x * y, np.minimum(x, y)])
    assert_array_equal(
        out[[0, 5, 6]], np.where(chosen, [abs(y), np.maximum(x, y), x + y], [x, 0 * x, y])
    )


def test_other_arrays_are_no_halves(module):
    with pytest.raises(TypeError, match="needs an array of float16"):
        module.from_half[1, 1](np.zeros(4, np.uint16), np.zeros(4, np.float32), 4)


def test_the_emulator_raises_its_faults():
    module = unwarp.load(SOURCE, "xpu3", strict=True)
    x, y = np.ones(10, np.float16), np.zeros(64, np.float32)
    with pytest.raises(unwarp.KernelError, match=r"halves\.xpu:13"):
        module.from_half[1, 1](x, y, 64)
    with pytest.raises(unwarp.KernelError, match="one dimension"):
        module.from_half[(1, 2), 1](x, y, 10)
    module.from_half[1, 1](x, y, 10)
    assert y.sum() == 10
