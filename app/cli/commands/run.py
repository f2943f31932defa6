"""`hotvent run`."""

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@with_settings("every", "encoding", "host", "port")
def run(sources: tuple[str, ...], settings: Settings) -> None:
    """Watch feeds and files live, with the dashboard and webhooks, and no other server.

    A SOURCE is the address of a feed, an OPML file of such addresses, or a file of articles, which
    is read again when it changes. The state is kept in `state_dir`, and survives any restart.
    Corrections are taken up as soon as the settings file changes.
    """
    from hotvent.embedded.loop import run_embedded

    run_embedded(sources, settings, click.get_current_context().obj)
