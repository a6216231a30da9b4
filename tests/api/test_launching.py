"""Launches from Python. One module serves every test, since a translation takes seconds."""

import multiprocessing
import re
import subprocess
import sys
import threading
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import unwarp

SOURCES = Path(__file__).parent / "sources"
PARTICLE = np.dtype(
    [("tag", "i2"), ("position", "f4", 3), ("mass", "f8"), ("cells", "i4", 2)], align=True
)


def load():
    with pytest.warns(unwarp.BuildWarning, match="fiber-fallback") as caught:
        module = unwarp.load(
            [SOURCES / "kernels.cu", str(SOURCES / "helper.cu")],
            include_dirs=SOURCES / "include",
            defines={"FACTOR": 40, "FLAG": None, "SWITCH": True},
        )
    assert any("'on_fibers' needs a fiber" in str(warning.message) for warning in caught)
    assert {warning.filename for warning in caught} == {__file__}
    return module


@pytest.fixture(scope="module")
def m():
    return load()


def floats(*shape):
    return np.ones(shape, np.float32)


def misaligned(array, offset):
    raw = np.zeros(array.nbytes + 32, np.uint8)
    start = -raw.ctypes.data % 16 + offset
    return raw[start : start + array.nbytes].view(array.dtype).reshape(array.shape)


def read_only(array):
    array.flags.writeable = False
    return array


def test_kernel_writes_into_the_callers_array(m):
    x, whole = read_only(np.arange(100, dtype=np.float32)), floats(102)
    m.saxpy[4, 32](2, x, whole[1:], np.int64(100))
    assert whole.tolist() == [1, *(2 * x + 1), 1]


def test_names(m):
    out = np.zeros(1, np.int32)
    m.from_helper[1, 1](out)
    assert out[0] == 42
    m.outer.inner.nested[1, 1](out)
    assert out[0] == 6
    m["outer::inner::level"][...] = 4
    m["outer::inner::nested"][1, 1](out)
    assert out[0] == 12
    assert {"saxpy", "counter", "outer", "greet"} <= set(dir(m))
    with pytest.raises(AttributeError, match="did you mean saxpy"):
        _ = m.saxy
    with pytest.raises(KeyError, match="did you mean outer::inner::nested"):
        m["nested"]
    with pytest.raises(TypeError, match=r"\[grid, block\]"):
        m.saxpy(1)
    with pytest.raises(TypeError, match="not a template"):
        m.saxpy.instance(1)


def test_shapes_and_shared_memory(m):
    out = np.zeros(6, np.uint32)
    m.shape[(2, 3, 4), (np.int64(5), 6)](out)
    assert out.tolist() == [2, 3, 4, 5, 6, 1]
    for rest in [(256,), (0, 256), (None, 100_000)]:
        values = np.arange(64, dtype=np.int32)
        m.reverse[(1, 64, *rest)](values)
        assert values.tolist() == list(range(63, -1, -1))


@pytest.mark.parametrize(
    ("subscript", "error", "text"),
    [
        (1, TypeError, "takes [grid, block]"),
        ((1.0, 1), TypeError, "the grid"),
        (("float", 1), TypeError, ".instance("),
        ((1, (1, 1, 1, 1)), TypeError, "the block"),
        ((0, 1), ValueError, "the grid"),
        ((2**32 + 1, 1), ValueError, "the grid"),
        (((1, 65536), 1), ValueError, "the grid"),
        ((1, (32, 33)), ValueError, "over 1024 threads"),
        ((1, 1, -1), ValueError, "shared bytes"),
        ((1, 1, 1 << 20), ValueError, "shared bytes"),
        ((1, 1, 256, 0), ValueError, "stream"),
        ((1, 65), ValueError, "__launch_bounds__"),
    ],
)
def test_invalid_shape(m, subscript, error, text):
    out = np.zeros(65, np.int32)
    with pytest.raises(error, match=re.escape(text)) as caught:
        m.fail[subscript](0, out)
    assert "'fail'" in str(caught.value)
    assert not out.any()


def test_numbers_reach_the_ends_of_their_ranges(m):
    out = np.zeros(5)
    m.numbers[1, 1](out, np.True_, -128, np.array(65535), 2**64 - 1, 0.1)
    assert out.tolist() == [1, -128, 65535, 2**32 - 1, 0.1]


