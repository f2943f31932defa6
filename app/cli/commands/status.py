"""`hotvent status`."""

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@with_settings()
def status(settings: Settings) -> None:
    """Tell whether data flows through Kafka, and why the hot list is empty if it is."""
    from hotvent.console import plain
    from hotvent.streams.kafka.status import describe

    for subject, sentence in describe(settings):
        click.echo(f"{subject + ':':14}{plain(sentence)}")
