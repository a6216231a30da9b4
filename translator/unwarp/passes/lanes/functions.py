"""Makes a copy of a pure function for each mix of uniform and varying arguments that it gets."""

from dataclasses import replace
from math import inf

from unwarp.analysis.accesses import Accesses
from unwarp.analysis.uniformity import Shape, find_uniformity
from unwarp.ir import build, walk
from unwarp.ir.nodes import Body, Call, Declare, Function, Label, Return, Var
from unwarp.ir.verify import Stage, verify
from unwarp.passes.inline import expand
from unwarp.passes.lanes import library
from unwarp.passes.lanes.masks import Masks
from unwarp.passes.lanes.values import Values
from unwarp.passes.simplify import simplify
from unwarp.passes.tidy_control import tidy_control

_MOST_INLINED_PARTS = 120


class Clones:
    def __init__(self) -> None:
        self._clones: dict[tuple[Function, tuple[bool, ...]], Function] = {}
        self._weights: dict[Function, float] = {}
        self.finished: list[Function] = []  # Callees come before their callers, but for recursion.

    def get(self, function: Function, varying: tuple[bool, ...]) -> Function:
        """A copy that takes any varying argument also takes the mask, and returns lanes."""
        if (function, varying) not in self._clones:
            self._make(function, varying)
        return self._clones[function, varying]

    def _make(self, function: Function, varying: tuple[bool, ...]) -> None:
        body = simplify(_returning_once(function) if any(varying) else function.body)
        shapes = [Shape.LANES if varies else Shape.GANG for varies in varying]
        facts = find_uniformity(body, {}, dict(zip(function.parameters, shapes, strict=True)))
        values = Values(facts, self.get, Accesses(body, facts))
        clone = replace(function, parameters=tuple(map(values.symbol, function.parameters)))
        self._clones[function, varying] = clone
        if any(varying):
            active = build.temporary("active", library.MASK)
            clone.parameters += (active,)
            clone.result = library.lanes_of(function.result)
            body = Masks(values).under(Var(active), Label("function"), body)
        else:
            body = Masks(values).lower(body)
        clone.body = tidy_control(body)
        if self._weigh(clone) <= _MOST_INLINED_PARTS and any(varying):
            clone.qualifiers = "UNWARP_SMALL"
        verify(clone.body, Stage.DEVICE, clone.parameters)
        self.finished.append(clone)

    def _weigh(self, clone: Function) -> float:
        """Its expressions, and those of all that it calls. Recursion has no end."""
        parts = list(walk.all_expressions(clone.body))
        callees = (
            e.callee for e in parts if isinstance(e, Call) and isinstance(e.callee, Function)
        )
        self._weights[clone] = len(parts) + sum(self._weights.get(f, inf) for f in callees)
        return self._weights[clone]


def _returning_once(function: Function) -> Body:
    """Lanes may finish at different times, but they have to return together."""
    result = Var(build.temporary("result", function.result))
    arguments = tuple(map(Var, function.parameters))
    *_, scope = expand(function, arguments, result, function.span)
    return Declare(result.symbol, None, function.span), scope, Return(result, function.span)
