"""What unwarp writes for the XPU, read back in the vendor's dialect with real address spaces."""

from pathlib import Path

import pytest

from unwarp.pipeline import translate
from unwarp.pipeline.xpu_input import diagnose_ported_xpu
from unwarp.port import Options, Source
from unwarp.source.diagnostics import Severity

CORE = Path(__file__).parents[1] / "conformance" / "core"


def port(name: str, target: str, folder: Path) -> Path:
    options = Options((Source(CORE / f"{name}.cu"),), ("c++",), target)
    for path, data in translate(options, lambda step: None).files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder / "src" / f"{name}.xpu"


def errors(path: Path, target: str) -> list[tuple[str, str]]:
    found = diagnose_ported_xpu(path, target)
    return [(d.code, f"{d.span}: {d.message}") for d in found if d.severity is Severity.ERROR]


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("atomics_results_and_old_values", "xpu2"),
        ("atomics_results_and_old_values", "xpu3"),
        ("dynamic_shared_mixed_types", "xpu2"),
        ("float_rounding_and_nan", "xpu3"),
        ("functors_lambdas_and_row_pointers", "xpu2"),
        ("shuffle_width_and_partial_warp", "xpu3"),
    ],
)
def test_output_is_valid(tmp_path, name, target):
    assert errors(port(name, target, tmp_path), target) == []


def test_a_lost_qualifier_would_be_found(tmp_path):
    path = port("dynamic_shared_mixed_types", "xpu2", tmp_path)
    path.write_text(path.read_text().replace("_shared_ptr_ ", ""))
    assert "address-space" in dict(errors(path, "xpu2"))
