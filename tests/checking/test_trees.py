"""`check --ported` on trees that were edited, moved, or left behind by their source."""

import shutil

import pytest

AWKWARD_NAME = "核 <a> & 'b' \"c\""


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.fixture
def source(programs, tmp_path):
    return shutil.copy(programs / "small.cu", tmp_path / "small.cu")


def test_hand_edits_are_judged_by_what_they_do(checked, ported, source, tmp_path):
    source = source.rename(tmp_path / f"{AWKWARD_NAME}.cu")
    tree = ported(source).rename(tmp_path / "moved 核 <&>")
    kernels, host = (tree / "src" / f"{AWKWARD_NAME}{end}" for end in (".device.cpp", ".cpp"))
    edit(host, "int main() {", "int main() {  // Tuned by hand.")
    edit(kernels, "0.1f", "/* Tuned by hand. */ FACTOR")

    broken = checked(source, "--ported", tree)
    assert (broken.status, broken.error["code"]) == (2, "bad-tree")
    assert "FACTOR" in broken.error["message"]

    edit(tree / "CMakeLists.txt", "set(device_flags ", "set(device_flags -DFACTOR=0.1f ")
    right = checked(source, "--ported", tree)
    assert (right.status, right.warnings) == (0, {})
    assert right.verdicts == {"apply": "agrees", "spare": "not checked"}

    edit(tree / "CMakeLists.txt", "-DFACTOR=0.1f", "-DFACTOR=0.1001f")
    wrong = checked(source, "--ported", tree)
    assert (wrong.status, wrong.error["code"], wrong.error["file"]) == (1, "mismatch", str(source))
    case = wrong.junit.find("testsuite/testcase")
    assert case.get("file") == source.name
    assert "__global__ void apply(Pair pair, float* y, int n) {" in case.findtext("failure")


def test_a_tree_that_is_behind_its_source_fails(checked, ported, source, tmp_path):
    tree, original = ported(source), source.read_text()

    def after(*changes, flags=()):
        source.write_text(original)
        for old, new in changes:
            edit(source, old, new)
        return checked(source, "--ported", tree, *flags)

    declarations = after(
        ("bias = 3", "bias = 4"),
        ("spare(int* y)", "spare(long* y)"),
        ("int main", "__global__ void added(int* y) { *y = 2; }\nint main"),
    )
    assert [error["message"].partition(": ")[2] for error in declarations.errors] == [
        "it has spare(int*) where the source has spare(long*)",
        "it lacks the kernel 'added'",
        "its variable 'bias' starts with other values",
    ]
    assert declarations.kernels["added"]["notes"] == ["the tree lacks it"]

    layout = after(
        ("float scale;\n  int shift;", "int shift;\n  float scale;"), ("1.5f, 2", "2, 1.5f")
    )
    assert layout.error["code"] == "mismatch"
    assert "host-code-differs" in layout.warnings

    rounds = ("round < 2", "round < 3")
    assert "launches nothing where the source's launches 'apply'" in after(rounds).error["message"]
    assert after(rounds, flags=["--kernels-only"]).status == 0

    inputs = after(("1.f / (i + 1)", "2.f / (i + 1)"))
    assert "ends launch 1, of 'apply', with other values in 'y'" in inputs.error["message"]

    harmless = after(("%.2f", "%.3f"), ("__global__ void spare(int* y) { *y = 1; }", ""))
    assert harmless.status == 0
    assert "its launches are the same" in harmless.warnings["host-code-differs"]
    assert "spare(int*)" in harmless.warnings["not-checked"]


def test_changing_inputs_excuse_host_code_but_a_removed_kernel_does_not(checked, ported, source):
    launch = "spare<<<1, 1>>>((int*)y);"
    edit(source, "cudaDeviceSynchronize();", f"{launch} cudaDeviceSynchronize();")
    edit(source, "#include <cstdio>", "#include <cstdio>\n#include <ctime>\n#include <unistd.h>")
    edit(source, "1.f / (i + 1)", "getpid() + time(nullptr) % 100")
    tree = ported(source)
    edit(tree / "src/small.cpp", "%.2f", "%.3f")
    result = checked(source, "--ported", tree)
    assert result.status == 0
    assert "change from run to run" in result.warnings["host-code-differs"]

    edit(source, launch, "")
    edit(source, "__global__ void spare(int* y) { *y = 1; }", "")
    message = checked(source, "--ported", tree).error["message"]
    assert "launches spare(int*), which the source lacks" in message


def test_a_kernel_on_fibers_may_differ_but_is_no_evidence(checked, ported, source):
    tree = ported(source, "--fibers")
    assert checked(source, "--ported", tree).error["code"] == "nothing-checked"
    edit(tree / "src/small.cpp", "0.1f", "0.1001f")
    assert checked(source, "--ported", tree, "--kernels-only").error["code"] == "mismatch"


@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        (["--ported", "."], "bad-tree", "is not a ported tree"),
        (["--ported", ""], "bad-usage", "empty path"),
        (["--kernels-only"], "bad-usage", "without --ported"),
        (["--tolerance", "apply=-1"], "bad-usage", "is not a tolerance"),
        (["--json", "r", "--junit", "r"], "bad-usage", "the same file"),
        (["--json", "small.cu"], "output-overwrites-input", "is an input"),
    ],
)
def test_bad_requests_are_refused(unwarp, source, flags, code, cause):
    result = unwarp("check", source, *flags)
    assert result.returncode == 2
    assert f"error[{code}]" in result.stderr
    assert cause in result.stderr
