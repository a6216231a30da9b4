import errno
import itertools
import signal
from pathlib import Path, PurePosixPath

import pytest

from unwarp.build.output import write_tree
from unwarp.source.diagnostics import InvalidInputError

OLD = {"src/a": "1", "src/same": "2", "gone/b": "3"}
NEW = {"src/a": "4", "src/same": "2", "fresh/c": "5"}


def write(folder: Path, files: dict[str, str], *inputs: Path, force: bool = False) -> None:
    encoded = {PurePosixPath(name): text.encode() for name, text in files.items()}
    write_tree(folder, encoded, inputs, force=force)


def snapshot(folder: Path) -> dict[str, str | None]:
    return {
        str(path.relative_to(folder)): path.read_text() if path.is_file() else None
        for path in folder.rglob("*")
    }


def test_update_touches_only_what_changed(tmp_path: Path) -> None:
    write(tmp_path, OLD)
    (tmp_path / "src/mine").write_text("mine")
    same = (tmp_path / "src/same").stat()
    write(tmp_path, NEW)
    after = snapshot(tmp_path)
    assert after.pop(".unwarp-manifest.json")
    assert after == {**NEW, "src/mine": "mine", "src": None, "fresh": None}
    assert (tmp_path / "src/same").stat().st_ino == same.st_ino


def test_stale_file_stays_if_edited_or_an_input(tmp_path: Path) -> None:
    write(tmp_path, OLD)
    (tmp_path / "gone/b").write_text("mine")
    write(tmp_path, {}, tmp_path / "src/a", force=True)
    assert snapshot(tmp_path).keys() == {".unwarp-manifest.json", "gone", "gone/b", "src", "src/a"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("src/a", "mine", "was edited"),
        ("fresh/c", "mine", "not written by unwarp"),
        (".unwarp-manifest.json", "{", "damaged"),
        (".unwarp-manifest.json", '{"version": 2, "sha256": {}}', "newer"),
        (".unwarp-manifest.json", '{"version": 1, "sha256": {"../x": ""}}', "damaged"),
    ],
)
def test_only_force_overwrites(tmp_path: Path, name: str, text: str, cause: str) -> None:
    write(tmp_path, OLD)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    before = snapshot(tmp_path)
    with pytest.raises(InvalidInputError, match=cause):
        write(tmp_path, NEW)
    assert snapshot(tmp_path) == before
    write(tmp_path, NEW, force=True)
    assert snapshot(tmp_path).items() >= NEW.items()


def test_force_spares_inputs_under_any_name(tmp_path: Path) -> None:
    write(tmp_path / "out", OLD)
    (tmp_path / "link").symlink_to("out/src")
    with pytest.raises(InvalidInputError, match="is an input"):
        write(tmp_path / "out", NEW, tmp_path / "link/a", force=True)
    assert (tmp_path / "link/a").read_text() == "1"


def test_force_replaces_a_link_and_not_its_target(tmp_path: Path) -> None:
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "a").symlink_to("mine")
    write(tmp_path, {"a": "1"}, force=True)
    assert [(tmp_path / name).read_text() for name in ("a", "mine")] == ["1", "mine"]


@pytest.mark.parametrize(
    ("folder", "name", "cause"),
    [(".", "d", "needs a file"), (".", "f/x", "needs a folder"), ("f", "x", "cannot write")],
)
def test_obstacles(tmp_path: Path, folder: str, name: str, cause: str) -> None:
    (tmp_path / "d").mkdir()
    (tmp_path / "f").write_text("mine")
    with pytest.raises(InvalidInputError, match=cause):
        write(tmp_path / folder, {name: "1"}, force=True)
    assert snapshot(tmp_path) == {"d": None, "f": "mine"}


@pytest.mark.parametrize("folder", ["old", "new/deep"])
@pytest.mark.parametrize("operation", ["write_bytes", "rename"])
def test_failure_at_any_step_changes_nothing(tmp_path: Path, folder: str, operation: str) -> None:
    write(tmp_path / "old", OLD)
    before = snapshot(tmp_path)
    real = getattr(Path, operation)
    countdown = 0

    def flaky(*arguments: object) -> object:
        nonlocal countdown
        countdown -= 1
        if countdown == 0:
            raise OSError(errno.ENOSPC, "No space")
        return real(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, operation, flaky)
        for step in itertools.count(1):
            countdown = step
            try:
                write(tmp_path / folder, NEW)
            except InvalidInputError:
                assert snapshot(tmp_path) == before
            else:
                break
    assert step > 3


def test_interrupt_waits_for_the_renames(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    rename = Path.rename

    def interrupted(source: Path, destination: Path) -> Path:
        signal.raise_signal(signal.SIGINT)
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, NEW)
    signal.signal(signal.SIGINT, previous)
    assert snapshot(tmp_path).keys() == {*NEW, "src", "fresh", ".unwarp-manifest.json"}
