"""`unwarp` with a translator that copies plain C++, and a runtime of one function.

With it the command, the build and the cache are tested alone, and quickly. Each translation adds
a line to `translations.log`. The words WARN, REFUSE and EDIT_ME in a source trigger those events.
"""

import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path, PurePosixPath
from types import ModuleType

from unwarp.cli.main import main
from unwarp.port import HostUnit, Options, Port, PortedKernel
from unwarp.source.diagnostics import Diagnostic, Severity, UnsupportedError
from unwarp.source.includes import scan_includes
from unwarp.source.reading import read_source

DEVICE_CODE = b"""
#ifdef UNWARP_PLAIN_LANES
const char* lanes() { return "plain"; }
#else
const char* lanes() { return "native"; }
#endif
"""


def translate(options: Options, progress: Callable[[str], None]) -> Port:
    with Path("translations.log").open("a") as log:
        log.write("translated\n")
    files = {PurePosixPath("src/device.cpp"): DEVICE_CODE}
    units, kernels, warnings, inputs, absent = [], [], [], [], []
    for source in options.sources:
        file = read_source(source.path)
        start = file.span_at(0)
        if b"REFUSE" in file.data:
            raise UnsupportedError(Diagnostic("refused", "cannot", "do not", start))
        if b"WARN" in file.data:
            warnings.append(Diagnostic("slow", "it is slow", "wait", start, Severity.WARNING))
        if b"EDIT_ME" in file.data:
            source.path.write_bytes(file.data.replace(b"EDIT_ME", b"edited"))
        inputs.append(source.path)
        for include in (each for each in scan_includes(file) if each.is_quoted):
            for header in (f / include.name for f in (source.path.parent, *source.include_dirs)):
                (inputs if header.exists() else absent).append(header)
                if header.exists():
                    files[PurePosixPath("src", include.name)] = header.read_bytes()
                    break
        name = PurePosixPath("src", source.path.name.replace(".cu", ".cpp"))
        line = f'#line 1 "{source.path}"\n' if options.host_line_directives else ""
        files[name] = line.encode() + file.data
        units.append(HostUnit(name, (), source.macro_flags))
        kernels.append(PortedKernel("scale<float>", start, on_fibers=False, method="copied"))
    return Port(
        files=files,
        host_units=tuple(units),
        device_units=(PurePosixPath("src/device.cpp"),),
        has_main=any(b"main(" in data for data in files.values()),
        kernels=tuple(kernels),
        warnings=tuple(warnings),
        inputs=tuple(inputs),
        absent=tuple(absent),
    )


sys.modules["unwarp.pipeline"] = ModuleType("unwarp.pipeline")
sys.modules["unwarp.pipeline"].translate = translate
runtime = Path(__file__).parent / "runtime" / "__init__.py"
sys.modules["unwarp.runtime"] = module_from_spec(spec_from_file_location("unwarp.runtime", runtime))
sys.exit(main())
