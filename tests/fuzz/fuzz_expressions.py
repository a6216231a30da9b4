"""Random expressions without side effects, which are defined for all values of their operands."""

from __future__ import annotations

from dataclasses import dataclass

from fuzz_scope import (
    BOOL,
    BYTE,
    DOUBLE,
    FLOAT,
    INT,
    INTEGERS,
    LONG,
    ULONG,
    UNSIGNED,
    WORDS,
    Level,
    Scope,
    Type,
    Variable,
)

INPUT_LENGTH = 4096
MAX_THREADS = 1000  # in a grid; three times as many still index the inputs
EDGES = (0, 1, 2, 3, 5, 31, 32, 127, 128, 255, 1000, 32767, 65535, 0x7FFFFFF0, 0x7FFFFFFF)


@dataclass(frozen=True)
class Expression:
    """`text` binds at least as tightly as a cast."""

    text: str
    type: Type
    small: bool = False  # within the range of a short

    def __str__(self) -> str:
        return self.text


def promoted(kind: Type) -> Type:
    return INT if kind.bits < 32 else kind


def common_type(left: Type, right: Type) -> Type:
    """C's usual arithmetic conversions."""
    return max(promoted(left), promoted(right), key=lambda t: (t.real, t.bits, not t.signed))


def call(name: str, kind: Type, *arguments: object) -> Expression:
    """A call of the maths function `name` for the real type `kind`."""
    return Expression(f"{name}{kind.suffix}({', '.join(map(str, arguments))})", kind)


def convertible(value: Expression, kind: Type) -> Expression:
    """`value`, changed if need be so that its implicit conversion to `kind` is defined."""
    if not value.type.real or kind.real or kind == BOOL:
        return value
    limit = f"1e6{value.type.suffix}"
    clamped = call("fmin", value.type, call("fmax", value.type, value, f"-{limit}"), limit)
    return Expression(f"(int){clamped}", INT)


def converted(value: Expression, kind: Type) -> Expression:
    value = convertible(value, kind)
    return value if value.type == kind else Expression(f"({kind}){value}", kind)


def as_small(scope: Scope, value: Expression) -> Expression:
    """An int whose sum or product with another such cannot overflow."""
    if (value.small or value.type.bits <= 8) and promoted(value.type) == INT:
        return value
    forms = (f"(short){value}", f"(int)({value} % 1000)", f"(int)({value} & 1023)")
    return Expression(scope.random.choice(forms), INT, small=True)


def literal(scope: Scope, kind: Type) -> Expression:
    if kind.real:
        number = scope.random.choice((0.0, 0.1, 0.5, 1.0, 1.5, 3.0, 7.25, 1000.0))
        return Expression(f"{number}{kind.suffix}", kind)
    kind = promoted(kind)
    value = scope.random.choice(EDGES) if scope.chance(0.5) else scope.random.randrange(1, 12)
    if scope.chance(0.25) and kind.bits == 64:
        value = scope.random.getrandbits(62)
    text = f"(-{value}{kind.suffix})" if scope.chance(0.2) else f"{value}{kind.suffix}"
    return Expression(text, kind, small=kind.signed and value < 2**15)


def below(scope: Scope, level: Level, bound: int, depth: int = 0) -> str:
    """An integer from 0 up to, but not including, `bound`."""
    value = integer(scope, level, depth)
    if bound & (bound - 1) == 0:
        return f"({value} & {bound - 1})"
    return f"({converted(value, UNSIGNED)} % {bound})"


def element(scope: Scope, variable: Variable, level: Level) -> str:
    """The variable, or one element if it is an array."""
    text = variable.name
    for length in variable.shape:
        if scope.chance(0.4):
            text += f"[{scope.random.randrange(length)}]"
        else:
            text += f"[{below(scope, min(level, scope.any_level()), length)}]"
    return text


