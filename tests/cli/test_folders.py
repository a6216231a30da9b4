from pathlib import Path

import pytest

from unwarp.cli.folders import find_sources


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def touch(*names: str) -> None:
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def found(folder: str) -> tuple[list[str], list[str]]:
    result = find_sources(Path(folder))
    return list(map(str, result.sources)), [warning.code for warning in result.passed_over]


def test_generated_and_hidden_folders_are_left_out() -> None:
    touch("p/b.cu", "p/a.c", "p/a.h", "p/lib/k.CU", "p/._b.cu", "p/.git/x.c", "p/build/step.cpp")
    touch("p/out/CMakeCache.txt", "p/out/id.cu", "p/CMakeCache.txt", "p/CMakeFiles/id.cu")
    touch("p/b-cpu/.unwarp-manifest.json", "p/b-cpu/CMakeLists.txt", "p/b-cpu/src/b.cpp")
    touch("p/lib/CMakeCache.txt", "p/lib/CMakeLists.txt")
    assert found("p") == (["p/a.c", "p/b.cu", "p/build/step.cpp", "p/lib/k.CU"], [])


def test_a_port_among_its_sources_is_left_out() -> None:
    touch("p/k.cu", "p/src/k.cpp")
    Path("p/.unwarp-manifest.json").write_text('{"version": 1, "sha256": {"src/k.cpp": ""}}')
    assert found("p") == (["p/k.cu"], [])


def test_links() -> None:
    touch("p/z/k.cu", "common/c.cu")
    links = {"p/a": "z", "p/alias.cu": "z/k.cu", "p/common": "../common", "p/gone.cu": "none.cu"}
    loops = {"p/z/up": "../..", "p/self.cu": "self.cu", "common/back": "../p"}
    for name, target in (links | loops).items():
        Path(name).symlink_to(target)
    sources, codes = found("p")
    assert sources == ["p/common/c.cu", "p/z/k.cu"]
    assert sorted(codes) == ["missing-file", *["symlink-loop"] * 3]


def test_an_unreadable_folder_is_passed_over(monkeypatch: pytest.MonkeyPatch) -> None:
    def iterdir(path: Path, real=Path.iterdir):  # Permissions do not stop root.
        if path.name == "secret":
            raise PermissionError(13, "Permission denied")
        return real(path)

    touch("p/secret/a.cu", "p/b.cu")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert found("p") == (["p/b.cu"], ["unreadable-file"])
