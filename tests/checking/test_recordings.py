"""`record` on the reference, `check --against`, and the file between them."""

import json
import os
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from unwarp.check.recording import CHUNK_BYTES, Recording, SavedLaunch, SavedRegion, new_recording
from unwarp.source.diagnostics import InvalidInputError

HERE = Path(__file__).parent / "recordings"
PROGRAM = HERE / "tally.cu"
VERSION_1 = HERE / "tally.v1.rec"  # Never make this again: it stands for the files that users have.


def rows(result):
    return [" ".join(line.split()) for line in result.stderr.splitlines()]


def kernels_of_program():
    return PROGRAM.read_text().partition("int main")[0]


def contents(path):
    with closing(Recording(path)) as recording:
        regions = [region for launch in recording.launches for region in launch.regions]
        memory = [recording.read(c, 0, r.size) for r in regions for c in (r.before, r.after)]
        return recording.source, recording.device, recording.launches, memory


def refusal(path):
    with pytest.raises(InvalidInputError) as raised:
        Recording(path)
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.code == "bad-recording"
    assert path.name in diagnostic.message
    return diagnostic.message


def edited(path, edit):
    with zipfile.ZipFile(VERSION_1) as original, zipfile.ZipFile(path, "w") as copy:
        index = json.loads(original.read("recording.json"))
        edit(index)
        for name in original.namelist():
            is_index = name == "recording.json"
            copy.writestr(name, json.dumps(index) if is_index else original.read(name))
    return path


def test_version_1_still_replays(unwarp):
    result = unwarp("check", PROGRAM, "--against", VERSION_1)

    assert result.returncode == 0, result.stderr
    assert "amplify cpu 3 3 0 agrees reference recording" in rows(result)
    assert "tally<float> cpu 1 1 0 agrees reference recording" in rows(result)


def test_either_command_can_limit_launches(unwarp):
    made = unwarp("record", PROGRAM, "-o", "two.rec", "--max-launches", "2")
    assert made.returncode == 0, made.stderr
    assert {"amplify 3 2", "tally<float> 1 1"} <= set(rows(made))

    checked = unwarp("check", PROGRAM, "--against", "two.rec", "--max-launches", "1")
    assert checked.returncode == 0, checked.stderr
    assert "amplify cpu 2 1 0 agrees reference recording" in rows(checked)


@pytest.mark.parametrize(("argument", "code"), [("crash", "crash"), ("fail", "program-failed")])
def test_a_failed_run_keeps_the_older_recording(unwarp, tmp_path, argument, code):
    (tmp_path / "kept.rec").write_text("older")

    result = unwarp("record", PROGRAM, "-o", "kept.rec", "--", argument)

    assert result.returncode == 1
    assert f"error[{code}]" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.rec": "older"}


def test_a_recording_replaces_no_pipe(unwarp, tmp_path):
    os.mkfifo(tmp_path / "pipe")

    result = unwarp("record", PROGRAM, "-o", "pipe")

    assert result.returncode == 2
    assert "'pipe' is not a regular file" in result.stderr


def test_changed_kernels_without_a_main(unwarp, tmp_path):
    """One has another result, and nothing instantiates the other."""
    (tmp_path / "kernels.cu").write_text(kernels_of_program().replace("+ offset", "- offset"))

    result = unwarp("check", "kernels.cu", "--against", VERSION_1)

    assert result.returncode == 1
    assert "launch 2 of 'amplify' differs from the reference recording" in result.stderr
    assert "error[recording-outdated]" in result.stderr
    assert "the source has no kernel tally<float>(float*, float*)" in result.stderr
    assert "error[no-main]" in unwarp("record", "kernels.cu", "-o", "none.rec").stderr


def test_the_command_refuses_a_damaged_file(unwarp, tmp_path):
    (tmp_path / "cut.rec").write_bytes(VERSION_1.read_bytes()[:-30])

    result = unwarp("check", PROGRAM, "--against", "cut.rec")

    assert result.returncode == 2
    assert "error[bad-recording]: 'cut.rec' is truncated or damaged" in result.stderr


def test_foreign_and_newer_files_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("notes.txt", "")
    newer = edited(tmp_path / "newer.rec", lambda index: index.update(version=2, launches=None))

    assert "is not a recording" in refusal(PROGRAM)
    assert "is not a recording" in refusal(tmp_path / "other.zip")
    assert "format version 2, which is newer than 1" in refusal(newer)
    assert "No such file" in refusal(tmp_path / "absent.rec")
    assert "is not a regular file" in refusal(tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        lambda launch: launch.pop("kernel"),
        lambda launch: launch.update(grid=[2**32 + 2, 1, 1]),
        lambda launch: launch.update(arguments=["not hex"]),
        lambda launch: launch["regions"][0].update(size=1000),
        lambda launch: launch["regions"][0].update(after=["absent"]),
        lambda launch: launch["regions"].append(launch["regions"][0]),
    ],
)
def test_an_index_that_makes_no_sense_is_refused(tmp_path, edit):
    assert "damaged" in refusal(edited(tmp_path / "odd.rec", lambda i: edit(i["launches"][0])))


def test_damage_never_changes_what_is_read(tmp_path):
    """Some bits of a zip file mean nothing, such as those of its dates."""
    whole, path, expected = VERSION_1.read_bytes(), tmp_path / "damaged.rec", contents(VERSION_1)
    for length in range(0, len(whole), 41):
        path.write_bytes(whole[:length])
        refusal(path)
    for position in range(0, len(whole), 3):
        flipped = bytearray(whole)
        flipped[position] ^= 1 << position % 8
        path.write_bytes(flipped)
        try:
            Recording(path).close()
        except InvalidInputError:
            continue
        assert contents(path) == expected, position


def test_large_regions_share_their_unchanged_chunks(tmp_path):
    path, link = tmp_path / "large.rec", tmp_path / "link.rec"
    link.symlink_to(path)
    first, tail = bytearray(range(256)) * (CHUNK_BYTES // 256), bytearray(b"tail")
    with new_recording(link) as writer:
        before, after = writer.store([first, tail]), writer.store([first, tail.upper()])
        region = SavedRegion(4096, CHUNK_BYTES + 4, 0, None, before, after)
        writer.launches.append(SavedLaunch("k()", 1, (1, 1, 1), (1, 1, 1), 0, (), (region,)))
        writer.finish("reference", "fibers")

    with closing(Recording(path)) as recording, zipfile.ZipFile(path) as archive:
        assert recording.read(after, CHUNK_BYTES - 2, 5) == b"\xfe\xffTAI"
        assert sum(name.startswith("chunks/") for name in archive.namelist()) == 3
