"""The intrinsics that the lanes library computes for a whole gang at once.

The others are called lane by lane.
"""

from dataclasses import replace

from unwarp.ir.nodes import Call, Expr, Intrinsic
from unwarp.passes.lanes import library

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


def vector_form(call: Call, arguments: tuple[Expr, ...], active: Expr | None) -> Expr | None:
    """A pure intrinsic on its lowered `arguments`, or None if it has to run lane by lane."""
    assert isinstance(call.callee, Intrinsic)
    name, result = call.callee.name, library.lanes_of(call.type)
    if not any(map(library.is_varying, arguments)):
        return replace(call, arguments=arguments)
    if name in BIT_CASTS:
        return library.call("bit_cast", *arguments, result=result, of=call.type)
    if name in VECTOR_FORMS and all(a.type == call.type for a in call.arguments):
        return library.call(VECTOR_FORMS[name], *arguments, result=result)
    return None
