"""Picks spellings. The user's names come first, and nothing ever hides anything else."""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

from unwarp.emit.dialects import CPU, Dialect

# What the generated code or its headers already use as a keyword, a type or a macro.
_RESERVED = re.compile(
    r"""this|main|std|unwarp|simd|Lanes|Ramp|Stepped|Mask|Block|PerGang|Private|size_t
    | unwarp_\w+
    | (u?(char|short|int|long|longlong)|float|double)[1-4]
    | (M|FLT|DBL|LDBL|U?INT\d*|U?L?LONG|U?SHRT|[US]?CHAR|SIZE|FP|SEEK|EXIT|MATH|CUDART|UNWARP)_\w+
    | (RAND|PATH|NAME|LINE|TMP|FILENAME|FOPEN|IOV|MB_LEN|SSIZE)_MAX | MAX_(INPUT|CANON)
    | EOF|NAN|INFINITY|HUGE_VAL[FL]?|MAXFLOAT|BUFSIZ|NULL|CLOCKS_PER_SEC|WORD_BIT|NZERO
    | (BIG|LITTLE|PDP)_ENDIAN|BYTE_ORDER|linux|unix""",
    re.VERBOSE,
)


class Names:
    def __init__(self, dialect: Dialect = CPU) -> None:
        self.dialect = dialect
        self._spellings: dict[Hashable, str] = {}
        self._visible: dict[str, None] = {}  # In the order of declaration.
        self._next_suffix: dict[str, int] = {}
        self._spoken_for: frozenset[str] = frozenset()

    def __getitem__(self, entity: Hashable) -> str:
        return self._spellings[entity]

    def __contains__(self, entity: Hashable) -> bool:
        return entity in self._spellings

    def get(self, entity: Hashable, default: str) -> str:
        return self._spellings.get(entity, default)

    def hides(self, name: str) -> bool:
        return name in self._visible

    def declare(self, entity: Hashable, wish: str, *, gives_way: bool = False) -> str:
        """`gives_way` is for a name of ours, which must not take one that the user has."""
        stem = "".join(char if f"_{char}".isidentifier() else "_" for char in wish) or "unnamed"
        if _RESERVED.fullmatch(stem) or stem in self.dialect.reserved:
            stem += "_"
        name = stem
        while name in self._visible or (gives_way and name in self._spoken_for):
            self._next_suffix[stem] = self._next_suffix.get(stem, 1) + 1
            name = f"{stem.rstrip('_')}_{self._next_suffix[stem]}"
        self._spellings[entity] = name
        self._visible[name] = None
        return name

    @contextmanager
    def scope(self, users_names: Iterable[str] | None = None) -> Iterator[None]:
        """`users_names` are all those that the user has in a function that starts here."""
        outside, suffixes = len(self._visible), dict(self._next_suffix)
        if users_names is not None:
            self._spoken_for = frozenset(users_names)
        yield
        while len(self._visible) > outside:
            self._visible.popitem()
        self._next_suffix = suffixes


def identifier(kernel_name: str) -> str:
    """For an instance of a template, its name and the first words of its arguments."""
    return "_".join(re.findall(r"\w+", kernel_name.replace("lambda at line", "lambda"))[:8])
