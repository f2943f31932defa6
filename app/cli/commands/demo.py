"""`hotvent demo`."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR

if TYPE_CHECKING:
    from hotvent.analysis.snapshots import Tick
    from hotvent.web.server import Server

# The sample's last hours are played slowly enough to watch the list move.
_WATCHED, _SECONDS_PER_TICK = 18 * HOUR, 1.5


@click.command()
@with_settings("host", "port", every="1h")
def demo(settings: Settings) -> None:
    """Play the bundled sample, a fortnight of fictional news, into the dashboard.

    Without a terminal it plays the sample, prints the hot list and exits.
    """
    from hotvent import sample
    from hotvent.analysis.detector import Detector
    from hotvent.batch.pipeline import play
    from hotvent.console import Problems, show_hot_list
    from hotvent.streams.files.reading import read_stream

    items, detector = list(read_stream([sample.PATH], settings, Problems())), Detector(settings)
    ticks = play(items, settings, detector)
    if not sys.stdout.isatty():
        show_hot_list(deque(ticks, maxlen=1).pop())
        return

    from hotvent.web.server import serving_until_stopped

    with serving_until_stopped(settings) as server:
        server.origin.fiction = True
        server.explain_with(detector.evidence)
        show_hot_list(_play_into(server, ticks, slow_from=items[-1].time - _WATCHED))
        click.echo(f"The sample has been played. It stays at {server.url} until Ctrl-C.")
        server.rest()


def _play_into(server: "Server", ticks: Iterator["Tick"], slow_from: int) -> "Tick":
    for tick in ticks:
        server.history.add(tick)
        if tick.at.timestamp() > slow_from:
            server.history.commit()
            until = time.monotonic() + _SECONDS_PER_TICK
            while (left := until - time.monotonic()) > 0:
                server.attend(wait=left)
    return tick
