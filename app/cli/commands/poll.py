"""`hotvent poll`."""

import sys
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.argument("feeds", nargs=-1, required=True)
@click.option("--once", is_flag=True, help="Read each feed once and exit, as from cron.")
@with_settings()
def poll(feeds: tuple[str, ...], once: bool, settings: Settings) -> None:
    """Follow feeds, and send their new articles to Kafka.

    FEEDS are RSS, Atom or JSON Feed addresses, or OPML files that list them. What has been sent is
    remembered in state_dir, so a restart repeats nothing.
    """
    import asyncio

    from hotvent.agents.logs import log_as_json
    from hotvent.console.problems import SOME_RECORDS_REJECTED
    from hotvent.streams.feeds.addresses import feed_addresses
    from hotvent.streams.feeds.forwarding import forward
    from hotvent.streams.feeds.poller import Poller
    from hotvent.streams.kafka.publishing import publishing

    log_as_json()
    store = Path(settings.state_dir, "poll", f"{settings.kafka.topic_prefix}.sqlite")
    poller = Poller(feed_addresses(feeds), settings, store)
    with publishing(settings) as publisher:
        asyncio.run(forward(poller, publisher, once))
    if all(status.error for status in poller.status.values()):
        raise HotventError("no feed could be read; `hotvent check ADDRESS` tries one")
    if any(status.problem for status in poller.status.values()):
        sys.exit(SOME_RECORDS_REJECTED)
