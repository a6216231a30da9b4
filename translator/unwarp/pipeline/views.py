"""The headers and macros with which each source is read and built, for a target."""

from dataclasses import replace
from pathlib import Path

from unwarp.build.platforms import PLATFORMS
from unwarp.build.runtime_files import runtime_folder
from unwarp.frontend.parse import Request
from unwarp.pipeline.inputs import Inputs
from unwarp.port import Options, Source
from unwarp.source.diagnostics import Diagnostic, UnsupportedError

_VENDOR_HEADERS = ("xpu/runtime.h", "xpu/kernel/xtdk.h", "xpu/kernel/cluster.h")


def is_xpu_sdk(folder: Path) -> bool:
    """The vendor's headers would hide ours."""
    return any((folder / name).is_file() for name in _VENDOR_HEADERS)


def xpu_generation(source: Source, target: str) -> int:
    """The CPU stands in for XPU3, unless the user asks for XPU2."""
    if target == "cpu":
        return 2 if any(flag.startswith("-D__XPU2__") for flag in source.macro_flags) else 3
    if PLATFORMS[target].family != "xpu":
        cause = f"'{source.path.name}' is written for the XPU, and cannot be ported to {target}"
        raise UnsupportedError(Diagnostic("wrong-device", cause, "use -t xpu2, xpu3 or cpu"))
    return int(target.removeprefix("xpu"))


def in_xpu_dialect(source: Source, options: Options) -> Source:
    """Adds the macros that the vendor's compiler and builds define, and our own."""
    generation = xpu_generation(source, options.target)
    flags = ["-DUNWARP_XPU_DIALECT", "-D__xpu__", f"-D__arch_xpu{generation}__"]
    flags += [f"-D__XPU{generation}__", *["-DUNWARP_XPU_STRICT"] * options.strict]
    return replace(source, macro_flags=(*flags, *source.macro_flags))


def public_macros(target: str) -> tuple[str, ...]:
    """Those that the user's code may test, and so the reference needs too."""
    return tuple(flag for flag in PLATFORMS[target].macros if not flag.startswith("-DUNWARP_"))


def request_for(source: Source, inputs: Inputs, options: Options) -> Request:
    """A source in the XPU's dialect is read as the CPU sees it, which is as its reference does."""
    platform = PLATFORMS[options.target]
    own, *others = (runtime_folder() / name for name in platform.header_dirs)
    return Request(
        inputs.identify(source.path),
        inputs.is_cuda(source),
        tuple(inputs.files.values()),
        source.include_dirs,
        (*(() if inputs.is_xpu(source) else platform.macros), *source.macro_flags),
        options.standard,
        own,
        options.compiler,
        options.compiler_flags,
        platform_dirs=tuple(folder for folder in others if folder not in source.include_dirs),
        is_xpu=inputs.is_xpu(source),
    )
