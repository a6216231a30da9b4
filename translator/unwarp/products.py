"""Turns sources into something that runs, through the cache."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from unwarp.build.cache import Cache, cache_folder
from unwarp.build.flags import BuildSettings
from unwarp.build.programs import Program, Recipe, obtain_program
from unwarp.port import Options, Port
from unwarp.source.diagnostics import Diagnostic, InvalidInputError


def build(
    options: Options, settings: BuildSettings, recipe: Recipe, progress: Callable[[str], None]
) -> Program:
    def port() -> Port:
        if not options.may_fork:
            from unwarp.spawning import translate_in_new_process

            return translate_in_new_process(options)
        from unwarp.pipeline import translate  # Loads libclang.

        return translate(options, progress)

    with usable_cache() as cache:
        return obtain_program(cache, options, settings, recipe, port, progress)


@contextmanager
def usable_cache() -> Iterator[Cache]:
    """Turns trouble with the cache's folder into a diagnostic."""
    cache = Cache(cache_folder())
    try:
        yield cache
    except OSError as error:
        if not _is_about(error, cache.folder):
            raise
        message = f"cannot use the cache in '{cache.folder}': {error.strerror}"
        remedy = "set UNWARP_CACHE_DIR to a writable folder with free space, where programs may run"
        raise InvalidInputError(Diagnostic("cache-unusable", message, remedy)) from None


def _is_about(error: OSError, folder: Path) -> bool:
    if error.filename is None:
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOLCK)
    path = Path(os.fsdecode(error.filename))
    return path.is_relative_to(folder) or folder.is_relative_to(path)
