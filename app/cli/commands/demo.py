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
    from hotvent.console import Problems
    from hotvent.streams.files.reading import read_stream

    settings = replace(settings, channels=settings.channels or sample.CHANNELS)
    items = list(read_stream([sample.PATH], settings, Problems()))
    detectors = new_detectors(settings, settings.channel_names)
    ticks = play_channels(items, settings, detectors)
    if not sys.stdout.isatty():
        _show({tick.channel: tick for tick in ticks}, settings)
        return

    from hotvent.web.server import serving_until_stopped

    with serving_until_stopped(settings) as server:
        server.runtime.fiction = True
        server.set_term_lookup(lambda channel, term: detectors[channel].evidence(term))
        _show(_play_into(server, ticks, slow_from=items[-1].time - _WATCHED), settings)
        click.echo(f"The sample has been played. It stays at {server.url} until Ctrl-C.")
        server.serve_forever()


def _play_into(server: "Server", ticks: Iterator["Tick"], slow_from: int) -> dict[str, "Tick"]:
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
                server.run_pending(wait=left)
    return last


def _show(last: dict[str, "Tick"], settings: Settings) -> None:
    from hotvent.console import show_hot_list

    show_hot_list(*(last[name] for name in settings.channel_names if name in last))
