"""The shape of what is written. Whether it is right is for the tests that run it."""

import re
from pathlib import PurePosixPath

import pytest


def text_of(port, name):
    return port.files[PurePosixPath("src", name)].decode()


def kernel(body):
    return f"__global__ void k(float* a, const int* at, int n) {{\n{body}\n}}\n"


# Each case: the source, what must appear, and what must not.
CASES = {
    "consecutive indices stay a ramp": (
        kernel("int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) a[i + 1] = a[i];"),
        ["Ramp<int> i = ", "store(a + (i + 1), load(a + i, taken), taken);"],
        ["Lanes<"],
    ),
    "a uniform loop stays scalar under a mask": (
        kernel("int j;\nif (threadIdx.x < n) for (j = 0; j < n; j++) a[threadIdx.x] += a[j];"),
        ["int j", "j < n; ++j", "+ a[j]"],
        ["narrow(", "Lanes<int>"],
    ),
    "maths runs on whole gangs, and its outputs stay in registers": (
        kernel("float s, c;\nsincosf(a[threadIdx.x], &s, &c);\na[threadIdx.x] = s * c * expf(n);"),
        ["simd::sin(", "simd::cos(", "simd::exp(cast<float>(n))"],
        ["each_lane", "Private"],
    ),
    "a grid-stride loop keeps its ramp": (
        kernel("for (int i = threadIdx.x; i < n; i += blockDim.x) a[i] = 0;"),
        ["for (Ramp<int> i = ", "narrow(looping, i < n)"],
        ["Lanes<"],
    ),
    "an element is read once": (
        kernel("int i = threadIdx.x;\nif (a[i] > 1) a[i] = a[i] / 2;"),
        ["Lanes<float> a_element = load(a + i, active);", "store(a + i, a_element / 2.0f, taken);"],
        [],
    ),
    "a function of the parameters is called before the gangs' loop": (
        kernel("a[threadIdx.x] *= logf(n);"),
        ["\n  float logf_result = simd::log(cast<float>(n));"],
        [],
    ),
    "only a short loop is unrolled": (
        kernel("for (int j = 0; j < 99; j++) for (int k = 0; k < 3; k++) a[threadIdx.x] *= k + j;"),
        ["++j) {\n      UNWARP_UNROLL\n      for (int k"],
        ["UNWARP_UNROLL\n    for (int j"],
    ),
    "a counter that never meets its bound is not unrolled": (
        kernel("for (int s = 1; s != 3; s += s + 2 * s) a[threadIdx.x] += s;"),
        ["s != 3"],
        ["UNWARP_UNROLL"],
    ),
    "a leaping loop fetches for a later turn, and a flag is read before it is raised": (
        kernel("for (int i = threadIdx.x + 64 * blockIdx.x; i < n; i += 64 * (int)gridDim.x)\n"
               "  if (a[i] > 0) *(int*)at = 1;").replace("const int*", "int*"),
        ["prefetch(a + ", "if (at[0] != 1) {"],
        [],
    ),
    "an early return narrows the mask": (
        kernel("if (threadIdx.x >= n) return;\na[threadIdx.x] = 1;"),
        ["active &= threadIdx.x < ", "if (!any(active)) continue;"],
        ["goto"],
    ),
    "only what crosses a barrier is kept": (
        kernel("float kept = a[at[threadIdx.x]], gone = kept * 2;\n"
               "a[threadIdx.x] = gone;\n__syncthreads();\na[at[threadIdx.x]] = kept;"),
        ["PerGang<Lanes<float>> kept_of(gangs);", "// Phase 2, from k.cu:5"],
        ["gone_of"],
    ),
    "a loop around a barrier runs once for the block": (
        kernel("for (int s = n; s > 0; s /= 2) { a[threadIdx.x] += s; __syncthreads(); }"),
        ["\n  for (int s = n; s > 0; s /= 2) {"],
        ["PerGang"],
    ),
    "objects, references and lambdas dissolve": (
        "struct P { float x, y; __device__ void add(const float& v) { y += v; } };\n"
        + kernel("P p{1, 2};\n[&] { p.add(a[threadIdx.x]); }();\na[threadIdx.x] = p.y;"),
        ["p_y"],
        ["Private<", "struct ", "p_x"],
    ),
    "a pure function stays a function": (
        "// Its own comment.\n__device__ float cube(float v) { return v * v * v; }\n"
        + kernel("a[threadIdx.x] = cube(a[threadIdx.x]) + cube(n);"),
        ["// Its own comment.\nUNWARP_SMALL Lanes<float> cube(Lanes<float> v, Mask) {",
         "float cube_2(float v)"],
        [],
    ),
    "names and comments survive": (
        "#define SCALE 0.1f\nconstexpr int SKIP = 3;\n"
        + kernel("// Before.\nint load = at[threadIdx.x];  // Beside.\na[SKIP + load] = SCALE;"),
        ["SCALE = 0.1f;", "SKIP + load", "    // Before.\n", ");  // Beside.\n", "lanes32::load("],
        [],
    ),
    "shared atomics take no lock": (
        kernel("__shared__ int bins[8];\natomicAdd(&bins[at[threadIdx.x]], 1);\natomicAdd(a, 1);"),
        ["each_lane<int(int*, int)>(", "atomically<float(float*, float)>("],
        ["add_atomically"],
    ),
}  # fmt: skip

