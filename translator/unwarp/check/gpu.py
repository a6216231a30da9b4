"""Gets an original program ready to be recorded on a GPU."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from unwarp.build.compilers import find_nvcc
from unwarp.build.failures import no_main
from unwarp.build.flags import BuildSettings
from unwarp.build.gpu import GpuBuild
from unwarp.check.harness import Harness
from unwarp.pipeline import translate
from unwarp.port import Options
from unwarp.products import usable_cache


@contextmanager
def prepared_for_gpu(
    options: Options,
    settings: BuildSettings,
    nvcc_flags: Sequence[str],
    progress: Callable[[str], None],
) -> Iterator[Harness]:
    """The translation gives the kernels their keys and types. Its code is not used."""
    nvcc = find_nvcc()
    port = translate(replace(options, with_reference=True), progress)
    if not port.has_main:
        raise no_main()
    with usable_cache() as cache, TemporaryDirectory(dir=cache.scratch()) as folder:
        progress("Compiling with nvcc")
        build = GpuBuild(nvcc, settings, nvcc_flags, Path(folder))
        executable = build.program(port.originals)
        build.require_gpu()
        yield Harness("gpu", executable, None, port.interface, port.inputs)