@pytest.mark.parametrize(
    ("name", "value", "error", "text"),
    [
        ("a", "2", TypeError, "a real number"),
        ("a", 1j, TypeError, "a real number"),
        ("a", floats(1), TypeError, "a real number"),
        ("a", 1e300, ValueError, "too large"),
        ("x", np.ones(4), TypeError, "float32, but got an array of float64"),
        ("x", np.ones(4, np.int32), TypeError, "int32"),
        ("x", floats(4).astype(np.dtype("f4").newbyteorder()), TypeError, "byte-swapped"),
        ("x", [1.0] * 4, TypeError, "list"),
        ("x", 0, TypeError, "NumPy array"),
        ("x", np.ma.array(floats(4)), TypeError, "mask"),
        ("x", floats(8)[::2], ValueError, "contiguous"),
        ("x", floats(2, 2).T, ValueError, "contiguous"),
        ("x", misaligned(floats(4), 1), ValueError, "aligned to 4 bytes"),
        ("y", read_only(floats(4)), ValueError, "read-only"),
        ("n", 4.0, TypeError, "an integer"),
        ("n", np.float32(4), TypeError, "an integer"),
        ("n", None, TypeError, "an integer"),
        ("n", 2**31, ValueError, "2147483647"),
        ("n", np.uint64(2**63), ValueError, "2147483647"),
    ],
)
def test_wrong_argument_is_named(m, name, value, error, text):
    arguments = {"a": 1.0, "x": floats(4), "y": floats(4), "n": 4} | {name: value}
    with pytest.raises(error, match=f"parameter '{name}' .* of 'saxpy' .*{text}"):
        m.saxpy[1, 4](*arguments.values())
    assert (arguments["y"] == 1).all()


def test_wrong_count_and_sign(m):
    with pytest.raises(TypeError, match=r"'saxpy' takes 4 arguments .* got 3; 'n' is missing"):
        m.saxpy[1, 1](1, None, None)
    with pytest.raises(TypeError, match="got 5"):
        m.saxpy[1, 1](1, None, None, 0, 0)
    with pytest.raises(ValueError, match=r"'z' .* holds 0 to"):
        m.numbers[1, 1](np.zeros(5), True, 0, 0, -1, 0)
    with pytest.raises(ValueError, match=r"'b' .* holds 0 to 1"):
        m.numbers[1, 1](np.zeros(5), 2, 0, 0, 0, 0)


def test_records_by_value(m):
    def launch(**changes):
        out = np.zeros(5)
        arguments = {
            "p": (1, (0, 0, 20), 300, [0, 4000]),
            "v": (9, 0, 0, 2),
            "d": (4, 5),
            "m": {"values": np.arange(4, dtype=np.float32), "width": 3},
            "w": {"real": 1.0},
        }
        m.by_value[1, 1](out, *(arguments | changes).values())
        return out.tolist()

    expected = [4321, 7, 451, 3, 0x3F800000]
    assert launch() == expected
    assert launch(p=np.array([(1, (0, 0, 20), 300, (0, 4000))], PARTICLE)[0]) == expected
    assert launch(v=np.array([9, 0, 0, 2], np.float32)) == expected
    assert launch(v=namedtuple("Backwards", "w z y x")(2, 0, 0, 9)) == expected
    with pytest.raises(TypeError, match=r"'p' .* in p\.cells\[1\], needs an integer"):
        launch(p=(1, (0, 0, 0), 0, (0, 0.5)))
    with pytest.raises(ValueError, match=r"'v' .* needs 4 values, but got 3"):
        launch(v=(1, 2, 3))
    with pytest.raises(TypeError, match=r"in m\.values, needs an array of float32"):
        launch(m=(1, np.zeros(4)))
    with pytest.raises(TypeError, match="has the fields"):
        launch(m={"width": 1})
    with pytest.raises(TypeError, match="union"):
        launch(w=(1, 1.0))


def test_arrays_of_records(m):
    particles = np.zeros(1, PARTICLE)
    particles["position"] = 1, 2, 3
    m.weigh[1, 1](particles)
    assert particles["mass"] == 2
    packed = np.dtype([(name, PARTICLE[name]) for name in PARTICLE.names])
    renamed = np.dtype([(n.replace("mass", "charge"), PARTICLE[n]) for n in PARTICLE.names], True)
    for dtype in (packed, renamed, PARTICLE[["tag", "mass"]], PARTICLE.newbyteorder(), "f8"):
        with pytest.raises(TypeError, match=r"'particles' .*'offsets': \[0, 4, 16, 24\]"):
            m.weigh[1, 1](np.zeros(4, dtype))

    vectors = np.arange(8, dtype=np.float32).reshape(2, 4)
    m.swizzle[1, 1](vectors)
    m.swizzle[1, 1](vectors[1:].view([(name, "f4") for name in "xyzw"]))
    assert vectors[:, 0].tolist() == [3, 7]
    with pytest.raises(TypeError, match=r"float32 with shape \(\.\.\., 4\)"):
        m.swizzle[1, 1](floats(4, 3))
    with pytest.raises(ValueError, match="aligned to 16 bytes"):
        m.swizzle[1, 1](misaligned(vectors, 4))