# Each case: a kernel's body, and the block width for which its blocks may be joined. 0 is any.
GLOBAL = "int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
JOINING = {
    GLOBAL + "a[i] = at[i / 3] + blockDim.x * gridDim.x + blockIdx.y;": 0,
    "a[threadIdx.x + 48 * blockIdx.x] = 1;": 48,
    "a[threadIdx.x + 48 * blockIdx.x] = threadIdx.x + 64 * blockIdx.x;": None,
    GLOBAL + "a[i] = at[threadIdx.x];": None,
    GLOBAL + "a[i] = at[i] * (at[blockIdx.x] - 1);": None,
    GLOBAL + "if (threadIdx.x % 2) a[i] = 0;": None,
    GLOBAL + "a[i + blockIdx.x * blockDim.x] = 0;": None,
    GLOBAL + "__shared__ int s[4];\na[i] = atomicAdd(&s[n], 1);": None,
    GLOBAL + "a[i] = __ballot_sync(~0u, at[i]) + 1;": None,
}


@pytest.mark.parametrize("case", CASES)
def test_device_code(port, case):
    source, present, absent = CASES[case]
    code = text_of(port(source, strict=True), "k.device.cpp").partition("using namespace")[2]
    assert [text for text in present if text not in code] == [], code
    assert [text for text in absent if text in code] == [], code


def test_blocks_are_joined_only_if_their_edges_cannot_be_seen(port):
    source = "".join(kernel(body).replace(" k(", f" k{n}(") for n, body in enumerate(JOINING))
    code = text_of(port(source, strict=True), "k.device.cpp")
    widths = dict(re.findall(r'"k(\d+)", \d+, \d+, unwarp::Joining\{(\d+)', code))
    found = [int(widths[str(n)]) if str(n) in widths else None for n in range(len(JOINING))]
    assert dict(zip(JOINING, found, strict=True)) == JOINING


def test_host_code_keeps_all_but_what_was_ported(port):
    host = text_of(
        port(
            "// Top.\n#if 0\nnot C++ <<<\n#endif\n"
            "// Goes with it.\n__device__ int ported(int v) { return v; }\n\n"
            "__device__ int unused(int v) { return v; }\n"
            "__host__ __device__ int both(int v) { return v; }\n"
            "__global__ void k(int* p) {\n\tint v = *p;\n\n\t*p = ported(v) + both(v);\n}\n"
            "int   main( ) {  k<<<1,2>>>(0); /* odd */ }\n"
        ),
        "k.cpp",
    )
    assert host.partition("\n")[2].partition("\n// Added by unwarp")[0] == (
        "// Top.\n#if 0\nnot C++ <<<\n#endif\n"
        "__device__ int unused(int v) { return v; }\n"
        "__host__ __device__ int both(int v) { return v; }\n"
        "__global__ void k(int* p) {\n"
        "\t// Ported to k.device.cpp.\n\t::unwarp::launch(k, p);\n}\n"
        "int   main( ) {  (::unwarp::configure(1,2), k(0)); /* odd */ }\n"
    )
