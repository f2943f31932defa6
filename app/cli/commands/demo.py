"""`hotvent demo`."""

import sys
import time
from collections.abc import Iterator
from itertools import groupby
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

    It has three channels, unless the settings have their own. Without a terminal it plays the
    sample, prints the hot lists and exits.
    """
    from msgspec.structs import replace

    from hotvent import sample
    from hotvent.batch.pipeline import new_detectors, play_channels
    from hotvent.console import Problems, show_hot_list
    from hotvent.streams.files.reading import read_stream

    settings = replace(settings, channels=settings.channels or sample.CHANNELS)
    items = list(read_stream([sample.PATH], settings, Problems()))
    detectors = new_detectors(settings, settings.channel_names)
    ticks = play_channels(items, settings, detectors)
    if not sys.stdout.isatty():
        show_hot_list(*{tick.channel: tick for tick in ticks}.values())
        return

    from hotvent.web.server import serving_until_stopped

    with serving_until_stopped(settings) as server:
        server.origin.fiction = True
        server.explain_with(lambda channel, term: detectors[channel].evidence(term))
        show_hot_list(*_play_into(server, ticks, slow_from=items[-1].time - _WATCHED))
        click.echo(f"The sample has been played. It stays at {server.url} until Ctrl-C.")
        server.rest()


def _play_into(server: "Server", ticks: Iterator["Tick"], slow_from: int) -> list["Tick"]:
    """Return each channel's last tick."""
    last = {}
    for at, together in groupby(ticks, lambda tick: tick.at):
        for tick in together:
            server.add(tick)
            last[tick.channel] = tick
        if at.timestamp() > slow_from:
            server.commit()
            until = time.monotonic() + _SECONDS_PER_TICK
            while (left := until - time.monotonic()) > 0:
                server.attend(wait=left)
    return list(last.values())
