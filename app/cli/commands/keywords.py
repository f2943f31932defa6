"""`hotvent keywords`."""

import sys
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, allow_dash=True))
@click.option(
    "--top",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    metavar="N",
    help="The most keywords for each text.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each text.")
@with_settings("encoding")
def keywords(files: tuple[Path, ...], top: int, as_json: bool, settings: Settings) -> None:
    """Find the keywords of each article, or of plain text.

    FILES hold articles, which need no dates, or plain text. With none, or `-`, standard input is
    read.
    """
    import msgspec

    from hotvent.analysis.keywords.extractor import KeywordExtractor
    from hotvent.analysis.text.shortening import shortened
    from hotvent.console import Problems, plain, terminal
    from hotvent.streams.files.reading import read_documents

    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe text in")
    problems, encoder, out = Problems(), msgspec.json.Encoder(), terminal().file
    documents = read_documents(files or [Path("-")], settings, problems)
    for document, found in KeywordExtractor(settings).extract(documents, top):
        if as_json:
            sys.stdout.buffer.write(encoder.encode_lines([{"id": document.id, "keywords": found}]))
        else:
            heading = plain(shortened(document.title or document.text.strip(), 60))
            terms = ", ".join(keyword.term for keyword in found) or "(no keywords)"
            print(f"{heading}\n  {plain(terms)}", file=out)
    sys.stdout.flush()
    problems.exit_if_any()
