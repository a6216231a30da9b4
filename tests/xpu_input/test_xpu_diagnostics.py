"""What the front end says of a file in the XPU's dialect, and what it edits there."""

import pytest

from unwarp.pipeline import translate
from unwarp.pipeline.xpu_input import diagnose_xpu
from unwarp.port import Options, Source
from unwarp.source.diagnostics import PortError

HEADER = '#include "xpu/kernel/xtdk_simd.h"\n'


def found(text: str, generation: int = 2) -> list[tuple[int, str]]:
    """Lines count from the first of `text`."""
    return [(d.span.line - 1, d.code) for d in diagnose_xpu(HEADER + text, generation)]


@pytest.fixture
def port(tmp_path):
    def translate_text(text: str, target: str = "xpu2") -> str:
        path = tmp_path / "k.xpu"
        path.write_text(HEADER + text)
        files = translate(Options((Source(path),), ("c++",), target), lambda step: None).files
        return b"".join(files.values()).decode()

    return translate_text


def refusal(port, text: str, target: str = "xpu2"):
    with pytest.raises(PortError) as caught:
        port(text, target)
    return caught.value.status, caught.value.diagnostics[0]


def test_pointers_into_the_wrong_memory():
    text = """__device__ void helper(float* p);
    __global__ void k(float* x) { float row[4]; __shared__ float table[4];
      GM2LM(row, x, 4);
      GM2LM(x, table, 4);
      float* copy = x;
      helper(table);
    }
    template <class P> __global__ void t(P p) { helper(p); }
    template __global__ void t(float*);"""
    assert found(text) == [(line, "address-space") for line in (3, 4, 5, 6, 8)]


def test_what_shipped_kernels_do_is_accepted():
    text = """struct Pair { int a, b; __device__ int sum() const { return a + b; } };
    __device__ int first(const int* p) { return *p; }
    __global__ void k(const int* __restrict__ x, _global_ptr_ Pair* y, float z[]) {
      __shared__ Pair pairs[2];
      __group_shared__ int ours[4];
      Pair mine = pairs[0];
      pairs[1] = mine;
      auto* next = &x[sizeof x[0]];
      GM2LM(next, &mine, sizeof *y);
      LM2GM(&mine, &y[first(ours) + pairs[1].sum()].b, 4);
      LM2GM(&mine, z, 4);
    }
    void host(int* x, Pair* y, float* z) { k<<<1, 1>>>(x, y, z); }"""
    assert found(text) == []


def test_host_code_may_mix_address_spaces(port):
    text = """__global__ void k(const int* x) {}
    struct Host {
      template <int> auto find(void* memory) { return reinterpret_cast<_global_ptr_ int*>(memory); }
      template <int n> void run(void* memory) { k<<<1, 1>>>(find<n>(memory)); }
    };
    void start(Host host) { host.run<1>(nullptr); }"""
    assert found(text) == []
    _, diagnostic = refusal(port, text + "\nvoid wrong() { start(); }")
    assert (diagnostic.code, diagnostic.span.line) == ("invalid-source", 8)


@pytest.mark.parametrize(
    "use", ["a = a + a", "a *= a", "a = -a", "float first = a[0]", "bfloat16x32_t b = {1}"]
)
def test_lanes_of_halves_are_never_taken_for_integers(use):
    allowed = "float16x32_t zero = {0}, *p = &a; *p = zero; a = vvadd_float16x32(p[0], a);"
    text = f"__device__ void f(float16x32_t a) {{ {allowed}\n{use}; }}"
    assert found(text, 3) == [(2, "unsupported-api")]


DIRECT = """struct Pair { int a, b; };
__global__ void k(int* x, Pair* p) { int sum = 0;
  sum = x[0];
  *x = sum;
  x[1] += 2;
  ++p->a;
  Pair whole = p[1];
}"""


def test_only_xpu3_reaches_global_memory_directly():
    assert sorted(found(DIRECT)) == [(line, "direct-global-access") for line in range(3, 8)]
    assert found(DIRECT, 3) == []


