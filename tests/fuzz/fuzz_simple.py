"""Random statements that hold no other statement. Each maker gives no lines where it cannot apply.

They are race-free because a thread writes only its own slots of global memory, and `tile` only
between two barriers.
"""

from __future__ import annotations

from dataclasses import replace

from fuzz_expressions import (
    Expression,
    as_small,
    below,
    condition,
    converted,
    divisor,
    element,
    integer,
    shift_amount,
    value_for,
)
from fuzz_scope import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    SHORT,
    TYPES,
    UNSIGNED,
    WORDS,
    Level,
    Scope,
    Type,
    Variable,
)

OUTPUT_SLOTS = 6  # of `out`, for each thread
BIN_COUNT = 24
RECORD_FIELDS = (("tag", SHORT), ("sum", UNSIGNED), ("weight", FLOAT), ("wide", LONG))


def declare(scope: Scope, kind: Type, value: object, level: Level = Level.THREAD) -> list[str]:
    name = scope.fresh("v")
    scope.variables.append(Variable(name, kind, max(level, scope.level)))
    return [f"{kind} {name} = {value};"]


def declaration(scope: Scope, kind: Type | None = None) -> list[str]:
    """A variable that may start out uniform and diverge later."""
    kind = kind or scope.random.choice(TYPES)
    level = Level.THREAD if scope.chance(0.5) else scope.any_level()
    return declare(scope, kind, value_for(scope, kind, min(level, scope.any_level())), level)


def update(scope: Scope, target: str, kind: Type, level: Level) -> str:
    """A compound assignment or increment that cannot overflow."""
    choose = scope.random.choice
    if kind.real:
        return f"{target} {choose('+-*')}= {value_for(scope, kind, level, 1)}"
    if kind == BOOL:
        return f"{target} {choose('&|^')}= {condition(scope, level)}"
    value = integer(scope, level, 1)
    forms = [
        f"{target} {choose('^^|')}= {value}",
        f"{target} {choose('/%')}= {divisor(scope, level, 0)}",
        f"{target} >>= {shift_amount(scope, level, kind)}",
    ]
    if kind.bits < 32 or not kind.signed:
        operand = as_small(scope, value) if kind.bits < 32 else converted(value, kind)
        forms += [f"{target} {operator}= {operand}" for operator in "++-*"]
        forms.append(choose((f"++{target}", f"{target}--")))
    return choose(forms)


def assignment(scope: Scope) -> list[str]:
    if not scope.targets():
        return []
    variable = scope.random.choice(scope.targets())
    target = element(scope, variable, variable.level)
    level = variable.level if scope.chance(0.6) else Level.BLOCK
    if scope.chance(0.5):
        return [f"{update(scope, target, variable.type, level)};"]
    return [f"{target} = {value_for(scope, variable.type, level, scope.random.randrange(3))};"]


def condition_with_effect(scope: Scope) -> str:
    """A short-circuit condition whose right side changes a variable."""
    first = condition(scope, scope.any_level())
    if not scope.thread_scalars():
        return first
    variable = scope.random.choice(scope.thread_scalars())
    effect = update(scope, variable.name, variable.type, Level.THREAD)
    return f"{first} {scope.random.choice(('&&', '||'))} ({effect}) > 2"


def effects_in_expression(scope: Scope) -> list[str]:
    integers = [variable for variable in scope.thread_scalars() if not variable.type.real]
    if not integers or scope.chance(0.4):
        return declare(scope, BOOL, condition_with_effect(scope))
    first, second = (
        update(scope, variable.name, variable.type, scope.any_level())
        for variable in scope.random.choices(integers, k=2)
    )
    test = condition(scope, scope.any_level())
    value = f"{test} ? ({first}) : ({second}, {integer(scope, Level.THREAD, 1)})"
    return declare(scope, scope.random.choice(WORDS), value)


