"""What an object file says about itself, in a section that the final link drops."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from unwarp import __version__
from unwarp.build.compilers import binary_tool
from unwarp.build.fingerprints import key_of
from unwarp.build.toolkit import runtime_symbol
from unwarp.port import Links, SharedKernel, Source
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.files import Span
from unwarp.source.rendering import display_path

_FORMAT = 1
# Searching for this finds the records in objects and in archives alike.
_RECORD = re.compile(rb"\0unwarp-object (\d+) ([ -~]*)\0")


@dataclass(frozen=True, slots=True)
class Compilation:
    """All that the command line says about one source."""

    source: Source
    target: str
    standard: str
    host_flags: tuple[str, ...]
    fmad: bool
    debugs_kernels: bool


@dataclass(frozen=True, slots=True)
class Relocatable:
    """What a device link needs to know of a source that was compiled with -dc."""

    links: Links
    digests: dict[str, str | None]  # Of the user's files, by their paths.


@dataclass(frozen=True, slots=True)
class Record:
    compilation: Compilation
    relocatable: Relocatable | None = None
    is_waiting: bool = False  # The object has no code, which the device link will make.
    shared_kernels: tuple[SharedKernel, ...] = ()

    @property
    def link_symbol(self) -> str:
        """What a waiting object lacks, and the finished one has."""
        digests = self.relocatable and self.relocatable.digests
        name = _symbol(self.compilation.source.path.name, self.compilation, digests)
        return f"unwarp_device_link_for_{name}"


def record_source(record: Record) -> str:
    """C++ for the record, and for symbols with which any linker refuses a wrong combination."""
    fields = {"unwarp": __version__, **asdict(record)}
    text = f"unwarp-object {_FORMAT} {json.dumps(fields, default=_plain)}"
    lines = ['.pushsection .unwarp, "e"', ".byte 0", f".asciz {json.dumps(text)}", ".popsection"]
    for kernel in record.shared_kernels:
        # A linker takes two definitions of a number only if they are equal.
        name = f"unwarp_must_be_the_same_in_each_file_{_symbol(kernel.name)}"
        owner = kernel.private_variable and record.compilation.source.tag
        number = int(key_of(kernel.code, owner)[:7], 16)
        lines += [f".globl {name}", f".hidden {name}", f".set {name}, {number}"]
    code = [f"asm({json.dumps(line)});" for line in lines]
    needed = [runtime_symbol(record.compilation.target), *[record.link_symbol] * record.is_waiting]
    code += [f"extern char {name};" for name in needed]
    code += [f"[[gnu::used]] static char* needed[] = {{&{', &'.join(needed)}}};"]
    if record.relocatable and not record.is_waiting:
        code += [f"char {record.link_symbol};"]
    return "\n".join([*code, ""])


def read_records(path: Path, target: str) -> list[Record]:
    """Of an object or an archive. Raises if one does not suit this unwarp and this target."""
    data = path.read_bytes()
    if data.startswith(b"!<thin>"):
        data = binary_tool("ar", "p", path.absolute()).encode()
    records = []
    for found in _RECORD.finditer(data):
        try:
            fields = json.loads(found[2]) if int(found[1]) == _FORMAT else {"unwarp": None}
            if fields["unwarp"] != __version__:
                raise _incompatible(path, "comes from another version of unwarp")
            records.append(_record(fields))
        except (ValueError, LookupError, TypeError):
            raise _incompatible(path, "is damaged") from None
        if (built_for := records[-1].compilation.target) != target:
            raise _incompatible(
                path, f"was compiled for {built_for}, and this link is for {target}"
            )
    return records


def _symbol(name: str, *details: object) -> str:
    return "_".join([*re.findall("[A-Za-z0-9]+", name)[:6], key_of(name, *details)[:12]])


def _plain(value: Path | frozenset[str]) -> object:
    return sorted(value) if isinstance(value, frozenset) else str(value)


def _record(fields: dict[str, Any]) -> Record:
    given, relocatable = fields["compilation"], fields["relocatable"]
    source = Source(
        Path(given["source"]["path"]),
        tuple(map(Path, given["source"]["include_dirs"])),
        tuple(given["source"]["macro_flags"]),
        is_cuda=given["source"]["is_cuda"],
        tag=given["source"]["tag"],
    )
    if relocatable is not None:
        links = relocatable["links"]
        relocatable = Relocatable(
            Links(frozenset(links["defines"]), frozenset(links["needs"]), links["has_kernels"]),
            relocatable["digests"],
        )
    return Record(
        Compilation(**given | {"source": source, "host_flags": tuple(given["host_flags"])}),
        relocatable,
        fields["is_waiting"],
        tuple(map(_shared_kernel, fields["shared_kernels"])),
    )


def _shared_kernel(fields: dict[str, Any]) -> SharedKernel:
    span = Span(Path(fields["span"]["path"]), fields["span"]["line"], fields["span"]["column"])
    source = Path(fields["source"])
    return SharedKernel(fields["name"], source, span, fields["code"], fields["private_variable"])


def _incompatible(path: Path, cause: str) -> InvalidInputError:
    message = f"'{display_path(path)}' {cause}"
    remedy = "build everything again, with one unwarp and one UNWARP_TARGET"
    return InvalidInputError(Diagnostic("incompatible-object", message, remedy))
