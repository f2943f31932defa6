"""`hotvent serve`."""

from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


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
    if folder:
        _browse(folder, settings)
    else:
        from hotvent.web.following import serve_topics

        serve_topics(settings)


def _browse(folder: Path, settings: Settings) -> None:
    from hotvent.batch.results import read_results, replayed_channels
    from hotvent.web.server import serving_until_stopped

    results = {name: read_results(folder, name) for name in replayed_channels(folder)}
    with serving_until_stopped(settings, channels=list(results)) as server:
        for ticks in results.values():
            for tick in ticks:
                server.add(tick)
            server.commit()
            server.run_pending()
        server.serve_forever()
