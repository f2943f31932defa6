"""`hotvent report`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

import click

from hotvent.cli.options import channel_option, with_settings
from hotvent.config.channels import choose_channel
from hotvent.config.settings import Settings

if TYPE_CHECKING:
    from hotvent.reports.files import Format


@click.command()
@click.argument("url", required=False)
@click.option(
    "--from",
    "origin",
    metavar="DIR",
    help="Read what `hotvent replay` wrote there, in place of a server.",
)
@click.option(
    "--at",
    type=datetime.fromisoformat,
    metavar="TIME",
    help="The time to report on, such as 2026-06-16T08:00. [default: the last tick]",
)
@click.option("--topic", metavar="ID", help="Report on the topic with this id.")
@click.option("--query", metavar="WORDS", help="Report on the articles that hold all these words.")
@channel_option
@click.option(
    "--language",
    type=click.Choice(["zh", "en"]),
    help="The language of the words around the headlines. [default: that of the headlines]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    metavar="FILE",
    help="The file to write: .md, .html or .xlsx.",
)
@with_settings()
def report(
    url: str | None,
    origin: str | None,
    at: datetime | None,
    topic: str | None,
    query: str | None,
    channel: str | None,
    language: Literal["zh", "en"] | None,
    out: Path,
    settings: Settings,
) -> None:
    """Write the briefing, or with --topic or --query an event report.

    URL is the address of a running `hotvent run` or `hotvent serve`, by default the one in the
    settings. A token is read from `web.token`.
    """
    from hotvent.streams.files.writing import replacing

    form = cast("Format", out.suffix.lower().removeprefix("."))
    if form not in ("md", "html", "xlsx"):
        raise click.BadParameter("it must end in .md, .html or .xlsx", param_hint="--out")
    texts = {"--topic": topic, "--query": query, "--channel": channel, "--from": origin}
    for name, value in texts.items():
        if value is not None and not value.strip():
            raise click.BadParameter("it is empty", param_hint=name)
    if re.search("[\ud800-\udfff]", f"{topic}{query}{channel}"):
        raise click.UsageError("--topic, --query and --channel must be UTF-8; check the terminal")
    if topic and query:
        raise click.UsageError("give --topic or --query, not both")
    if url and origin:
        raise click.UsageError("give --from or a URL, not both")
    if origin and "://" not in origin:
        content = _from_folder(Path(origin), channel, settings, form, at, language, topic, query)
    else:
        from hotvent.client import Client

        client = Client(origin or url or settings.web.url, settings.web.token.reveal(), channel)
        content = client.report(form, at, language=language, topic=topic, query=query)
    with replacing(out) as file:
        file.write(content)
    click.echo(f"Wrote {click.format_filename(out)}")


def _from_folder(
    folder: Path,
    channel: str | None,
    settings: Settings,
    form: "Format",
    at: datetime | None,
    language: Literal["zh", "en"] | None,
    topic: str | None,
    query: str | None,
) -> bytes:
    """A time without a zone is in the zone of the replay, whatever the settings say."""
    from hotvent.batch.results import read_results, replayed_channels
    from hotvent.history.alerts import known_watchlists
    from hotvent.history.reader import LATEST
    from hotvent.history.temporary import fill_index, history_of
    from hotvent.reports.files import make_report

    ticks = read_results(folder, choose_channel(channel, replayed_channels(folder)))
    with history_of(ticks, settings.archive_size) as history:
        watchlists, time = known_watchlists(history, settings.alerts.watchlists), LATEST
        if query or (watchlists and not topic):
            fill_index(history)
        if at and history.span():
            zone = at.tzinfo or history.at(int(at.replace(tzinfo=UTC).timestamp())).tzinfo
            time = int(at.replace(tzinfo=zone).timestamp())
        return make_report(history, time, watchlists, form, language, topic, query).content
