"""Measures how far floating-point values are from those expected."""

import numpy as np

from unwarp.check.layouts import Values
from unwarp.check.tolerances import DEFAULT_RELATIVE

_NEIGHBOURHOOD = 32
_FEWEST_NEIGHBOURS = 4


def relative_errors(expected: Values, actual: Values) -> tuple[Values, Values]:
    """Each value's error, and the magnitude that the error is relative to.

    The error is infinite where NaN or infinity does not match.
    """
    rounding = DEFAULT_RELATIVE[expected.itemsize]
    smallest = np.finfo(expected.dtype).tiny
    with np.errstate(all="ignore"):
        expected, actual = expected.astype(np.float64), actual.astype(np.float64)
        scale = np.maximum(np.maximum(np.abs(expected), np.abs(actual)), smallest)
        errors = np.minimum(np.abs(actual - expected) / scale, 2)
        if not (is_finite := np.isfinite(scale)).all():
            matches = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
            errors = np.where(is_finite, errors, np.where(matches, 0, np.inf))
            scale[~is_finite] = 1
        if errors.max() > rounding / 16:
            wider = np.maximum(scale, _noisy_magnitudes(scale, (errors > 0) & (errors <= rounding)))
            errors, scale = np.where(np.isinf(errors), errors, errors * (scale / wider)), wider
    return errors, scale


def _noisy_magnitudes(magnitudes: Values, differs_by_rounding: Values) -> Values:
    """For each value, the median of those nearby that show rounding error, if several do.

    A result that cancels to nearly zero has the rounding error of its terms. Its neighbours tell
    how large those were. Exact neighbours tell nothing: they may be sentinels, or left from before.
    """
    padding = -len(magnitudes) % _NEIGHBOURHOOD
    noisy = np.append(np.where(differs_by_rounding, magnitudes, np.inf), [np.inf] * padding)
    rows = np.sort(noisy.reshape(-1, _NEIGHBOURHOOD), axis=1)
    counts = np.isfinite(rows).sum(axis=1)
    medians = rows[np.arange(len(rows)), np.maximum(counts - 1, 0) // 2]
    floors = np.where(counts >= _FEWEST_NEIGHBOURS, medians, 0)
    return np.repeat(floors, _NEIGHBOURHOOD)[: len(magnitudes)]
