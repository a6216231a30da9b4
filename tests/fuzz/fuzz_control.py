"""Random blocks of statements, and the control flow that nests them.

A loop, switch or goto region picks its level first. Jumps out of it are then made only where they
diverge no more than that, so a barrier is never placed where some threads would miss it.
"""

from __future__ import annotations

from dataclasses import replace

import fuzz_simple as simple
from fuzz_expressions import below, condition, integer, value_for
from fuzz_scope import INT, INTEGERS, Jump, Level, Scope, Variable

MAX_DEPTH = 3


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def statement(scope: Scope) -> list[str]:
    nesting = 0 if scope.depth >= MAX_DEPTH else 1 / (1 + scope.depth)
    weights = {
        simple.assignment: 12,
        simple.declaration: 3,
        simple.effects_in_expression: 2,
        simple.local_array: 1.5,
        simple.local_record: 1.5,
        simple.alias: 1.5,
        simple.mutating_call: 4,
        simple.global_store: 2,
        simple.global_atomic: 1,
        simple.barrier: 3,
        simple.tile_write: 6,
        simple.collective_call: 6,
        simple.shuffle: 9,
        simple.vote: 7,
        jump: 7,
        branch: 10 * nesting,
        loop: 12 * nesting,
        switch: 2 * nesting,
        goto_region: 2 * nesting,
        closure: 1.5 * nesting,
    }
    while True:
        if lines := scope.random.choices(list(weights), list(weights.values()))[0](scope):
            return lines


def statements(scope: Scope, line_count: int) -> list[str]:
    """About `line_count` lines. What they declare stays in `scope`."""
    lines: list[str] = []
    while len(lines) < line_count:
        lines += statement(scope)
    return lines


def block(scope: Scope, line_count: int = 2) -> list[str]:
    """The inside of a pair of braces."""
    outer_count = len(scope.variables)
    lines = statements(scope, scope.random.randint(1, line_count))
    return indented(lines + simple.observe(scope, scope.variables[outer_count:]))


def jump(scope: Scope) -> list[str]:
    allowed = [each for each in scope.jumps.values() if each.level >= scope.level]
    if not allowed:
        return []
    chosen = scope.random.choice(allowed)
    level = chosen.level if scope.chance(0.7) else Level.BLOCK
    # A return is made rare, or little of the kernel would run.
    rare = "return" in chosen.statement
    test = f"{integer(scope, level, 1)} % 5 == 3" if rare else condition(scope, level)
    return [f"if ({test}) {chosen.statement}"]


def branch(scope: Scope) -> list[str]:
    if scope.chance(0.15):
        level, test = Level.THREAD, simple.condition_with_effect(scope)
    else:
        level = scope.any_level()
        test = condition(scope, level)
    lines = [f"if ({test}) {{", *block(scope.nested(level), 3)]
    if scope.chance(0.15):
        level = max(level, second := scope.any_level())
        lines += [f"}} else if ({condition(scope, second)}) {{", *block(scope.nested(level))]
    if scope.chance(0.5):
        lines += ["} else {", *block(scope.nested(level))]
    return [*lines, "}"]


def loop(scope: Scope) -> list[str]:
    """Nothing but the header changes the counter, so every loop ends within a few rounds."""
    level = scope.any_level()
    body = scope.nested(level)
    body.jumps = scope.jumps | {
        word: Jump(f"{word};", body.level) for word in ("break", "continue")
    }
    reused = bool(scope.free_counters) and scope.chance(0.4)
    if reused:
        counter, *others = scope.random.sample(scope.free_counters, len(scope.free_counters))
        body.free_counters = tuple(others)
    else:
        counter = scope.fresh("n")
    start = counter if reused else f"int {counter}"
    bound_level = level if scope.chance(0.6) else Level.BLOCK
    # A bound that read the counter would be unsequenced with its increment.
    header = replace(scope, variables=[each for each in scope.variables if each.name != counter])
    bound = f"(int){below(header, bound_level, 4)} + {scope.random.randrange(3)}"
    forms = [
        ([f"for ({start} = 0; {counter} < {bound}; ++{counter}) {{"], "}"),
        ([f"for ({start} = 0; {counter} < 3; {counter}++) {{"], "}"),
        ([f"for ({start} = 2 * ({bound}); {counter} > 0; {counter} >>= 1) {{"], "}"),
        ([f"{start} = {bound};", f"while ({counter}-- > 0) {{"], "}"),
        ([f"{start} = 0;", "do {"], f"}} while (++{counter} < {bound});"),
        ([f"for ({start} = 0;;) {{", f"  if (++{counter} > {bound}) break;"], "}"),
    ]
    if level == Level.THREAD and scope.in_kernel:
        limit = f"2 * threads + {scope.random.randrange(-9, 9)}"
        forms.append(([f"for ({start} = tid; {counter} < {limit}; {counter} += threads) {{"], "}"))
    opening, closing = scope.random.choice(forms)
    body.variables.append(Variable(counter, INT, body.level, writable=False, small=True))
    trace = [f"  trace = trace * 3 + {counter};"] if scope.chance(0.5) else []
    return [*opening, *block(body, 4), *trace, closing]


def switch(scope: Scope) -> list[str]:
    level = scope.any_level()
    jumps = scope.jumps | {"break": Jump("break;", max(level, scope.level))}
    labels = [f"case {value}:" for value in scope.random.sample(range(5), 3)]
    labels[scope.random.randrange(3)] = scope.random.choice(("default:", "case 5: case 6:"))
    lines = [f"switch ({below(scope, level, scope.random.choice((4, 7)))}) {{"]
    for label in labels:
        body = block(scope.nested(level, jumps=jumps, depth=scope.depth + 2), 1)
        lines += indented([f"{label} {{", *body, "} break;" if scope.chance(0.6) else "}"])
    return [*lines, "}"]


def goto_region(scope: Scope) -> list[str]:
    """The braces keep the jump from passing a declaration."""
    label, level = scope.fresh("skip"), scope.any_level()
    region = scope.nested(level)
    region.jumps = scope.jumps | {label: Jump(f"goto {label};", region.level)}
    first = f"  if ({condition(scope, level)}) goto {label};"
    return ["{", first, *block(region, 3), "}", f"{label}:;"]


def closure(scope: Scope) -> list[str]:
    name, parameter = scope.fresh("f"), Variable(scope.fresh("x"), scope.random.choice(INTEGERS))
    result = scope.random.choice(INTEGERS)
    body = scope.nested(Level.THREAD, free_counters=())
    body.variables.append(parameter)
    if scope.chance(0.6):
        body.jumps = {"return": Jump(f"return {integer(body, Level.THREAD, 1)};", Level.THREAD)}
        capture, inside, between = "&", block(replace(body, variables=body.variables[:]), 3), []
    else:  # A change after the capture must not reach the copy.
        capture, inside, between = "=", [], simple.assignment(scope)
    lines = [
        f"auto {name} = [{capture}]({parameter.type} {parameter.name}) -> {result} {{",
        *inside,
    ]
    lines += [f"  return {integer(body, Level.THREAD)};", "};", *between]
    argument = value_for(scope, parameter.type, scope.any_level(), 1)
    return lines + simple.declare(scope, result, f"{name}({argument})")
