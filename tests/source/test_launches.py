import random
from pathlib import Path

import pytest

from unwarp.source.files import SourceFile
from unwarp.source.launches import rewrite_cuda_syntax


def rewritten(text: str, *others: str) -> str:
    """The result, with the two long names shortened to CFG and DYN."""
    files = [SourceFile(Path("k.cu"), each.encode()) for each in (text, *others)]
    result = rewrite_cuda_syntax(files[0], files[1:]).data.decode()
    assert result.count("\n") == text.count("\n")
    return result.replace("::unwarp::configure", "CFG").replace("::unwarp::DynamicShared()", "DYN")


@pytest.mark.parametrize(
    "callee",
    [
        "k",
        "::a::b::k",
        "k<>",
        "k<A<B<int>>, (1 > 2), 1 << 4>",
        "k</*size=*/3>",
        "A<T>::template k<U>",
        "(*fp)",
        "table[i][j + 1]",
        "obj.member",
        "p->next()->k",
        "MACRO(x, y)",
        "(c ? a : b)",
        "static_cast<void (*)(int)>(k)",
        "add_##suffix##2",
        "核",
    ],
)
@pytest.mark.parametrize(
    "before",
    ["", "f(); ", "if (c) ", "if constexpr (c) ", "else ", "return ", "done: ", "(void)", "{"],
)
def test_callee_is_found(before: str, callee: str) -> None:
    assert rewritten(f"{before}{callee}<<<1, 2>>>(p);") == f"{before}(CFG(1, 2), {callee}(p));"


@pytest.mark.parametrize(
    "configuration",
    [
        "dim3(1, 2), n >> 1, 0, s",
        "n < 5 ? 1 : 2, 1 << 3",
        "a < b, c < d, e < f",
        "1, size<A<B<int>>>()",
        "n < 5, size<A<B<int>>>()",
        "1, size<int>",
        "p->n, dim3{1, 2}",
        "1'000, '>'",
    ],
)
def test_configuration_is_found(configuration: str) -> None:
    assert rewritten(f"k<<<{configuration}>>>();") == f"(CFG({configuration}), k());"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k << <1, 2 >> > (p);", "(CFG(1, 2 ), k (p));"),
        ("k\n  <<<1, // one\n  2>>>(p);", "(CFG\n  (1, // one\n  2), k(p));"),
        ("k<A, // a\n  B><<<1, 2>>>(p);", "(CFG // a\n  (1, 2), k<A, B>(p));"),
        ("TIME(k<<<1, 2>>>(p));", "TIME((CFG(1, 2), k(p)));"),
        ("a<<<1, 2>>>(), b<<<3, 4>>>();", "(CFG(1, 2), a()), (CFG(3, 4), b());"),
        ("a<<<1, 2>>>((b<<<3, 4>>>(), 5));", "(CFG(1, 2), a(((CFG(3, 4), b()), 5)));"),
        ("#define L(k) (k)<<<1, 2>>>()", "#define L(k) (CFG(1, 2), (k)())"),
        (
            "#define L(k, ...) \\\n  k \\\n  <<<1, 2>>>(__VA_ARGS__)",
            "#define L(k, ...) \\\n  (CFG \\\n  (1, 2), k(__VA_ARGS__))",
        ),
        ("#define N ns\n::k<<<1, 2>>>();", "#define N ns\n(CFG(1, 2), ::k());"),
        ("#error don't\nk<<<1, 2>>>('a');", "#error don't\n(CFG(1, 2), k('a'));"),
        ("k<<<1, 2>>>(\n#if A\n1\n#endif\n);", "(CFG(1, 2), k(\n#if A\n1\n#endif\n));"),
        (
            "#if A\na<<<1, 2>>>\n#else\nb<<<3, 4>>>\n#endif\n(p);",
            "#if A\nCFG(1, 2), a\n#else\nCFG(3, 4), b\n#endif\n(p);",
        ),
        (
            "k<<<1, 2>>>(\n#if A\n1);\n#else\n2);\n#endif",
            "CFG(1, 2), k(\n#if A\n1);\n#else\n2);\n#endif",
        ),
        (
            "#define L(k) k<<<1, 2>>>\nc ? L(a)(p) : L(b)(p);",
            "#define L(k) CFG(1, 2), k\nc ? L(a)(p) : (L(b)(p));",
        ),
        (
            "#define A3(g, b, s) <<<g, b, s>>>\n#define A2(g, b) A3(g, b, 0)\nk A2(1, 2)(p);",
            "#define A3(g, b, s) CFG(g, b, s)\n#define A2(g, b) A3(g, b, 0)\n(A2(1, 2), k(p));",
        ),
    ],
)
def test_launch_layouts(text: str, expected: str) -> None:
    assert rewritten(text) == expected


def test_configuration_macro_from_another_file() -> None:
    assert rewritten("k<T> ONE (p);", "#define ONE << <1, 1>> >") == "(ONE, k<T> (p));"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("extern __shared__ T x[];", "static __shared__ T (&x)[] = DYN;"),
        ("__shared__ extern volatile int x[];", "__shared__ static volatile int (&x)[] = DYN;"),
        (
            "{ extern __device__ __shared__ __align__(sizeof(T)) unsigned char x[]; }",
            "{ static __shared__ unsigned char (&x)[] = DYN; }",
        ),
        ("alignas(8) extern __shared__ T x[];", "static __shared__ T (&x)[] = DYN;"),
        (
            "extern __shared__ T x[] __attribute__((aligned(16)));",
            "static __shared__ T (&x)[]  = DYN;",
        ),
        (
            "extern __shared__ a::B<int, 2> *x[], y[][32];",
            "static __shared__ a::B<int, 2> *(&x)[] = DYN, (&y)[][32] = DYN;",
        ),
        (
            "#define S(T, n) extern __shared__ \\\n T s_##n[]",
            "#define S(T, n) static __shared__ \\\n T (&s_##n)[] = DYN",
        ),
        ("case 1: extern T __shared__ x[];", "case 1: static T __shared__ (&x)[] = DYN;"),
    ],
)
def test_dynamic_shared(text: str, expected: str) -> None:
    assert rewritten(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        's = "k<<<1, 2>>>(p)"; // k<<<1, 2>>>(p)',
        's = R"x(")k<<<1, 2>>>(p)\n)x"; /* extern __shared__ int x[]; */',
        "friend S& operator<<<T>(S&, A<B<C<T>>>(x));",
        "<<<<<<< HEAD\nint a;\n=======\nint b;\n>>>>>>> theirs",
        "#if 0\nk<<<1, 2(p);\n#endif",
        "#if A\na\n#else\nb\n#endif\n<<<1, 2>>>(p);",
        "#pragma message k<<<1, 2>>>(p)",
        "extern int n; __shared__ int x[4];",
        "extern __shared__ int sized[4];",
    ],
)
def test_other_text_is_left_alone(text: str) -> None:
    assert rewritten(text) == text


def test_nonsense_keeps_its_lines() -> None:
    words = "k <<< >>> <<<1>>> < > ( ) () [ ] [] , ; :: : ? ## M extern __shared__ alignas(8) ' {"
    pieces = [*words.split(), "\n", "\\\n", "\n#define M ", "\n#if A\n", "\n#endif\n", "/*\n*/"]
    generator = random.Random(1)
    texts = [" ".join(generator.choices(pieces, k=25)) for _ in range(3000)]
    assert sum(rewritten(text) != text for text in texts) > 100