def input_load(scope: Scope, level: Level, real: bool) -> Expression:
    array, kind = (
        ("reals", FLOAT) if real else scope.random.choice((("ints", INT), ("bytes", BYTE)))
    )
    shift = scope.random.randrange(1, 9)
    indices = [below(scope, level, 1024)]
    if level == Level.THREAD:
        if scope.chance(0.1):  # The index wraps in the lanes that skip the load.
            index = f"threadIdx.x - {shift}"
            return Expression(f"({index} < 40 ? {array}[{index}] : 1)", promoted(kind))
        indices += ["gid", f"gid + {shift}", "gid * 3", "total - gid", "(size_t)gid + 1", "tid / 4"]
        indices += ["threadIdx.y * 17 + threadIdx.x", f"gid + {below(scope, Level.BLOCK, 64)}"]
    return Expression(f"{array}[{scope.random.choice(indices)}]", kind)


def tile_load(scope: Scope, level: Level, kind: Type) -> Expression:
    indices = ["0", f"{below(scope, level, 256)} % threads"]
    if level == Level.THREAD:
        indices += ["tid", "threads - 1 - tid", f"(tid + {scope.random.randrange(40)}) % threads"]
    return Expression(f"tile[{scope.random.choice(indices)}]", kind)


def leaf(scope: Scope, level: Level, real: bool) -> Expression:
    if scope.ignores_levels:
        level = Level.THREAD
    if scope.in_kernel and scope.chance(0.15):
        return input_load(scope, level, real)
    if scope.tile and scope.tile.real == real and scope.chance(0.15):
        return tile_load(scope, level, scope.tile)
    visible = [v for v in scope.variables if v.level <= level and v.type.real == real]
    if real and not visible:
        return converted(leaf(scope, level, real=False), FLOAT)
    if not visible or scope.chance(0.12):
        return literal(scope, scope.random.choice((FLOAT, DOUBLE) if real else (INT, *WORDS)))
    # Favour what the kernel computed, and what diverges as much as is allowed.
    weights = [(3 if v.writable else 1) * (3 if v.level == level else 1) for v in visible]
    variable = scope.random.choices(visible, weights)[0]
    return Expression(element(scope, variable, level), variable.type, variable.small)


def divisor(scope: Scope, level: Level, depth: int) -> Expression:
    """Never 0 or -1."""
    if scope.chance(0.5):
        return Expression(str(scope.random.choice((2, 3, 7, 8, 10, 32, 1000, -5))), INT)
    value = integer(scope, min(level, scope.any_level()), depth)
    form = scope.random.choice((f"(({value} & 15) + 1)", f"(({value} | 2) & ~1)"))
    return Expression(form, promoted(value.type))


def shift_amount(scope: Scope, level: Level, kind: Type) -> str:
    bits = promoted(kind).bits
    return str(scope.random.randrange(bits)) if scope.chance(0.5) else below(scope, level, bits)


def ring_operation(scope: Scope, left: Expression, right: Expression) -> Expression:
    """A sum, difference or product. Signed operands are cut down until it cannot overflow."""
    kind = common_type(left.type, right.type)
    if kind == INT:
        left, right = as_small(scope, left), as_small(scope, right)
    elif kind == LONG:
        left, right = converted(converted(left, INT), LONG), converted(right, INT)
    return Expression(f"({left} {scope.random.choice('++-*')} {right})", kind)


