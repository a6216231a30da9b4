"""`unwarp toolkit`: writes a folder that takes the place of a CUDA toolkit."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from unwarp.build.output import write_tree
from unwarp.build.toolkit import COMPILER, toolkit_files
from unwarp.cli.nvcc_flags import absolute
from unwarp.cli.outputs import writing
from unwarp.cli.progress import progress_line
from unwarp.products import usable_cache
from unwarp.source.rendering import display_path, printable


def toolkit_command(output: str | None, target: str, *, force: bool) -> None:
    folder = absolute(Path.cwd(), output or f"toolkit-{target}")
    with progress_line() as progress, usable_cache() as cache:
        progress("Building the runtime")
        with TemporaryDirectory(dir=cache.scratch()) as scratch:
            files = toolkit_files(cache, target, Path(scratch, "toolkit"))
    write_tree(folder, files, (), force=force)
    with writing(folder / COMPILER):
        (folder / COMPILER).chmod(0o755)
    home, nvcc = (shlex.quote(printable(str(path))) for path in (folder, folder / COMPILER))
    lines = [
        f"Wrote a toolkit for {target} to {display_path(folder)}/",
        "",
        "To build a project with it:",
        f"  cmake -B build -DCMAKE_CUDA_COMPILER={nvcc} -DCUDAToolkit_ROOT={home}",
        f"  make NVCC={nvcc} CUDA_HOME={home} CUDA_PATH={home}",
    ]
    print("\n".join(lines), flush=True)
