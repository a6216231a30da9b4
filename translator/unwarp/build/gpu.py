"""Builds the original program with nvcc, with the agent that records it on a GPU."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from unwarp.build.compilers import Compiler
from unwarp.build.failures import no_gpu, nvcc_failed
from unwarp.build.flags import BuildSettings, is_c
from unwarp.build.runtime_files import runtime_folder
from unwarp.port import OriginalUnit
from unwarp.source.templating import render

_AGENT_SOURCES = (
    *("gpu/agent.cpp", "gpu/catalog.cpp", "gpu/device.cpp", "gpu/intercepts.cpp"),
    *("gpu/signal_support.cpp", "agent/channel.cpp", "agent/signals.cpp"),
)
_INTERCEPT = re.compile(r"^INTERCEPT\((\w+)", re.MULTILINE)
_ARCHITECTURE = re.compile("--?(arch|code|gencode|gpu-architecture|generate-code)=")
# unwarp takes such code without being asked to.
_LANGUAGE_FLAGS = ("--extended-lambda", "--expt-relaxed-constexpr")
_LINE_TABLES = "-Xcompiler=-g1"  # To say where a program crashed.


class GpuBuild:
    """Works in `folder`, which is empty. `nvcc_flags` are those that only nvcc understands.

    Nothing is cached: nvcc may read files that the translator never sees, and -arch=native
    depends on the machine.
    """

    def __init__(
        self, nvcc: Compiler, settings: BuildSettings, nvcc_flags: Sequence[str], folder: Path
    ) -> None:
        self._nvcc, self._settings, self._folder = nvcc, settings, folder
        self._tools = runtime_folder() / "tools"
        has_architecture = any(map(_ARCHITECTURE.match, nvcc_flags))
        self._user_flags = [
            *(() if has_architecture else ("-arch=native",)),
            *nvcc_flags,
            *(f"-Xcompiler={_one_value(shlex.quote(flag))}" for flag in settings.compiler_flags),
        ]

    def program(self, units: Sequence[OriginalUnit]) -> Path:
        commands = [self._unit_command(unit, number) for number, unit in enumerate(units)]
        commands.append(self._agent_command())
        objects = [self._folder / f"{number}.o" for number in range(len(commands))]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda flags, o: self._run("-c", *flags, "-o", o), commands, objects))
        executable = self._folder / "program" / self._settings.name
        executable.parent.mkdir()
        self._run(*self._user_flags, *objects, *self._link_flags(), "-o", self._folder / "linked")
        return (self._folder / "linked").rename(executable)

    def require_gpu(self) -> None:
        """Asks in another process, so that the program finds CUDA untouched."""
        probe = self._folder / "probe"
        self._run(self._tools / "gpu/probe.cpp", "-o", probe)
        has_gpu, cause = Compiler((str(probe),), "").run()
        if not has_gpu:
            raise no_gpu(cause)

    def _unit_command(self, unit: OriginalUnit, number: int) -> list[str | Path]:
        source, settings = unit.source, self._settings
        suffix = ".cu" if unit.is_cuda else ".c" if is_c(source.path) else ".cpp"
        wrapper = self._folder / f"unit{number}{suffix}"
        text = render(
            "gpu/unit.cu.j2",
            table=self._tools / "gpu/table.hpp",
            source=source.path,
            kernels=unit.kernels,
            variables=unit.variables,
        )
        wrapper.write_bytes(os.fsencode(text))
        # nvcc need not keep -D and -U in order, and only the last for each macro counts.
        macros = {re.split("[(=]", flag[2:])[0]: flag for flag in source.macro_flags}
        return [
            *(() if is_c(source.path) else (f"-std={settings.standard}", *_LANGUAGE_FLAGS)),
            f"--fmad={str(settings.fmad).lower()}",
            *filter(None, [_optimisation(settings), "-g" if settings.debug else _LINE_TABLES]),
            *(f"-I{self._plain_name(folder)}" for folder in source.include_dirs),
            *map(_macro_flag, macros.values()),
            *self._user_flags,
            wrapper,
        ]

    def _agent_command(self) -> list[str | Path]:
        """As one unit, since reading the standard headers takes most of the time."""
        whole = self._folder / "agent.cpp"
        lines = (f'#include "{self._tools / name}"\n' for name in _AGENT_SOURCES)
        whole.write_bytes(os.fsencode("".join(lines)))
        # Only our own headers: the folder above them has CUDA headers that would hide NVIDIA's.
        headers = self._folder / "include" / "unwarp"
        headers.mkdir(parents=True)
        for folder in (runtime_folder(), self._tools):
            for header in (folder / "include" / "unwarp").glob("*.h"):
                (headers / header.name).symlink_to(header)
        return ["-std=c++17", f"-I{headers.parent}", whole]

    def _link_flags(self) -> Iterator[str]:
        intercepted = _INTERCEPT.findall((self._tools / "gpu/intercepts.cpp").read_text())
        yield from (f"-Xlinker=--wrap={name}" for name in intercepted)
        for folder in map(self._plain_name, self._settings.library_dirs):
            yield from (f"-L{folder}", f"-Xlinker=-rpath={folder}")
        yield from (f"-l{library}" for library in (*self._settings.libraries, "dl", "pthread"))

    def _plain_name(self, folder: Path) -> Path:
        """A link stands in for a folder whose name nvcc would garble."""
        if re.fullmatch(r"[\w./+-]+", str(folder)):
            return folder
        link = self._folder / f"folder{len(list(self._folder.iterdir()))}"
        link.symlink_to(folder)
        return link

    def _run(self, *arguments: str | Path) -> None:
        succeeded, output = self._nvcc.run(*arguments)
        if not succeeded:
            raise nvcc_failed(output, self._folder)


def _optimisation(settings: BuildSettings) -> str | None:
    return settings.host_optimisation and f"-Xcompiler={settings.host_optimisation}"


def _macro_flag(flag: str) -> str:
    """nvcc gives a macro to a shell in double quotes."""
    return _one_value(re.sub(r"[$`\\]", r"\\\g<0>", flag))


def _one_value(text: str) -> str:
    """nvcc splits values at commas, and takes off one level of quoting."""
    return re.sub(r'[,"\\]', r"\\\g<0>", text)
