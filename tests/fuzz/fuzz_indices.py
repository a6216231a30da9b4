"""Random index expressions: mostly affine in the thread's number, in all four integer types."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf
from random import Random

from fuzz_scope import INT, LONG, ULONG, UNSIGNED, WORDS, Type

MAX_THREADS = 4096
SMALL = 100  # The parameter `n` is less than this in magnitude, and `zero` is 0.

# A thread's number plus one of these wraps within a gang.
_EDGES = ("0x7fffffecu", "0xffffffecu", "0x80000000u", "0x7fffffffffffffecull", "0xffffffecll")


@dataclass(frozen=True)
class Index:
    text: str
    type: Type
    bound: float = inf  # Of its magnitude.

    def __str__(self) -> str:
        return self.text

    def cast(self, kind: Type) -> Index:
        is_kept = kind.signed and self.bound < 1 << 31
        return Index(f"({kind})({self})", kind, self.bound if is_kept else inf)


@dataclass
class Indices:
    """What is visible at one point of a kernel."""

    random: Random
    varying: list[Index]
    uniform: list[Index]
    mutable: list[Index] = field(default_factory=list)

    def nested(self) -> Indices:
        return replace(
            self, varying=[*self.varying], uniform=[*self.uniform], mutable=[*self.mutable]
        )

    def scalar(self) -> Index:
        if self.random.random() < 0.4:
            return self.random.choice(self.uniform)
        value = self.random.choice((-32, -3, -1, 0, 1, 1, 2, 3, 4, 5, 16, 32, 64, 1 << 27))
        return Index(f"({value})", INT, abs(value))

    def any(self, depth: int = 2) -> Index:
        random = self.random
        if depth == 0:
            return random.choice(self.varying + self.mutable)
        x = self.any(random.choice((depth - 1, depth - 1, 0)))
        match random.choices(range(9), weights=(5, 3, 2, 3, 2, 1, 3, 1, 1))[0]:
            case 0:
                return combine(x, random.choice("+-"), self.scalar())
            case 1:
                return combine(x, "*", self.scalar())
            case 2:
                return combine(x, random.choice("+-"), self.any(depth - 1))
            case 3:
                return x.cast(random.choice(WORDS))
            case 4:
                edge = Index(f"({x.cast(UNSIGNED)} + {random.choice(_EDGES)})", ULONG)
                return edge.cast(random.choice(WORDS))
            case 5:
                return combine(self.scalar(), "-", x)
            case 6:
                cut = random.choice(("/ 16", "/ 32", "/ 64", "% 16", "% 32", "% 96", ">> 5"))
                cut = random.choice((cut, cut, "& 31", "& 15"))
                return Index(f"({x} {cut})", x.type, max(x.bound, 31))
            case 7:
                wide = random.choice((UNSIGNED, ULONG))
                return Index(f"({x.cast(wide)} << {random.choice(('1', '2', '(n & 31)'))})", wide)
        other = self.any(depth - 1).cast(x.type)
        return Index(f"({self.uniform_condition()} ? {x} : {other})", x.type)

    def near(self) -> str:
        """Less than 5 * MAX_THREADS in magnitude, so that it needs no guard."""
        random = self.random
        start = random.choice(("gid", "gid", "i", "(long long)gid", "(int)(size_t)i"))
        factor = random.choice(("", "", "", " * 2", " * 4", " * -1", " * zero", " * (zero + 1)"))
        return f"{start}{factor} {random.choice('+-')} {random.choice(('n', '1', '7', 'zero'))}"

    def uniform_condition(self) -> str:
        return self.random.choice(("n > 20", "k % 2", "row % 2", "zero", "!zero"))

    def condition(self) -> str:
        random = self.random
        match random.randrange(6):
            case 0:
                return self.uniform_condition()
            case 1:
                return f"ints[{self.near()}] > 0"
            case 2:
                return f"(({self.condition()}) {random.choice('&|')} !({self.condition()}))"
            case 3:
                return f"i {random.choice('<>')} columns / 2 + n"
        x = self.any()
        other = random.choice((self.scalar(), self.any(1), Index(random.choice(_EDGES), ULONG)))
        return f"{x} {random.choice(('<', '<=', '>', '>=', '!='))} {other.cast(x.type)}"


def combine(left: Index, operator: str, right: Index) -> Index:
    """Where a signed result might overflow, it is computed without a sign."""
    bound = inf
    if inf not in (left.bound, right.bound):
        bound = left.bound * right.bound if operator == "*" else left.bound + right.bound
    kind = max(left.type, right.type, key=lambda each: (each.bits, not each.signed))
    if not kind.signed:
        return Index(f"({left} {operator} {right})", kind)
    if bound < 1 << 31:
        return Index(f"({left} {operator} {right})", kind, bound)
    unsigned = ULONG if kind == LONG else UNSIGNED
    return Index(f"({left.cast(unsigned)} {operator} {right})", unsigned).cast(kind)
