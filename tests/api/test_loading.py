"""What `load` takes, what it refuses, and what it gives after an edit."""

import multiprocessing
import pickle

import numpy as np
import pytest

import unwarp

# (1 + 2^-12)^2 - 1 needs more digits than a float has, unless the product is fused.
VERSIONED = """
static_assert(__cplusplus > 201703L);
inline __device__ int version() {{ return {version}; }}
__global__ void k(float* out, float a, float b) {{ out[0] = version(), out[1] = a * a - b; }}
template <class T> __global__ void later(T* out) {{ *out = version(); }}
"""


def test_loading_again_gives_the_edited_code(tmp_path, monkeypatch):
    def load(version):
        (tmp_path / "k.cu").write_text(VERSIONED.format(version=version))
        return unwarp.load("k.cu", target="cpu", std="c++20", fmad=False, strict=True)

    def results(module):
        out = np.zeros(2, np.float32)
        module.k[1, 1](out, 1 + 2**-12, 1)
        return out.tolist()

    monkeypatch.chdir(tmp_path)
    old, new = load(1), load(2)
    assert (results(old), results(new)) == ([1, 2**-11], [2, 2**-11])
    with pytest.raises(unwarp.BuildError, match=r"source-changed.*k\.cu"):
        old.later[1, 1](np.zeros(1))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_diagnostics_come_back_from_a_pools_worker(tmp_path):
    """A pool's workers may not start processes through `multiprocessing`."""
    source = tmp_path / "k.cu"
    source.write_text("__global__ void k(int* out) { *out = missing; }\n")
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(unwarp.BuildError) as caught,
    ):
        pool.apply(unwarp.load, [source])
    assert "k.cu:1:38: error[invalid-source]" in str(caught.value)
    assert "*out = missing;" in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).code == "invalid-source"


def test_strict_refuses_fibers(tmp_path):
    source = tmp_path / "k.cu"
    source.write_text("__global__ void k(int** out) { *out = new int; }\n")
    with pytest.raises(unwarp.BuildError, match=r"error\[fiber-fallback\]"):
        unwarp.load(source, strict=True)


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"sources": "absent.cu"}, unwarp.BuildError, "missing-file"),
        ({"sources": __file__}, ValueError, "not a source file"),
        ({"sources": []}, ValueError, "no source"),
        ({"sources": 3}, TypeError, "sources must be"),
        ({"target": "gpu"}, ValueError, "unknown target 'gpu'"),
        ({"std": "c++99"}, ValueError, "standard"),
        ({"fmad": "false"}, TypeError, "fmad"),
        ({"defines": ["A=1"]}, TypeError, "must be a dict"),
        ({"defines": {"A B": 1}}, ValueError, "name of a macro"),
        ({"defines": {"A": "1\n2"}}, ValueError, "one line"),
    ],
)
def test_bad_arguments(arguments, error, text):
    with pytest.raises(error, match=text):
        unwarp.load(**{"sources": "absent.cu"} | arguments)
