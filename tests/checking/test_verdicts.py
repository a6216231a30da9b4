"""Wrong ports must fail, and right ones must not. Many kernels share each program's build."""

# Kernel: the launch, parameter and element of its first mismatch, and how many values differ.
PLANTED = {
    "wrong_last_element": (1, "y", "y[999]", 1),
    "wrong_nan": (1, "y", "y[617]", 1),
    "wrong_integer": (1, "y", "y[5]", 1),
    "wrong_integer_in_float": (1, "y", "y[5]", 1),
    "wrong_tiny_drift": (1, "y", "y[0]", 1000),
    "wrong_drift_among_large": (1, "y", "y[0]", 20),
    "wrong_atomic_drift": (1, "sum", "sum[0]", 1),
    "wrong_buffer": (1, "y", "y[0]", 1000),
    "wrong_input_overwritten": (1, "x", "x[7]", 1),
    "wrong_past_the_end": (1, "y", "y[1000]", 1),
    "wrong_zero_past_the_end": (1, "y", "y[1000]", 1),
    "wrong_beside_a_queue": (1, "slots", "slots[1000]", 1),
    "wrong_late": (40, "y", "y[3]", 1),
    "wrong_member": (1, "y", "y[9].rank", 1),
    "wrong_row": (1, "rows", "rows[1][11]", 1),
    "wrong_variable": (1, "tally", "tally[13]", 1),
}


def test_planted_bugs_are_caught_unless_the_user_allows_them(checked, ported, programs):
    source = programs / "planted.cu"
    tree = ported(source, "-DPLANTED")
    result = checked(source, "--ported", tree)

    assert result.status == 1
    assert result.stdout == "41\n"  # The program went on with the reference's results.
    assert len(result.verdicts) == 23
    for name, verdict in result.verdicts.items():
        assert verdict == ("differs" if name.startswith("wrong_") else "agrees"), name
    for name, expected in PLANTED.items():
        mismatch = result.kernels[name]["mismatch"]
        fields = ("launch", "parameter", "element", "differing")
        assert tuple(mismatch[field] for field in fields) == expected, name
    assert (
        "planted.cu:66:17: error[mismatch]: launch 40 of 'wrong_late' differs from the reference: "
        "y[3] is 41.0, but should be 40.0; 1 of 1000 elements differs"
    ) in result.stderr
    assert "other[0] is 1.0, but should be 0.0" in result.stderr
    assert "Assertion `!BUG || thread() != 2` failed" in result.stderr
    assert result.junit.get("failures") == "21"

    allowances = (
        *("wrong_drift.y=2e-3", "wrong_tiny_drift=0,1e-32", "wrong_precision=1e-7"),
        *("wrong_input_overwritten.x=skip", "wrong_variable=skip"),
        *("wrong_nan=10,10", "wrong_integer=10,10", "wrong_atomic_drift.x=1"),  # These do not help.
    )
    flags = [f"--tolerance={text}" for text in allowances]
    lenient = checked(source, "--ported", tree, "--max-launches", "39", *flags)
    assert {name: v for name, v in lenient.verdicts.items() if v != result.verdicts[name]} == {
        "wrong_drift": "agrees",
        "wrong_tiny_drift": "agrees",
        "wrong_precision": "agrees",
        "wrong_input_overwritten": "agrees",
        "wrong_variable": "not checked",
        "wrong_late": "agrees",
    }
    late = lenient.kernels["wrong_late"]
    assert (late["launches"], late["checked_launches"]) == (41, 39)


def test_right_ports_are_never_blamed(checked, programs):
    result = checked(programs / "awkward.cu")

    assert result.status == 0, result.stderr
    assert result.stdout.splitlines() == [
        "variables: 2 2.2",
        "printed by 1",
        "incremented: 1 1 1",
        "threads: 0 wrong",
        "child: 7, cudaSuccess",
    ]
    unchecked = {
        "last_writer": "'winner' is order-dependent, and was not checked",
        "saturating_in_macro": "cannot reproduce a conversion that is out of range",
        "saturating_in_template<int>": "cannot reproduce a conversion that is out of range",
        "wide_shift": "cannot reproduce a shift",
        "zero_division": "cannot reproduce an integer division by zero",
        "heap": "it runs on fibers",
        "idle": "it changed no memory",
        "never_launched": "it never ran",
        "in_child": "it never ran",
    }
    for name, kernel in result.kernels.items():
        expected = ("not checked", "none") if name in unchecked else ("agrees", "reference")
        assert (kernel["verdict"], kernel["evidence"]) == expected, name
    for name, note in unchecked.items():
        assert note in "\n".join(result.kernels[name]["notes"]), name
    assert result.junit.get("skipped") == str(len(unchecked))
    moving = {name: kernel["order_dependent"] for name, kernel in result.kernels.items()}
    assert moving["float_atomics"] == [{"buffer": "bins", "checked": True}]
    assert moving["queue"] == [{"buffer": "slots", "checked": False}]
    counts = {name: kernel["checked_launches"] for name, kernel in result.kernels.items()}
    assert (counts["early"], counts["increment"], counts["in_thread"]) == (2, 3, 40)


def test_static_kernels_of_one_name_are_told_apart(checked, ported, tmp_path):
    text = """static __device__ int own = {value};
        static __global__ void fill(int* y) {{ *y = own + {extra}; }}
        void {name}(int* y) {{ fill<<<1, 1>>>(y); }}"""
    (tmp_path / "a.cu").write_text(
        text.format(value=1, extra=0, name="first")
        + "void second(int*); int main() { int* y; cudaMalloc(&y, 4), first(y), second(y); }"
    )
    (tmp_path / "b.cu").write_text(text.format(value=2, extra="EXTRA", name="second"))
    result = checked("b.cu", "a.cu", "-DEXTRA=0", "--ported", ported("a.cu", "b.cu", "-DEXTRA=1"))

    assert result.error["file"] == str(tmp_path / "b.cu")
    assert "y[0] is 3, but should be 2" in result.error["message"]
    cases = {case.get("name"): case.find("failure") for case in result.junit.iter("testcase")}
    assert cases.keys() == {"fill (a.cu:2)", "fill (b.cu:2)"}
    assert cases["fill (a.cu:2)"] is None
