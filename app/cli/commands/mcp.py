"""`hotvent mcp`."""

from importlib.util import find_spec

import click

from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.argument("url", required=False)
@with_settings()
def mcp(url: str | None, settings: Settings) -> None:
    """Let an assistant read a running `hotvent run` or `hotvent serve`, by MCP on standard I/O.

    URL is the dashboard's address, by default the one in the settings. A token is read from
    `web.token`. It needs the `mcp` extra.
    """
    if not find_spec("mcp"):
        raise HotventError("this needs the mcp extra; in Hotvent's clone: pip install '.[mcp]'")
    from hotvent.cli.assistant import mcp_server
    from hotvent.client import Client

    mcp_server(Client(url or settings.web.url, settings.web.token.reveal())).run()
