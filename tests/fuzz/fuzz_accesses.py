"""Random statements that move data. Each store has a region of `cells` to itself, and each thread
its own places there, so nothing races."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

from fuzz_control import indented
from fuzz_indices import MAX_THREADS, Index, Indices
from fuzz_scope import INT, WORDS

REACH = 6 * MAX_THREADS  # Records that may be read on either side of an input's pointer.
MOST_FIELDS = 5
PLACES = 4  # For each thread, in a region.
REGION_BYTES = PLACES * MOST_FIELDS * 8  # For each thread.
BIN_COUNT = 64

# Each number, and the input that holds it.
NUMBERS = {
    **dict.fromkeys(("unsigned char", "signed char", "short", "int", "long long"), "ints"),
    "float": "reals",
    "double": "doubles",
}
VECTORS = {"uchar4": "unsigned char", "short2": "short", "int2": "int", "int3": "int"}
VECTORS |= {"float2": "float", "float3": "float", "float4": "float", "double2": "double"}


@dataclass(frozen=True)
class Element:
    name: str
    number: str
    members: tuple[str, ...] = ("",)

    @property
    def input(self) -> str:
        return f"((const {self.name}*){NUMBERS[self.number]})"


@dataclass
class Statements:
    indices: Indices
    weights: dict[str, float]
    regions: int = 0
    serials: itertools.count[int] = field(default_factory=itertools.count)

    def __post_init__(self) -> None:
        self.random = self.indices.random

    def some(self, count: int, depth: int = 0) -> list[str]:
        lines = []
        for _ in range(count):
            (kind,) = self.random.choices(list(self.weights), list(self.weights.values()))
            nests = kind in ("branch", "loop") and depth >= 2
            make: Callable[[int], list[str]] = self.load if nests else getattr(self, kind)
            lines += make(depth)
        return lines

    def block(self, depth: int, *visible: Index) -> list[str]:
        outer, self.indices = self.indices, self.indices.nested()
        self.indices.varying += visible
        lines = self.some(self.random.randint(1, 2), depth + 1)
        self.indices = outer
        return indented(lines)

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.serials)}"

    def element(self) -> Element:
        random, number = self.random, self.random.choice(list(NUMBERS))
        if random.random() < 0.45:
            return Element(number, number)
        if random.random() < 0.5:
            name = random.choice(list(VECTORS))
            return Element(name, VECTORS[name], (".x", ".y", ".z", ".w")[: int(name[-1])])
        count = random.randint(2, MOST_FIELDS)
        return Element(f"Record{count}<{number}>", number, (".a", ".b", ".c", ".d", ".e")[:count])

    def observed(self, place: str, element: Element) -> str:
        members = self.random.sample(element.members, self.random.randint(1, len(element.members)))
        return " ".join(f"trace = trace * 31 + (long long){place}{each};" for each in members)

    def region(self, element: Element) -> str:
        self.regions += 1
        return f"(({element.name}*)(cells + {(self.regions - 1) * REGION_BYTES}ll * total))"

    def stored(self, place: str, element: Element) -> str:
        members = element.members[self.random.random() < 0.2 :] or element.members
        values = ("trace", "trace >> 9", "n", "gid", "gid * 3")
        return " ".join(
            f"{place}{each} = ({element.number})(short)({self.random.choice(values)});"
            for each in members
        )

    def declare(self, depth: int) -> list[str]:
        value, name = self.indices.any(), self.fresh("x")
        if self.random.random() < 0.5:
            self.indices.mutable.append(Index(name, value.type))
        else:
            self.indices.varying.append(Index(name, value.type, value.bound))
        return [f"{value.type} {name} = {value};", f"trace = trace * 31 + {name};"]

    def change(self, depth: int) -> list[str]:
        indices = self.indices
        if not indices.mutable:
            return self.declare(depth)
        name = self.random.choice(indices.mutable)
        values = (self.random.choice((indices.any, indices.scalar))() for _ in range(2))
        first, second = (f"{name} = {value.cast(name.type)};" for value in values)
        branch = f"if ({indices.condition()}) {first}"
        return [self.random.choice((first, branch, f"{branch} else {second}"))]

    def load(self, depth: int) -> list[str]:
        element, index = self.element(), self.indices.any()
        if self.random.random() < 0.4:
            name = self.fresh("v")
            copy = f"const {element.name} {name} = {element.input}[{self.indices.near()}];"
            return [copy, self.observed(name, element)]
        guard = f"{index} < {REACH}" + f" && {index} > -{REACH}" * index.type.signed
        return [f"if ({guard}) {{ {self.observed(f'{element.input}[{index}]', element)} }}"]

    def gather(self, depth: int) -> list[str]:
        element, at = self.element(), self.fresh("at")
        read = self.observed(f"{element.input}[{at}]", element)
        start = f"int {at} = ints[{self.indices.near()}] % {REACH}"
        if self.random.random() < 0.4:
            return [f"{start};", read]
        step = f"{at} = ints[{at}] % {REACH}, ++turns"
        return [f"for ({start}, turns = 0; {at} % 4 && turns < 9; {step}) {{ {read} }}"]

    def store(self, depth: int) -> list[str]:
        element = self.element()
        places = ["gid", "(size_t)gid", "total - 1 - gid", "gid * 4", "gid * 2u + 1", "gid ^ 1"]
        places += ["i * (total / columns) + row", "(gid + k % 99) % total", "gid * 4 + (trace & 3)"]
        place = f"{self.region(element)}[{self.random.choice(places)}]"
        if self.random.random() < 0.3:
            return [f"{place} = {element.input}[{self.indices.near()}];"]
        lines = [self.stored(place, element)]
        return lines + [self.observed(place, element)] * (self.random.random() < 0.4)

    def march(self, depth: int) -> list[str]:
        """A loop that goes through a region in strides of the grid."""
        element, name, kind = self.element(), self.fresh("j"), self.random.choice(WORDS)
        region, end = self.region(element), "total * 3 + n % total"
        match self.random.randrange(3):
            case 0:
                head = f"{kind} {name} = gid; {name} < ({kind})({end}); {name} += total"
                place = f"{region}[{name}]"
            case 1:
                head = f"{kind} {name} = 0; {name} < 3u + (k & 1); ++{name}"
                place = f"{region}[{name} * total + gid]"
            case _:
                head = f"auto* {name} = {region} + gid; {name} < {region} + {end}; {name} += total"
                place = f"(*{name})"
        body = [self.stored(place, element), self.observed(place, element), *self.block(2)]
        return [f"for ({head}) {{", *indented(body), "}"]

    def walk(self, depth: int) -> list[str]:
        element, name, indices = self.element(), self.fresh("p"), self.indices
        step = self.random.choice(("1", "n", "-33", "zero", "i % 3"))
        move = f"if ({indices.condition()}) " * self.random.randrange(2) + f"{name} += {step};"
        read = self.observed(f"{name}[1]", element)
        return [
            f"const {element.name}* {name} = {element.input} + ({indices.near()});",
            f"for (int turn = 0; turn < 3; ++turn) {{ {read} {move} }}",
            f"trace += ({name} - {element.input}) + ({name} > {element.input} + 40);",
        ]

    def atomic(self, depth: int) -> list[str]:
        """Each operation has its own bins, in which order does not matter."""
        bin_ = self.random.choice(("0", "gid / 8 % 8", "gid % 8", "(trace & 7)", "(n & 7)"))
        value = self.random.choice(("1u", "(unsigned)trace", "(unsigned)gid"))
        forms = (
            f"atomicAdd(&bins[{bin_}], {value});",
            f"atomicMax(&bins[8 + {bin_}], {value});",
            f"atomicXor(bins + 16 + {bin_}, {value});",
            f"atomicAdd(&bins[24], 1u << atomicAdd(&bins[32 + {bin_}], 3u) % 32);",
            f"atomicAdd(&bins[24], 1u << atomicInc(&bins[40 + {bin_}], 28u));",
        )
        return [self.random.choice(forms)]

    def local(self, depth: int) -> list[str]:
        """A local that has to be in memory."""
        name = self.fresh("own")
        if self.random.random() < 0.5:
            return [
                f"union {{ unsigned long long whole; unsigned short parts[4]; }} {name};",
                f"{name}.whole = trace; {name}.parts[gid % 4] = n;",
                f"trace += {name}.whole + {name}.parts[trace & 3];",
            ]
        return [
            f"int2 {name}[2] = {{{{gid, n}}, {{1, i}}}};",
            f"int2* to_{name} = {self.indices.condition()} ? &{name}[0] : &{name}[1];",
            f"to_{name}->x = (int)trace; to_{name}->y = 5;",
            f"trace = trace * 31 + {name}[0].x + 3ull * {name}[0].y + {name}[1].y;",
        ]

    def branch(self, depth: int) -> list[str]:
        lines = [f"if ({self.indices.condition()}) {{", *self.block(depth)]
        if self.random.random() < 0.4:
            lines += ["} else {", *self.block(depth)]
        return [*lines, "}"]

    def loop(self, depth: int) -> list[str]:
        name, start = self.fresh("t"), self.random.choice(("i", "0", "gid % 5"))
        end = self.random.choice(("20", "n", "45"))
        head = f"for (int {name} = {start}; {name} < {end}; {name} += 17) {{"
        body = self.block(depth, Index(name, INT, 2 * MAX_THREADS))
        if self.random.random() < 0.4:
            jump = self.random.choice(("break", "continue"))
            body = [f"  if ({self.indices.condition()}) {jump};", *body]
        return [head, *body, "}"]