def test_other_pointers(m):
    table = np.zeros((2, 3), np.int32)
    m.rows[1, 1](table, None)
    assert table[1, 2] == -1
    m.rows[1, 1](table, np.array([b"A"]))
    assert table[1, 2] == 65
    with pytest.raises(TypeError, match=r"shape \(\.\.\., 3\)"):
        m.rows[1, 1](table.reshape(3, 2), None)
    with pytest.raises(TypeError, match="no Python objects"):
        m.rows[1, 1](table, np.array([None]))
    m.opaque[1, 1](None)
    with pytest.raises(TypeError, match="needs None"):
        m.opaque[1, 1](table)


def test_overloads(m):
    def chosen(dtype, value, kernel=m.which):
        out = np.zeros(1, dtype)
        kernel[1, 1](out, value)
        return out[0]

    for _ in range(2):  # The second round's choices are remembered ones.
        assert [chosen("i4", v) for v in (1, np.float32(1), 1.0)] == [1, 2, 3]
        assert [chosen("f4", v) for v in (np.int16(1), np.int64(1), 2**20)] == [4, 5, 5]
        with pytest.raises(TypeError, match=r'(?s)ambiguous.*"which\(float\*, short\)"'):
            chosen("f4", 1)
    assert chosen("f4", 1, m["which(float*, short)"]) == 4
    with pytest.raises(TypeError, match="no overload of 'which'"):
        chosen("f8", 1)


def test_variables_belong_to_one_load(m):
    other, out = load(), floats(1)
    other.weights[1, 2] = 10
    other.counter += 1
    other.count[1, 1](out)
    assert (out[0], other.counter) == (56, 7)
    m.count[1, 1](out)
    assert out[0] == 5
    assert other.primes.tolist() == [2, 3, 5]
    with pytest.raises(ValueError, match="read-only"):
        other.primes[0] = 1
    with pytest.raises(AttributeError, match=r"counter\[\.\.\.\] = "):
        other.counter = 0


def test_printf_is_flushed_in_order(m, capfd, monkeypatch):
    with open(1, "w", closefd=False) as buffered:
        monkeypatch.setattr(sys, "stdout", buffered)
        print("before")
        m.greet[1, 1](7)
        assert capfd.readouterr().out == "before\nkernel says 7\n"
        monkeypatch.undo()


@pytest.mark.parametrize(
    ("how", "text"),
    [(1, r"kernels.cu:\d+: .*thread: \[3,0,0\].*how != 1"), (2, "__trap"), (3, "barrier-diverg")],
)
def test_module_works_after_a_fault(m, how, text):
    with pytest.raises(unwarp.KernelError, match=f"'fail' failed: .*{text}"):
        m.fail[8, 4](how, np.zeros(4, np.int32))
    out = np.zeros(4, np.int32)
    m.fail[1, 4](0, out)
    assert out.tolist() == [2] * 4


def test_fibers(m):
    out = np.zeros(4, np.int32)
    with pytest.raises(unwarp.KernelError, match=r"threadIdx\.x < limit"):
        m.on_fibers[1, 4](out, 3)
    m.on_fibers[1, 4](out, 4)
    assert out.tolist() == [0, 1, 2, 3]


def test_python_runs_while_a_kernel_does(m):
    flags = np.zeros(2, np.int32)
    thread = threading.Thread(target=m.handshake[1, 1], args=[flags])
    thread.start()
    while not flags[0] and thread.is_alive():
        pass
    flags[1] = 1
    thread.join()
    assert flags[0]


def test_threads_keep_their_arguments_and_their_faults(m):
    def work(how):
        out, faults = np.zeros(4, np.int32), 0
        for _ in range(500):
            try:
                m.fail[1, 4](how, out)
            except unwarp.KernelError:
                faults += 1
        return faults, out[0] * (how == 0)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, [0, 2, 0, 2])) == [(0, 1000), (500, 0)] * 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_child_launches(m):
    def child():
        y = floats(64)
        m.saxpy[2, 32](1, floats(64), y, 64)
        sys.exit(int(y.sum()))

    m.saxpy[2, 32](1, None, None, 0)  # Starts the workers, which the child does not get.
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 128


def test_command_starts_without_numpy():
    script = "import sys, unwarp.cli.main; print({'numpy', 'cffi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