def integer(scope: Scope, level: Level, depth: int = 2) -> Expression:
    if depth == 0 or scope.chance(0.15):
        return leaf(scope, level, real=False)
    depth -= 1
    form = scope.random.choices(
        ("ring", "bits", "divide", "shift", "cast", "choice", "test", "real", "call", "intrinsic"),
        (7, 3, 3, 3, 2, 2, 1, 1, 2, 1),
    )[0]
    left = integer(scope, level, depth)
    right = integer(scope, min(level, scope.any_level()), depth)
    if scope.chance(0.3):
        left, right = right, left
    kind = common_type(left.type, right.type)
    if form == "bits":
        operator = scope.random.choice(("^ ", "^ ~", "& ", "| "))
        return Expression(f"({left} {operator}{right})", kind)
    if form == "divide":
        right = divisor(scope, level, depth)
        text = f"({left} {scope.random.choice('/%')} {right})"
        return Expression(text, common_type(left.type, right.type))
    if form == "shift":
        operator = scope.random.choice(("<<", ">>"))
        if operator == "<<":
            left = converted(left, ULONG if left.type.bits == 64 else UNSIGNED)
        text = f"({left} {operator} {shift_amount(scope, level, left.type)})"
        return Expression(text, promoted(left.type))
    if form == "cast":
        return converted(left, scope.random.choice(INTEGERS))
    if form == "choice":
        kind = left.type if left.type == right.type else kind
        return Expression(f"({condition(scope, level, depth)} ? {left} : {right})", kind)
    if form == "test":
        return Expression(f"({condition(scope, level, depth)})", BOOL)
    if form == "real":
        return convertible(real(scope, level, depth), INT)
    if form == "call" and scope.pure_helper:
        helper = scope.pure_helper
        arguments = ", ".join(str(value_for(scope, p, level, depth)) for p in helper.parameters)
        return Expression(f"{helper.name}({arguments})", helper.result)
    if form == "intrinsic":
        if scope.chance(0.3):
            return Expression(f"__popc({converted(left, UNSIGNED)})", INT, small=True)
        name = scope.random.choice(("min", "max"))
        return Expression(f"{name}({converted(left, kind)}, {converted(right, kind)})", kind)
    return ring_operation(scope, left, right)


def real(scope: Scope, level: Level, depth: int = 2) -> Expression:
    """Only operations that IEEE 754 fixes, and none that can see the sign of a NaN."""
    if depth == 0 or scope.chance(0.15):
        return leaf(scope, level, real=True)
    depth -= 1
    left = real(scope, level, depth)
    right = (integer if scope.chance(0.3) else real)(scope, level, depth)
    kind = common_type(left.type, right.type)
    form = scope.random.randrange(12)
    if form == 0:
        return call("sqrt", left.type, call("fabs", left.type, left))
    if form == 1:
        return call(scope.random.choice(("floor", "ceil", "trunc", "rint")), left.type, left)
    if form == 2:  # Adding zero hides which of two zeros was chosen.
        name = scope.random.choice(("fmin", "fmax"))
        return Expression(
            f"({call(name, kind, converted(left, kind), converted(right, kind))} + 0)", kind
        )
    if form == 3:
        return Expression(f"({condition(scope, level, depth)} ? -{left} : {right})", kind)
    if form == 4:
        return converted(right, scope.random.choice((FLOAT, DOUBLE)))
    return Expression(f"({left} {scope.random.choice('++--**/')} {right})", kind)


def value_for(scope: Scope, kind: Type, level: Level, depth: int = 2) -> Expression:
    """A value that converts implicitly to `kind`."""
    make = real if scope.chance(0.85 if kind.real else 0.05) else integer
    return convertible(make(scope, level, depth), kind)


def condition(scope: Scope, level: Level, depth: int = 1) -> str:
    """A bool that binds at least as tightly as `||`."""
    form = scope.random.randrange(10)
    relation = scope.random.choice(("<", "<=", ">", ">=", "<", ">", "!="))
    if form < 2 and depth > 0:
        first, second = (condition(scope, min(level, scope.any_level()), depth - 1) for _ in "ab")
        if scope.chance(0.3):
            second = f"!({second})"
        return f"({first} {scope.random.choice(('&&', '||'))} {second})"
    if form < 4 and level == Level.THREAD and scope.in_kernel:
        index = scope.random.choice(("threadIdx.x", "threadIdx.x", "tid", "gid", "threadIdx.y + 8"))
        return f"{index} {relation} {below(scope, Level.BLOCK, 32)}"
    if form < 7:
        test = scope.random.choice(("% 3 != 0", "% 2 == 0", "% 5 < 3"))
        return f"{integer(scope, level, depth)} {test}"
    make = real if form == 9 else integer
    return f"{make(scope, level, depth)} {relation} {make(scope, level, 0)}"
