"""The intrinsics that the lanes library computes for a whole gang at once.

The others are called lane by lane.
"""

_BY_OPERATION = {
    "sqrt": "sqrt sqrtf __fsqrt_rn __dsqrt_rn",
    "rsqrt": "rsqrtf",
    "abs": "abs labs llabs fabs fabsf",
    "min": "min umin llmin ullmin fmin fminf",
    "max": "max umax llmax ullmax fmax fmaxf",
    "fma": "fma fmaf __fmaf_rn __fma_rn",
    "floor": "floor floorf",
    "ceil": "ceil ceilf",
    "trunc": "trunc truncf",
    "rint": "rint rintf nearbyint nearbyintf",
    "copysign": "copysign copysignf",
}

# These apply when the operands and the result all have one type.
VECTOR_FORMS = {
    name: f"simd::{operation}"
    for operation, names in _BY_OPERATION.items()
    for name in names.split()
}

BIT_CASTS = frozenset(
    {
        *("__float_as_int", "__float_as_uint", "__int_as_float", "__uint_as_float"),
        *("__double_as_longlong", "__longlong_as_double"),
    }
)
