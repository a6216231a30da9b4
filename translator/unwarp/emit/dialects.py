"""How the languages of the C family that we print differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from unwarp.ir.types import Space


@dataclass(frozen=True, slots=True)
class Dialect:
    is_c: bool = False
    # For a device's own compiler: no references, no CUDA headers, and casts as C writes them.
    is_plain: bool = False
    has_narrow_long: bool = False  # So a 64-bit integer is a long long.
    spaces: Mapping[Space | None, str] = field(
        default_factory=dict
    )  # Qualifies what is pointed to.
    aligned: str = ""  # Heads a local array that has an alignment.
    reserved: frozenset[str] = frozenset()


CPU = Dialect()
