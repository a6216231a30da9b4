"""The pytest plugin. Every pytest run imports it, so it leaves the rest until a test asks."""

from __future__ import annotations  # An older pytest lacks some of the types named here.

from collections.abc import Callable
from typing import TYPE_CHECKING

import pytest

import unwarp

__all__ = ["assert_equivalent"]

if TYPE_CHECKING:
    from unwarp import assert_equivalent
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(unwarp, name)


_DEFAULT_TARGETS = ["cpu"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("unwarp").addoption(
        "--unwarp-target",
        action="append",
        dest="unwarp_targets",
        metavar="TARGET",
        help="a target for the unwarp_target fixture; may be repeated (default: cpu)",
    )
    parser.addini("unwarp_targets", "the targets, where --unwarp-target gives none", type="args")


def pytest_configure(config: pytest.Config) -> None:
    if chosen := _chosen_targets(config):
        from unwarp.port import TARGETS

        if unknown := [target for target in chosen if target not in TARGETS]:
            known = ", ".join(TARGETS)
            raise pytest.UsageError(f"unwarp has no target '{unknown[0]}'; it has {known}")


def _chosen_targets(config: pytest.Config) -> list[str]:
    chosen = config.getoption("unwarp_targets") or config.getini("unwarp_targets")
    return list(dict.fromkeys(chosen))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "unwarp_target" in metafunc.fixturenames and not _has_own_targets(metafunc):
        targets = _chosen_targets(metafunc.config) or _DEFAULT_TARGETS
        metafunc.parametrize("unwarp_target", targets, indirect=True, scope="session")


def _has_own_targets(metafunc: pytest.Metafunc) -> bool:
    for mark in metafunc.definition.iter_markers("parametrize"):
        names = mark.args[0] if mark.args else mark.kwargs["argnames"]
        if "unwarp_target" in (
            names.replace(",", " ").split() if isinstance(names, str) else names
        ):
            return True
    return False


@pytest.fixture(name="unwarp_target", scope="session")
def _target_fixture(request: pytest.FixtureRequest) -> str:
    """Each of the chosen targets in turn, for `unwarp.load(..., target=unwarp_target)`."""
    return str(request.param)


@pytest.fixture(name="assert_equivalent", scope="session")
def _assert_equivalent_fixture() -> Callable[..., None]:
    """The function `unwarp.assert_equivalent`."""
    return unwarp.assert_equivalent
