"""Builds the runtime as a shared library, once for each compiler."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from unwarp.build.cache import Cache
from unwarp.build.compilers import Compiler
from unwarp.build.failures import runtime_build_failed
from unwarp.build.fingerprints import digest, key_of, stamp
from unwarp.build.flags import RUNTIME_FLAGS
from unwarp.build.objects import Unit, compile_units
from unwarp.build.runtime_files import Files, runtime_files, runtime_units
from unwarp.build.runtime_loading import verify_runtime
from unwarp.build.tree import write_files

# The pool's workers never end, so their code must stay loaded.
SHARED_FLAGS = ("-shared", *(("-Wl,-z,nodelete",) if sys.platform == "linux" else ()))
# Python may also have loaded the real CUDA runtime, which must not get this one's own calls.
_OWN_FUNCTIONS = ("-Wl,-Bsymbolic-functions",) if sys.platform == "linux" else ()
_INCLUDE_DIRS = tuple(map(PurePosixPath, ("include", "src", "tools/include")))


def build_runtime(cache: Cache, compiler: Compiler, progress: Callable[[str], None]) -> Path:
    """The library's path. It has no soname, so what links it records that path."""
    files = runtime_files()
    contents = [(path, digest(data)) for path, data in files.items()]
    entry = cache.entry("runtimes", key_of(compiler, RUNTIME_FLAGS, contents))
    library = entry.folder / "libunwarp_runtime.so"
    with entry.locked():
        record = entry.read_record()
        if record is None or record["library"] != stamp(library):
            progress("Building the runtime (once for each compiler)")
            entry.reset()
            _build(cache, compiler, files, library)
            # A sanitizer's library ends any process that did not start with it.
            if not any(word.startswith("-fsanitize") for word in compiler.command):
                verify_runtime(library)
            entry.write_record({"library": stamp(library)})
        entry.mark_used()
    return library


def _build(cache: Cache, compiler: Compiler, files: Files, library: Path) -> None:
    scratch = library.parent / "scratch"
    objects = compile_support(cache, compiler, files, runtime_units(files), scratch)
    flags = (*SHARED_FLAGS, *_OWN_FUNCTIONS, *RUNTIME_FLAGS)
    linked, output = compiler.run(*flags, *objects, "-o", library)
    if not linked:
        raise runtime_build_failed(compiler, output)
    shutil.rmtree(scratch)


def compile_support(
    cache: Cache, compiler: Compiler, files: Files, sources: list[PurePosixPath], scratch: Path
) -> list[Path]:
    """Compiles parts of the runtime or its tools. `files` holds them and their headers.

    Building from a copy makes sure that the objects are what their keys say."""
    write_files(scratch / "source", files)
    units = [Unit(compiler, path, RUNTIME_FLAGS, _INCLUDE_DIRS) for path in sources]
    objects = []
    for compiled in compile_units(cache, scratch / "source", units, scratch / "objects"):
        if compiled.object_file is None:
            raise runtime_build_failed(compiler, compiled.output)
        objects.append(compiled.object_file)
    return objects
