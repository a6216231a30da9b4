"""Remarks name the lines that stay slow, and no others."""

import pytest

HEAD = "__global__ void k(float* a, int* at, int n) {\nint i = blockIdx.x * 64 + threadIdx.x;\n"
CASES = {
    "a[i] = sinf(a[at[i]]);": ["slow-gather"],
    "a[i] = sinf(a[i * n]);": ["slow-stride"],
    "float v[4] = {1, 2, a[i]}; a[i] = sinf(v[at[i]]);": ["slow-local-array"],
    "a[i] = lgammaf(a[i]);": ["slow-call"],
    "atomicAdd(a, a[i + 1]);": ["slow-atomic"],
    "if (at[i] == 0) atomicAdd(a, 1.0f);": ["slow-atomic"],
    "if (threadIdx.x == 0) atomicAdd(a, 1.0f);": [],
    "__shared__ int s; atomicAdd(&s, at[i]);": [],
    "if (i < n) a[i] = expf(a[i + 1]) + a[n];": [],
}


@pytest.mark.parametrize("line", CASES)
def test_remarks_at_a_line(port, line):
    remarks = port(f"{HEAD}{line}\n}}\n", strict=True).remarks
    assert [(remark.code, remark.span.line) for remark in remarks] == [(c, 3) for c in CASES[line]]
