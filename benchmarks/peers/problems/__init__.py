"""Each function here sets up the kernels of the same name, and works out the answer in NumPy."""

import numpy as np

from ..problem import Problem
from . import cooperative, grids, irregular, learning, numerical

_MAKERS = {
    maker.__name__: maker
    for module in (numerical, cooperative, grids, learning, irregular)
    for maker in module.PROBLEMS
}
NAMES = tuple(_MAKERS)


def make_problem(name: str) -> Problem:
    return _MAKERS[name](np.random.default_rng(1))
