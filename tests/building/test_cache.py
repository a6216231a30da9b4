import os
import time
from pathlib import Path

from unwarp.build.cache import Cache, Entry


def add_entry(cache: Cache, digit: str, days_unused: int) -> Entry:
    entry = cache.entry("objects", digit * 32)
    entry.reset()
    (entry.folder / "data").write_bytes(bytes(100))
    os.utime(entry.folder, (time.time() - days_unused * 86400,) * 2)
    return entry


def test_trim_removes_the_longest_unused(tmp_path: Path) -> None:
    cache = Cache(tmp_path)
    entries = [add_entry(cache, digit, days) for digit, days in zip("abc", (2, 3, 1), strict=True)]
    cache.trim(limit=200)
    assert [entry.folder.exists() for entry in entries] == [True, False, True]


def test_trim_spares_what_is_in_use_or_not_ours(tmp_path: Path) -> None:
    cache = Cache(tmp_path)
    entries = [add_entry(cache, digit, days_unused=1) for digit in "abzc"]
    entries[0].mark_used()
    with entries[1].locked():
        cache.trim(limit=0)
    assert [entry.folder.exists() for entry in entries] == [True, True, True, False]
