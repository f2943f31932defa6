"""`hotvent tail`."""

import sys
from contextlib import suppress

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("url", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each tick as one line of JSON.")
@click.option("--channel", metavar="NAME", help="The channel to watch, not the whole stream.")
@with_settings()
def tail(url: str | None, as_json: bool, channel: str | None, settings: Settings) -> None:
    """Watch the hot list of a running `hotvent run` or `hotvent serve` in the terminal.

    URL is the dashboard's address, by default the one in the settings. A token is read from
    `web.token`.
    """
    import msgspec

    from hotvent.client import Client
    from hotvent.console import say, show_hot_list
    from hotvent.console.live import watch

    client = Client(url or settings.web.url, settings.web.token.reveal(), channel)
    with suppress(KeyboardInterrupt):
        if sys.stdout.isatty() and not as_json:
            watch(client)
            return
        for tick in client.ticks(on_break=say):
            if as_json:
                click.echo(msgspec.json.encode(tick))
            else:
                show_hot_list(tick)
