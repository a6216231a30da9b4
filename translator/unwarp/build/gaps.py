"""Lays out a sanitized reference's variables so that an overrun of one lands in no other.

runtime/tools/sanitizer/statics.cpp finds them again by their sections' names.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from unwarp.build.compilers import binary_tool

# A line of `objdump -t`, for a variable that has a section to itself.
_VARIABLE = re.compile(r" (\.(tbss|bss|data|rodata)\S*\.(\S+))\t[0-9a-f]+ +(?:\.hidden )?\3$")
# Guards, virtual tables and type information are the compiler's, and keys are ours.
_NOT_THE_USERS = re.compile(r"_Z(GV|T[VISTC]|N6unwarp|ZN6unwarp)|__tls_guard")
_DYNAMIC_SHARED = "*(.tbss.unwarp_dynamic)"
_GAP_BYTES = {"tbss": 64 << 10, "bss": 64 << 10, "data": 4 << 10}
_MOST_GAP_BYTES = 8 << 20  # Each OS thread has a copy of the shared variables' gaps.


def gap_script(objects: Sequence[Path]) -> str:
    """A script that adds to the linker's own."""
    inputs: dict[str, list[str]] = {"tbss": [_DYNAMIC_SHARED], "bss": [], "data": []}
    for path in objects:
        for line in binary_tool("objdump", "-t", path).splitlines():
            found = _VARIABLE.search(line)
            if found and not _NOT_THE_USERS.match(found[3]):
                kind = found[2].removeprefix("ro")
                inputs[kind].append(f'*{path.parent.name}/{path.name}("{found[1]}")')
    return "".join(_section(kind, patterns) for kind, patterns in inputs.items() if patterns)


def _section(kind: str, patterns: list[str]) -> str:
    gap = f"  . += {max(min(_GAP_BYTES[kind], _MOST_GAP_BYTES // len(patterns)), 1024)};\n"
    body = "".join(f"  {pattern}\n{gap}" for pattern in patterns)
    return f"SECTIONS {{ .unwarp.{kind} : {{\n{gap}{body}}} }} INSERT AFTER .{kind};\n"
