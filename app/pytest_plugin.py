"""The `hotvent_player` fixture. pytest loads this in every run, so it imports nothing heavy."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from hotvent.testing import Player


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "hotvent(settings): the settings of hotvent_player")


@pytest.fixture
def hotvent_player(request: pytest.FixtureRequest) -> "Player":
    """A new `hotvent.testing.Player`, set up by `@pytest.mark.hotvent({"every": "10m"})`."""
    from hotvent.testing import Player

    marker = request.node.get_closest_marker("hotvent")
    return Player(*marker.args, **marker.kwargs) if marker else Player()