def test_warnings():
    text = "__global__ void k(float* x) {\n  double d = 0;\n  float* p = (float*)x;\n}"
    assert sorted(found(text)) == [(2, "double-on-xpu2"), (3, "address-space-cast")]


def test_a_diagnostic_keeps_its_column_and_gives_status_2(port):
    text = "__global__ void k(float* x) { float* p = x; }"
    status, diagnostic = refusal(port, text, "cpu")
    assert (status, diagnostic.span.column) == (2, text.index("p =") + 1)
    assert "'_global_ptr_ float *'" in diagnostic.message


def test_memories_are_counted_along_calls_and_scopes():
    text = """__device__ void inner() { char more[5000]; }
    __global__ void fits() { { char a[8000]; } { char b[3000]; inner(); } }
    __global__ void deep() { char a[4000]; inner(); }
    __global__ void wide() { __shared__ char a[1];
      __shared__ char b[262144]; }
    __global__ void ours() { char a[4096];
      __group_shared__ char b[30000]; }"""
    local, shared = "local-memory-exceeded", "shared-memory-exceeded"
    assert found(text) == [(1, local), (5, shared), (7, local)]


def test_only_the_device_limits_arrays(port):
    text = """template <class T> __global__ void k() { T a[2048]; }
    template __global__ void k<double>();"""
    status, diagnostic = refusal(port, text)
    assert status == 3
    assert "16384 bytes" in diagnostic.message
    assert "has 8192" in diagnostic.message
    port(text, "cpu")


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ('__device__ void f() { asm volatile("vfoo.rn vr0" ::: "vr0"); }', "assembly", "'vfoo.rn'"),
        ('__device__ void f() { asm("csr_set 1"); }', "assembly", "'csr_set'"),
        ('__device__ void f(float32x16_t a) { asm("vbar %0" :: "v"(a)); }', "assembly", "'vbar'"),
        (
            "__device__ void f(float32x16_t a) { vtwist_float32x16(a); }",
            "api",
            "'vtwist_float32x16'",
        ),
        ("__group_shared__ int x[4];", "group-shared", "'x'"),
        (
            """__device__ void f(int*) {}
            __device__ void f(_shared_ptr_ int*) {}
            template <class P> __device__ void g(P p) { f(p); }
            __global__ void k() { int a[1]; __shared__ int b[1]; g(a); g(b); }""",
            "overload",
            "'f'",
        ),
    ],
    ids=["register", "instruction", "constraint", "intrinsic", "group-shared", "overload"],
)
def test_what_cannot_be_edited_is_refused(port, text, code, words):
    status, diagnostic = refusal(port, text)
    assert (status, diagnostic.code) == (3, f"unsupported-{code}")
    assert words in diagnostic.message


def test_another_device_is_refused(port):
    status, diagnostic = refusal(port, "__global__ void k() {}", "mt3000")
    assert (status, diagnostic.code) == (3, "wrong-device")


def test_long_shrinks_only_where_the_device_sees_it(port):
    ported = port("""typedef unsigned long offset;
    typedef long elapsed;
    #define STEP 2L
    __global__ void k(long n) { offset i = STEP; long long wide = 1LL; }
    long host() { return elapsed(3L); }""")
    for kept in (
        "typedef long elapsed",
        "long long wide = 1LL",
        "long host() { return elapsed(3L)",
    ):
        assert kept in ported
    for narrowed in ("typedef unsigned int offset", "#define STEP 2\n", "k(int n)"):
        assert narrowed in ported


def test_arrays_are_watched_unless_a_jump_would_pass_the_watch(port):
    ported = port("""__shared__ int outer[4];
    __global__ void k(int n) {
      int row[4], lone; __shared__ int flag;
      outer[0] = 1;
      switch (n) { case 0: break; int passed[4]; case 1: break; }
    }""")
    assert ported.count("UNWARP_WATCH(") == 3
    for name in ("::outer", "row", "flag"):
        assert f"UNWARP_WATCH({name});" in ported
