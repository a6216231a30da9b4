"""Which parts of the runtime each target needs. Paths are within the runtime's folder."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Platform:
    family: str  # Names its part of CMakeLists.txt.
    macros: tuple[str, ...] = ()  # For every unit.
    include_dirs: tuple[str, ...] = ()
    support: tuple[str, ...] = ()  # Sources that the real device needs too.
    sdk_dirs: tuple[str, ...] = ()  # Our stand-ins for the vendor's headers.
    emulator: tuple[str, ...] = ()  # Sources that stand in for the device.

    @property
    def is_emulated(self) -> bool:
        return bool(self.emulator)

    @property
    def header_dirs(self) -> tuple[str, ...]:
        return "include", *self.include_dirs, *self.sdk_dirs


def _xpu(generation: int) -> Platform:
    return Platform(
        "xpu",
        (f"-DUNWARP_XPU={generation}", f"-D__XPU{generation}__"),
        ("emulation/include", "scratchpad/include", "xpu/include"),
        ("scratchpad/src", "xpu/src"),
        ("xpu/sdk",),
        ("emulation", "xpu/emulator", f"xpu/emulator/models/xpu{generation}.cpp"),
    )


PLATFORMS = {
    # Programs that were written for the XPU port to the CPU too.
    "cpu": Platform("cpu", sdk_dirs=("emulation/include", "xpu/sdk")),
    "xpu2": _xpu(2),
    "xpu3": _xpu(3),
    "mt3000": Platform(
        "mt3000",
        ("-DUNWARP_MT3000",),
        ("emulation/include", "scratchpad/include", "mt3000/include"),
        ("scratchpad/src", "mt3000/src"),
        ("mt3000/sdk",),
        ("emulation", "mt3000/emulator"),
    ),
}
