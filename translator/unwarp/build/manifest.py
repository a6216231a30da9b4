"""The record of what unwarp wrote into a tree, by which it knows its files from the user's."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from unwarp.build.fingerprints import digest

MANIFEST = PurePosixPath(".unwarp-manifest.json")
_VERSION = 1


def manifest_text(files: Mapping[PurePosixPath, bytes]) -> bytes:
    digests = {str(name): digest(data) for name, data in files.items()}
    text = json.dumps({"version": _VERSION, "sha256": digests}, indent=2, sort_keys=True)
    return text.encode() + b"\n"


def read_manifest(folder: Path) -> dict[PurePosixPath, str] | None:
    """Each file's digest. Empty without a manifest, and None if it cannot be understood."""
    if not (folder / MANIFEST).is_file():
        return {}
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = manifest["version"]
        digests = {PurePosixPath(name): str(value) for name, value in manifest["sha256"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    stays_inside = not any(name.is_absolute() or ".." in name.parts for name in digests)
    return digests if version == _VERSION and stays_inside else None
