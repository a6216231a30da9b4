"""Checks sources that are in the XPU's dialect, and edits them into C++ for a host compiler."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from unwarp.build.cache import Cache, cache_folder
from unwarp.build.compilers import find_cxx
from unwarp.build.runtime_files import runtime_folder
from unwarp.frontend.xpu.reader import Edits, XpuReader
from unwarp.frontend.xpu.shadows import without_shadows
from unwarp.host.editing import Editor
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.precompiled import with_precompiled
from unwarp.pipeline.views import in_xpu_dialect, request_for, xpu_generation
from unwarp.port import Options, Source
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import SourceFile


def prepare_xpu_sources(
    sources: Sequence[Source], inputs: Inputs, options: Options
) -> list[Diagnostic]:
    """Amends the inputs, and gives the warnings. Raises a PortError for a source that is wrong."""
    readers = _read([source for source in sources if inputs.is_xpu(source)], inputs, options)
    for reader in readers:
        if error := reader.find_error():
            raise error
    names = Counter(name for reader in readers for name in reader.device_names())
    repeated = {name for name, count in names.items() if count > 1}
    edited = _edited(inputs, (reader.edits(repeated) for reader in readers))
    inputs.amend(SourceFile(file.path, without_shadows(file.data)) for file in edited)
    return [warning for reader in readers for warning in reader.warnings()]


def diagnose_xpu(text: str, generation: int) -> list[Diagnostic]:
    """What is wrong with the text of an .xpu file in the dialect: errors first, then warnings."""
    with TemporaryDirectory() as folder:
        source = Source(Path(folder, "kernel.xpu"))
        source.path.write_text(text)
        return _diagnose(source, f"xpu{generation}")


def diagnose_ported_xpu(path: Path, target: str) -> list[Diagnostic]:
    """The same for a file that unwarp wrote, as the vendor's compiler would get it.

    The headers that ported kernels share count as the file's own, so they are checked too.
    """
    folders = (runtime_folder() / "scratchpad/include", runtime_folder() / "xpu/include")
    return _diagnose(Source(path, folders, ("-DUNWARP_VENDOR_SDK",)), target)


def _diagnose(source: Source, target: str) -> list[Diagnostic]:
    options = Options((source,), find_cxx().command, target)
    [reader] = _read([in_xpu_dialect(source, options)], Inputs([source]), options)
    error = reader.find_error()
    return [*(error.diagnostics if error else ()), *reader.warnings()]


def _read(sources: Sequence[Source], inputs: Inputs, options: Options) -> list[XpuReader]:
    """Leaves the inputs with their kernels' parameters shadowed."""
    cache = Cache(cache_folder())

    def read(source: Source) -> XpuReader:
        generation = xpu_generation(source, options.target)
        request = request_for(source, inputs, options)
        flags = (f"-DUNWARP_XPU={generation}", "-DUNWARP_CHECKING_SPACES", *request.macro_flags)
        request = with_precompiled(replace(request, macro_flags=flags), inputs, cache)
        return XpuReader(request, generation, is_for_device=options.target != "cpu")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        inputs.amend(_edited(inputs, (reader.shadows() for reader in pool.map(read, sources))))
        return list(pool.map(read, sources))


def _edited(inputs: Inputs, edits: Iterable[Edits]) -> list[SourceFile]:
    editor = Editor(keeps_line_numbers=True)
    for extent, text in (edit for of_reader in edits for edit in of_reader):
        editor.replace(extent, text)
    return [SourceFile(path, editor.result(file)) for path, file in inputs.files.items()]
