"""`hotvent send`."""

from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--wait", is_flag=True, help="Return once the last tick has been published.")
@click.option("--late", is_flag=True, help="Send records behind the clock, as late arrivals.")
@with_settings("every", "encoding")
def send(files: tuple[Path, ...], wait: bool, late: bool, settings: Settings) -> None:
    """Send files of history into the input topics, for the workers.

    FILES are read as by `replay`, and give the same snapshots. If it is interrupted, run it
    again: it carries on where it was.
    """
    from hotvent.cli.backfill import await_publication, send_files
    from hotvent.console import Problems

    problems = Problems()
    end = send_files(files, settings, problems, late)
    if wait:
        await_publication(end, settings)
    problems.exit_if_any()
