"""How device code is compiled for an emulator, which has to see each access and each block."""

_COMMON = (
    *("-O1", "-gdwarf-4", "-g1", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno"),
    *("-ffp-contract=off", "-fno-optimize-sibling-calls", "-Wno-psabi", "-fsanitize=thread"),
)
# The host's vector instructions would hide scalar operations from the counters.
_GCC = (
    "-fsanitize-coverage=trace-pc",
    "-fno-tree-vectorize",
    "--param=tsan-instrument-func-entry-exit=0",
    "--param=tsan-distinguish-volatile=1",
)
_CLANG = (
    "-fsanitize-coverage=trace-pc,bb,no-prune",
    *("-fno-vectorize", "-fno-slp-vectorize", "-fno-sanitize-thread-func-entry-exit"),
    *("-mllvm", "-tsan-distinguish-volatile", "-mllvm", "-tsan-instrument-read-before-write"),
)


def emulated_flags(is_clang: bool) -> tuple[str, ...]:
    """They serve C and C++. The hooks are the emulator's, so none of these is for the linker."""
    return *_COMMON, *(_CLANG if is_clang else _GCC)
