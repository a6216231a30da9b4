"""Compiles and links a translated program for this machine."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from unwarp.build import failures, flags
from unwarp.build.cache import Cache
from unwarp.build.compilers import find_cc, find_cxx, native_flags
from unwarp.build.fingerprints import cpu_fingerprint, files_beneath, key_of, stamp
from unwarp.build.flags import BuildSettings
from unwarp.build.objects import Unit, compile_units
from unwarp.build.runtime_files import runtime_folder
from unwarp.build.runtime_library import build_runtime
from unwarp.build.tree import write_files
from unwarp.port import Port
from unwarp.source.diagnostics import Diagnostic, InvalidInputError


@dataclass(frozen=True, slots=True)
class Linked:
    runtime: Path
    stamps: dict[str, str | None]  # Of the system's headers and the libraries that went into it.
    warnings: tuple[Diagnostic, ...]


def compile_and_link(
    cache: Cache,
    port: Port,
    settings: BuildSettings,
    folder: Path,
    executable: Path,
    progress: Callable[[str], None],
) -> Linked:
    """Works in `folder`, and leaves the ported sources there for debuggers."""
    runtime = build_runtime(cache, find_cxx(), progress)
    tree, scratch = folder / "tree", folder / "objects"
    write_files(tree, port.files)
    progress("Compiling")
    results = compile_units(cache, tree, _units(port, settings, tree), scratch)
    host = results[: len(port.host_units)]
    if rejected := [result.output for result in host if result.object_file is None]:
        raise InvalidInputError(*(failures.host_compile_failed(text, tree) for text in rejected))
    objects = []
    stamps = {str(runtime): stamp(runtime), **_library_stamps(settings)}
    for result in results:
        if result.object_file is None:
            raise RuntimeError(f"unwarp wrote device code that does not compile:\n{result.output}")
        objects.append(result.object_file)
        stamps |= result.outside_stamps

    progress("Linking")
    draft = scratch / "program"
    linked, output = find_cxx().run(
        *objects, *flags.link_flags(settings), *flags.library_flags(settings), runtime, "-o", draft
    )
    if not linked:
        raise failures.link_failed(output, folder)
    executable.parent.mkdir(exist_ok=True)
    draft.replace(executable)
    shutil.rmtree(scratch)
    wants_warnings = any(_asks_for_warnings(flag) for flag in settings.compiler_flags)
    outputs = [result.output for result in host if result.output and wants_warnings]
    warnings = tuple(failures.host_compiler_warning(text, tree) for text in outputs)
    return Linked(runtime, stamps, warnings)


def _asks_for_warnings(flag: str) -> bool:
    return flag.startswith("-W") and not flag.startswith(("-Wno-", "-Wl,", "-Wa,", "-Wp,"))


def _units(port: Port, settings: BuildSettings, tree: Path) -> list[Unit]:
    """The host units, then the device units."""
    headers = runtime_folder() / "include"
    runtime = ("-isystem", str(headers))
    context = (
        key_of(list(files_beneath(headers))),
        cpu_fingerprint(),
        tree if settings.debug else None,  # Debug information names the tree's files.
    )
    host_context = (*context, Path.cwd() if settings.compiler_flags else None)
    units = []
    for host in port.host_units:
        for_c = flags.is_c(host.path)
        own = flags.host_flags(settings, for_c=for_c)
        every = (*runtime, *own, *host.macro_flags, *settings.compiler_flags)
        compiler = find_cc() if for_c else find_cxx()
        units.append(Unit(compiler, host.path, every, host.include_dirs, host_context))
    lanes = (flags.PLAIN_LANES_FLAG,) if settings.plain_lanes else ()
    device = (*runtime, *flags.device_flags(settings), *native_flags(find_cxx()), *lanes)
    return units + [Unit(find_cxx(), path, device, (), context) for path in port.device_units]


def _library_stamps(settings: BuildSettings) -> dict[str, str | None]:
    """Of every file that a -l could mean, since a static library is copied into the program."""
    candidates = []
    for library in settings.libraries:
        names = [library[1:]] if library[0] == ":" else [f"lib{library}.a", f"lib{library}.so"]
        candidates += [str(folder / name) for folder in settings.library_dirs for name in names]
        _, default = find_cxx().run(f"-print-file-name={names[0]}")
        if Path(default).is_absolute():
            candidates.append(default)
    return {path: stamp(path) for path in candidates}
