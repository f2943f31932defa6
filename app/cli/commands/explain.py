"""`hotvent explain`."""

from datetime import datetime
from pathlib import Path

import click

from hotvent.cli.options import channel_option, with_settings
from hotvent.config.channels import choose_channel
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.argument("term")
@click.option(
    "--at",
    type=datetime.fromisoformat,
    metavar="TIME",
    help="The tick to look at, such as 2020-08-22T00:00. [default: the term's hottest]",
)
@channel_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_settings("every", "encoding", every="1h")
def explain(
    files: tuple[Path, ...],
    term: str,
    at: datetime | None,
    channel: str | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """Show why a term was, or was not, hot."""
    import msgspec

    from hotvent.cli.explanation import explain_term, explanation_lines
    from hotvent.console import Problems, ProgressBar, plain
    from hotvent.streams.files.reading import read_stream

    if not term.strip():
        raise click.BadParameter("it is empty", param_hint="TERM")
    problems, channel = Problems(), choose_channel(channel, settings.channel_names)
    with ProgressBar() as progress:
        items = read_stream(files, settings, problems, progress)
        found = explain_term(items, term.strip(), at, settings, channel)
    lines = map(plain, explanation_lines(found, settings))
    click.echo(msgspec.json.encode(found) if as_json else "\n".join(lines))
    problems.exit_if_any()