def local_array(scope: Scope) -> list[str]:
    kind, name = scope.random.choice(TYPES), scope.fresh("a")
    shape = scope.random.choice(((3,), (4,), (8,), (2, 3)))
    values = [converted(value_for(scope, kind, scope.any_level(), 0), kind) for _ in range(3)]
    scope.variables.append(Variable(name, kind, shape=shape))
    extents = "".join(f"[{length}]" for length in shape)
    return [f"{kind} {name}{extents} = {{{', '.join(map(str, values))}}};"]


def local_record(scope: Scope) -> list[str]:
    if not scope.record:
        return []

    def initializer() -> str:
        values = (value_for(scope, kind, scope.any_level(), 0) for _, kind in RECORD_FIELDS)
        fields = map(converted, values, (kind for _, kind in RECORD_FIELDS))
        return f"{scope.record}{{{', '.join(map(str, fields))}}}"

    name = scope.fresh("r")
    lines = [f"{scope.record} {name} = {initializer()};"]
    scope.variables += [Variable(f"{name}.{field}", kind) for field, kind in RECORD_FIELDS]
    value = initializer() if scope.chance(0.3) else f"{name}.mixed({integer(scope, Level.THREAD)})"
    return [*lines, f"if ({condition(scope, scope.any_level())}) {name} = {value};"]


def alias(scope: Scope) -> list[str]:
    """A pointer or reference to a local, which may be another local in each thread."""
    candidates = [variable for variable in scope.targets() if variable.level == Level.THREAD]
    if not candidates:
        return []
    first = scope.random.choice(candidates)
    second = scope.random.choice([other for other in candidates if other.type == first.type])
    one, other = (element(scope, variable, Level.THREAD) for variable in (first, second))
    test, name = condition(scope, scope.any_level()), scope.fresh("p")
    if scope.chance(0.5):
        target = f"(*{name})"
        value = f"&{one}" if one == other else f"{test} ? &{one} : &{other}"
        line = f"{first.type}* {name} = {value};"
    else:
        target = name
        line = (
            f"{first.type}& {name} = {one if scope.chance(0.7) else f'{test} ? {one} : {other}'};"
        )
    scope.variables.append(Variable(target, first.type))
    return [line, f"{update(scope, target, first.type, Level.THREAD)};"]


def mutating_call(scope: Scope) -> list[str]:
    helper = scope.mutating_helper
    if not helper:
        return []
    by_reference, by_value = helper.parameters
    candidates = [v for v in scope.targets() if v.type == by_reference and v.level == Level.THREAD]
    if not candidates:
        return []
    target = element(scope, scope.random.choice(candidates), Level.THREAD)
    argument = value_for(scope, by_value, scope.any_level(), 1)
    return declare(scope, helper.result, f"{helper.name}({target}, {argument})")


def global_store(scope: Scope) -> list[str]:
    """Slots 0 to 3 of `out` lie in planes, and 4 and 5 side by side."""
    if not scope.in_kernel:
        return []
    value = integer(scope, scope.any_level())
    forms = (
        f"out[{scope.random.randrange(1, 4)} * total + gid] += (unsigned long long){value};",
        f"out[4 * total + 2 * gid + {below(scope, scope.any_level(), 2)}] ^= {value};",
        f"marks[total - 1 - gid] ^= {value};",
    )
    return [scope.random.choice(forms)]


def global_atomic(scope: Scope) -> list[str]:
    """Each operation has its own bins, since they do not commute with one another."""
    if not scope.in_kernel:
        return []
    first, name = scope.random.choice(((0, "atomicAdd"), (8, "atomicMax"), (16, "atomicXor")))
    value = converted(integer(scope, scope.any_level(), 1), UNSIGNED)
    return [f"{name}(&bins[{first} + {below(scope, scope.any_level(), 8)}], {value});"]


def barrier(scope: Scope) -> list[str]:
    if scope.level > Level.BLOCK or not scope.tile:
        return []
    name = scope.random.choice(("count", "count", "and", "or"))
    result = f"__syncthreads_{name}({condition(scope, Level.THREAD)})"
    return declare(scope, INT, result if name == "count" else f"{result} != 0", Level.BLOCK)


