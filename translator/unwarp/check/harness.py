"""Gets a program ready to be checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from unwarp.build.flags import BuildSettings
from unwarp.build.harness import executable_of, harness_recipe, program_recipe, unfused_library
from unwarp.build.programs import Program
from unwarp.build.trees import TreeBuild
from unwarp.ir.interface import Interface
from unwarp.port import Options
from unwarp.products import build, usable_cache
from unwarp.source.diagnostics import Diagnostic


@dataclass(frozen=True, slots=True)
class Harness:
    target: str
    executable: Path
    reference: Path | None  # None for a program that runs on a GPU, or is only watched.
    interface: Interface  # Of the source as it is now.
    user_files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...] = ()
    build_unfused: Callable[[], Path] | None = None  # None if no port is built.
    is_sanitized: bool = False
    tree: Path | None = None  # Where the port came from, if it was not made afresh.
    fresh_tree: Path | None = None  # What a port made afresh holds.


@contextmanager
def prepared(
    options: Options,
    settings: BuildSettings,
    progress: Callable[[str], None],
    *,
    sanitize: bool = False,
    tree: Path | None = None,
) -> Iterator[Harness]:
    options = replace(options, with_reference=True, line_directives=True, host_line_directives=True)
    recipe = harness_recipe(sanitize=sanitize, with_program=tree is None)
    with usable_cache() as cache, TemporaryDirectory(dir=cache.scratch()) as folder:
        scratch = Path(folder)
        existing = TreeBuild(cache, tree, scratch, progress) if tree else None
        program = build(options, settings, recipe, progress)
        harness = Harness(
            options.target,
            executable_of(program.folder, settings.name),
            program.product,
            program.interface(),
            _user_files(program),
            program.warnings,
            lambda: unfused_library(cache, program, settings, scratch),
            sanitize,
        )
        if existing is not None:
            harness = replace(
                harness,
                executable=existing.link_observed(settings.name),
                user_files=(*harness.user_files, *existing.own_files()),
                build_unfused=existing.link_unfused,
                tree=tree,
                fresh_tree=program.folder / "tree",
            )
        yield harness


def prepared_alone(
    options: Options, settings: BuildSettings, progress: Callable[[str], None]
) -> Harness:
    """Without a reference, so it can only be run and watched."""
    options = replace(options, line_directives=True, host_line_directives=True)
    program = build(options, settings, program_recipe(), progress)
    files = _user_files(program)
    return Harness(
        options.target, program.product, None, program.interface(), files, program.warnings
    )


def _user_files(program: Program) -> tuple[Path, ...]:
    return tuple(Path(path) for path, digest in program.record["inputs"].items() if digest)
