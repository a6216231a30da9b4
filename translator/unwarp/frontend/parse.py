"""Runs Clang over one source file.

The text has had its launches rewritten, and CUDA's qualifiers are mere annotations. So Clang sees
the very C++ that the host compiler will, and picks the same overloads.
"""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from clang import cindex

from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.files import SourceFile

_FOR_SERIALIZATION = 0x10
_RESOURCE_DIR = Path(cindex.__file__).parent / "native" / "resource"
_COMMON_FLAGS = (
    "-nostdinc",
    "-Wno-everything",
    "-fspell-checking",
    "-ferror-limit=10",
    "-DUNWARP_PARSING",
)
# The CUDA dialect is on only for its grammar, which allows `[=] __device__ (int)`.
_CUDA_FLAGS = (
    *("-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib"),
    *("--cuda-path=", "-Xclang", "-fno-cuda-host-device-constexpr", "-U__CUDA__"),
)
_FLAGS_THAT_AFFECT_PARSING = ("-D", "-U", "-m", "-fsigned-char", "-funsigned-char", "-pthread")


@dataclass(frozen=True, slots=True)
class Request:
    """One source file, and how to read it."""

    path: Path
    is_cuda: bool
    files: tuple[SourceFile, ...]  # The user's, to be read in place of what is on disk.
    include_dirs: tuple[Path, ...]
    macro_flags: tuple[str, ...]
    standard: str
    runtime_include_dir: Path
    compiler: tuple[str, ...]
    compiler_flags: tuple[str, ...]
    precompiled: Path | None = None  # What `precompile` saved, to be read before the file.
    platform_dirs: tuple[Path, ...] = ()  # The runtime's other headers, for the target.
    is_xpu: bool = False  # It is in the XPU's dialect, which also counts as `is_cuda`.

    @property
    def is_c(self) -> bool:
        return self.path.suffix == ".c" and not self.is_cuda


def precompile(request: Request, destination: Path) -> list[Path] | None:
    """Saves the parse of a header. Gives the files that it read, or None if it is not sound."""
    unit = parse(request, options=cindex.TranslationUnit.PARSE_INCOMPLETE | _FOR_SERIALIZATION)
    if any(found.severity >= cindex.Diagnostic.Error for found in unit.diagnostics):
        return None
    try:
        unit.save(destination)
    except cindex.TranslationUnitSaveError:
        return None
    return [Path(name) for name in {found.include.name for found in unit.get_includes()}]


def parse(
    request: Request, *, for_device: bool = False, options: int = 0, every_error: bool = False
) -> cindex.TranslationUnit:
    # With excludeDecls, the unit's children include every instantiated function template.
    index = cindex.Index.create(excludeDecls=True)
    flags = [*_language_flags(request), *_COMMON_FLAGS, *_search_flags(request)]
    flags += [f for f in request.compiler_flags if f.startswith(_FLAGS_THAT_AFFECT_PARSING)]
    flags += ["-D_OPENMP=201511"] * ("-fopenmp" in request.compiler_flags)
    flags += ["-D__CUDA_ARCH__=UNWARP_CUDA_ARCH"] * for_device
    flags += ["-ferror-limit=0"] * every_error
    flags += ["-include-pch", str(request.precompiled)] if request.precompiled else []
    contents = [(str(file.path), file.data) for file in request.files]
    try:
        return index.parse(str(request.path), [*flags, *request.macro_flags], contents, options)
    except cindex.TranslationUnitLoadError:
        raise InvalidInputError(
            Diagnostic(
                "unreadable-source",
                f"Clang gave up on '{request.path.name}'",
                "check the -std and -Xcompiler flags, and look for extremely deep nesting",
            )
        ) from None


def _language_flags(request: Request) -> Sequence[str]:
    if request.is_c:
        return "-x", "c", "-std=gnu17"
    standard = f"-std={request.standard.replace('c++', 'gnu++')}"
    if request.is_cuda:
        return *_CUDA_FLAGS, standard, "-include", "unwarp/cuda.hpp"
    return "-x", "c++", standard


def _search_flags(request: Request) -> list[str]:
    system = system_include_dirs(request.compiler)
    standard_library = [folder for folder in system if "c++" in folder.parts]
    # The host compiler's own headers are written for it alone, so they come last: for omp.h.
    own = [folder for folder in system if (folder / "stddef.h").exists()]
    ordered = [
        request.runtime_include_dir,
        *request.platform_dirs,
        *([] if request.is_c else standard_library),
        _RESOURCE_DIR / "include",
        *(folder for folder in system if folder not in standard_library and folder not in own),
        *own,
    ]
    flags = [f"-I{folder}" for folder in request.include_dirs]
    return flags + [flag for folder in ordered for flag in ("-isystem", str(folder))]


@cache
def system_include_dirs(compiler: tuple[str, ...]) -> tuple[Path, ...]:
    """Where the host compiler looks for <headers>."""
    command = [*compiler, "-x", "c++", "-E", "-v", "-"]
    listing = subprocess.run(command, input="", capture_output=True, text=True, errors="replace")
    # The folders are the indented lines after the last heading, which may be translated.
    lines = listing.stderr.rpartition("#include <...>")[2].splitlines()[1:]
    folders = (Path(line.strip()) for line in lines if line.startswith(" "))
    return tuple(folder.resolve() for folder in folders if folder.is_dir())
