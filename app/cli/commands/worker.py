"""`hotvent worker`."""

import sys

import click

from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.option("--wait", is_flag=True, help="Wait for services that are not up yet.")
@with_settings("every")
def worker(wait: bool, settings: Settings) -> None:
    """Run the agents that turn the input topics into the output topics.

    Start more workers to share the partitions and the channels. Logs are JSON lines on standard
    error.
    """
    if sys.platform == "win32":
        raise HotventError(
            "workers need Faust, which has no build for Windows; start them under WSL or in a "
            "container, or use `hotvent run`"
        )
    from hotvent.agents.logs import log_as_json
    from hotvent.agents.worker import Worker

    log_as_json()
    Worker(settings).run(wait)
