"""`hotvent check`."""

import math
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.argument("sources", nargs=-1)
@click.option("--topic", "topics", multiple=True, metavar="NAME", help="A Kafka topic to read.")
@click.option(
    "--rows",
    type=click.IntRange(1, 10_000),
    default=5,
    metavar="N",
    show_default=True,
    help="Records to show from each source.",
)
@click.option("--all", "list_all", is_flag=True, help="List every problem, however many are alike.")
@with_settings("encoding")
def check(
    sources: tuple[str, ...], topics: tuple[str, ...], rows: int, list_all: bool, settings: Settings
) -> None:
    """Preview how files, feeds or topics would be read. Nothing is changed.

    SOURCES are files, `-` for standard input, feed addresses or OPML files. It shows which column
    gives which field, the first records, every record that would be left out, and how many
    articles each channel would take.
    """
    from hotvent.console import Problems
    from hotvent.console.previews import Previews
    from hotvent.streams.feeds.addresses import feed_addresses, is_feed

    if not (sources or topics):
        raise click.UsageError("name a file, a feed's address or a --topic")
    problems = Problems(math.inf) if list_all else Problems()
    previews = Previews(settings, rows, problems)
    if paths := [Path(source) for source in sources if not is_feed(source)]:
        previews.files(paths)
    if addresses := feed_addresses(filter(is_feed, sources)):
        previews.feeds(addresses)
    for topic in topics:
        previews.topic(topic)
    previews.channels.show()
    if problems.count and not previews.usable:
        problems.sum_up()
        raise HotventError("nothing could be read")
    problems.exit_if_any()
