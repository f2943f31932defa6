"""`hotvent serve`."""

from pathlib import Path

import click

from hotvent.config.settings import Settings
from hotvent.options import with_settings


@click.command()
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Browse what `hotvent replay` wrote there, with no Kafka.",
)
@with_settings("host", "port")
def serve(folder: Path | None, settings: Settings) -> None:
    """Serve the feed API and the dashboard from the output topics, or from a replay."""
    from hotvent.web.sources import serve_folder, serve_topics

    if folder:
        serve_folder(folder, settings)
    else:
        serve_topics(settings)