def tile_write(scope: Scope) -> list[str]:
    if scope.level > Level.BLOCK or not scope.tile:
        return []
    blind = replace(scope, tile=None)
    value = value_for(blind, scope.tile, Level.THREAD)
    if scope.tile == UNSIGNED and scope.chance(0.4):
        index = f"{below(blind, Level.THREAD, 8)} % threads"
        write = f"atomicAdd(&tile[{index}], {converted(value, UNSIGNED)});"
    else:
        index = scope.random.choice(("tid", "tid", "threads - 1 - tid", "(tid + 5) % threads"))
        write = f"tile[{index}] = {value};"
    if scope.chance(0.4):
        write = f"if ({condition(blind, Level.THREAD)}) {write}"
    read = declare(scope, scope.tile, "tile[(tid + 33) % threads]")
    return ["__syncthreads();", write, "__syncthreads();", *read]


def collective_call(scope: Scope) -> list[str]:
    helper = scope.collective_helper
    if scope.level > Level.BLOCK or not helper:
        return []
    uniform, varying = integer(scope, Level.BLOCK, 1), integer(scope, Level.THREAD, 1)
    return declare(scope, helper.result, f"{helper.name}(tile, tid, threads, {uniform}, {varying})")


def shuffle(scope: Scope) -> list[str]:
    """The result is dropped where the source lane is missing from a partial warp."""
    if not scope.uses_warp or scope.level > Level.WARP:
        return []
    kind = scope.random.choice((*WORDS, FLOAT, DOUBLE))
    value = converted(value_for(scope, kind, Level.THREAD, 1), kind)
    width, name = scope.random.choice((2, 4, 8, 16, 32, 32, 32)), scope.fresh("s")
    suffix, source = scope.random.choice(
        (
            ("", f"lane / {width} * {width} + {name} % {width}"),
            ("_up", None),
            ("_down", f"lane + {name}"),
            ("_xor", f"(lane ^ {name})"),
        )
    )
    operand = below(scope, scope.any_level(), scope.random.choice((width, 32)))
    lines = [f"const int {name} = {operand};"]
    lines += declare(scope, kind, f"__shfl{suffix}_sync(members, {value}, {name}, {width})")
    if source:
        lines.append(f"if ({source} >= present) {scope.variables[-1].name} = 0;")
    return lines


def vote(scope: Scope) -> list[str]:
    if not scope.uses_warp or scope.level > Level.WARP:
        return []
    test, other = condition(scope, Level.THREAD), condition(scope, Level.THREAD)
    form = scope.random.randrange(4)
    if form == 0:
        name = scope.random.choice(("any", "all"))
        return declare(scope, BOOL, f"__{name}_sync(members, {test})", Level.WARP)
    if form == 1:
        key = f"(int){below(scope, Level.THREAD, 4)}"
        return declare(scope, UNSIGNED, f"__match_any_sync(members, {key})")
    if form == 2:
        return declare(scope, UNSIGNED, f"__ballot_sync(members, {test})", Level.WARP)
    # Only the lanes that voted yes take part in the second operation.
    ayes, value = scope.fresh("m"), converted(integer(scope, Level.THREAD, 1), UNSIGNED)
    second = scope.random.choice(
        (f"__ballot_sync({ayes}, {other})", f"__shfl_sync({ayes}, {value}, __ffs({ayes}) - 1)")
    )
    return [
        f"const unsigned {ayes} = __ballot_sync(members, {test});",
        f"if ({ayes} >> lane & 1) trace += {second};",
    ]


def observe(scope: Scope, variables: list[Variable]) -> list[str]:
    """Folds variables into `trace`, so that a wrong value reaches the output."""
    terms = []
    for variable in variables:
        value = Expression(element(scope, variable, Level.THREAD), variable.type)
        if variable.type.real:
            value = Expression(f"({value} * 64)", variable.type)
        terms.append(f" + {converted(value, variable.type if not variable.type.real else INT)}")
    return [f"trace = trace * 31{''.join(terms)};"] if terms else []
