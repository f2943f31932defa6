"""`hotvent demo`."""

import click

from hotvent.config.settings import Settings
from hotvent.options import with_settings


@click.command()
@with_settings("host", "port", every="1h")
def demo(settings: Settings) -> None:
    """Play the bundled sample, a fortnight of fictional news, into the dashboard.

    Without a terminal it plays the sample, prints the hot list and exits.
    """
    from collections import deque

    from hotvent import sample
    from hotvent.console import Problems, show_hot_list
    from hotvent.pipeline import play, with_watermarks
    from hotvent.streams.files.reading import read_sorted

    items = with_watermarks(read_sorted([sample.PATH], settings, Problems()), settings)
    show_hot_list(deque(play(items, settings), maxlen=1).pop())
