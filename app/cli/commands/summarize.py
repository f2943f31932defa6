"""`hotvent summarize`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings

if TYPE_CHECKING:
    from hotvent.analysis.summaries.summary import Summary


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@click.option(
    "--query",
    metavar="TEXT",
    help="A hashtag, such as '#话题#' or '#tag', or a few words.",
)
@click.option(
    "--posts",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    metavar="N",
    help="The most sentences or posts in the summary.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_settings("encoding")
def summarize(
    files: tuple[Path, ...], query: str | None, posts: int, as_json: bool, settings: Settings
) -> None:
    """Tell an event's story in its own sentences or posts.

    FILES hold the articles or posts of one event, or of many if --query picks one out. They need
    no dates. `-` is standard input.
    """
    import msgspec

    from hotvent.analysis.summaries.summary import Summarizer
    from hotvent.console import Problems, plain, terminal
    from hotvent.streams.files.reading import read_documents

    problems = Problems()
    told = Summarizer(settings).summarize(read_documents(files, settings, problems), query, posts)
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(told) + b"\n")
    else:
        print(*map(plain, _lines(told, settings)), sep="\n", file=terminal().file)
    sys.stdout.flush()
    problems.exit_if_any()


def _lines(told: "Summary", settings: Settings) -> Iterator[str]:
    from hotvent.console import counted

    period = told.period
    span = f", {period.start:%Y-%m-%d %H:%M} to {period.end:%Y-%m-%d %H:%M %z}" if period else ""
    yield counted(len(told.post_ids), "text") + span
    if told.expansion:
        yield f"Also searched for: {', '.join(told.expansion[:12])}"
    yield from ["", "Summary"]
    for sentence in told.summary:
        time = sentence.published_at
        when = f"{time.astimezone(settings.zone):%Y-%m-%d %H:%M}" if time else ""
        yield f"  {sentence.text}"
        yield "      " + "  ".join(
            filter(None, [when, sentence.source, sentence.url or sentence.id])
        )
    yield from ["", "Aspects"] if told.aspects else []
    for aspect in told.aspects:
        yield f"  {aspect.article_count:5,}  {aspect.label}"
