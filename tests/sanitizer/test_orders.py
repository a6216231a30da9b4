"""Runs a reference library directly, in each order of blocks, warps and lanes."""

from collections.abc import Callable
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, addressof, c_char_p, c_int, c_size_t, c_uint
from ctypes import c_void_p as c_pointer
from pathlib import Path

import pytest

from unwarp.build.flags import BuildSettings
from unwarp.build.harness import harness_recipe
from unwarp.port import Options, Source
from unwarp.products import build

Launch = Callable[[str, int, int, int], tuple[int, list[int]]]


class Run(Structure):
    _fields_ = (
        *(("kernel", c_char_p), ("grid", c_uint * 3), ("block", c_uint * 3)),
        *(("shared_bytes", c_size_t), ("arguments", c_pointer), ("order", c_uint)),
        *(("each_region", c_pointer), ("parameter_count", c_size_t), ("sizes", c_pointer)),
    )


class Library(Structure):
    _fields_ = (
        *(("start", c_pointer), ("variable_at", c_pointer)),
        ("run", CFUNCTYPE(c_int, POINTER(Run))),
    )


@pytest.fixture(scope="module")
def launch() -> Launch:
    """Gives each kernel zeroed buffers, and gives back its result and the first buffer."""
    source = Source(Path(__file__).with_name("lockstep.cu"))
    options = Options((source,), ("c++",), with_reference=True, host_line_directives=True)
    recipe = harness_recipe(sanitize=False, with_program=False)
    program = build(options, BuildSettings("lockstep"), recipe, lambda _: None)
    keys = {kernel.name: kernel.key for kernel in program.interface().kernels}
    library = Library.in_dll(CDLL(str(program.product)), "unwarp_reference_library")

    def run(name: str, blocks: int, threads: int, order: int) -> tuple[int, list[int]]:
        buffers = [(c_int * 64)() for _ in range(2)]
        pointers = [c_pointer(addressof(buffer)) for buffer in buffers]
        arguments = (c_pointer * 2)(*map(addressof, pointers))
        shape = (blocks, 1, 1), (threads, 1, 1)
        result = library.run(Run(keys[name].encode(), *shape, 0, addressof(arguments), order))
        return result, list(buffers[0])

    return run


@pytest.mark.parametrize(
    ("name", "threads", "expected"),
    [
        ("unrolled", 64, [2016] * 32),
        ("guarded_scan", 64, [t % 32 + 1 for t in range(64)]),
        ("up_and_down", 32, [t + 1 for t in range(32)]),
        ("uneven", 32, [41 * (31 - (t % 16 ^ 1)) + 5 for t in range(32)]),
        ("hand_over", 64, [64 - t for t in range(64)]),
    ],
)
def test_lockstep_holds_in_every_order(
    launch: Launch, name: str, threads: int, expected: list[int]
) -> None:
    for order in range(4):
        result, values = launch(name, 1, threads, order)
        assert (result, values[: len(expected)]) == (0, expected)


def test_waiting_for_earlier_blocks_abandons_other_orders(launch: Launch) -> None:
    blocks = 2048  # More than there can be OS threads.
    assert [launch("relay", blocks, 1, order)[0] for order in (1, 2)] == [-1, -1]
    result, values = launch("relay", 2, 1, 0)
    assert (result, values[0]) == (0, 2)
