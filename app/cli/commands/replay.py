"""`hotvent replay`."""

from contextlib import nullcontext
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.channels import channel_folder, channels_in
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write hot-terms.jsonl, hot-topics.jsonl, alerts.jsonl and assignments.jsonl in DIR, "
    "and those of each channel in DIR/channels/NAME.",
)
@click.option("--csv", is_flag=True, help="Also write the hot lists there as CSV, for Excel.")
@with_settings("every", "encoding", every="1h")
def replay(files: tuple[Path, ...], out: Path | None, csv: bool, settings: Settings) -> None:
    """Find the hot terms and topics in files, with no server.

    FILES hold articles, engagement rows or both, in any order: JSON Lines, a JSON array, CSV, TSV,
    xlsx or a recording, gzipped or not. `-` is standard input. Each channel's last hot list is
    shown.
    """
    from hotvent.batch.cores import spare_cores
    from hotvent.batch.pipeline import new_detectors, play_channels
    from hotvent.batch.results import writing_results
    from hotvent.console import Problems, ProgressBar, counted, say, show_hot_list
    from hotvent.streams.files.reading import read_stream
    from hotvent.streams.files.recorded import with_recorded_every
    from hotvent.streams.open_files import allow_many_open_files

    if csv and not out:
        raise click.UsageError("--csv needs a folder to write to: add --out DIR")
    if not _names_every(click.get_current_context()):
        settings = with_recorded_every(files, settings)
    allow_many_open_files()
    problems, names, last, ticks = Problems(), settings.channel_names, {}, 0
    with (
        spare_cores(settings) as segmenting,
        writing_results(out, names, csv, files) if out else nullcontext() as write,
        ProgressBar() as progress,
    ):
        items = read_stream(files, settings, problems, progress)
        for tick in play_channels(items, settings, new_detectors(settings, names), segmenting):
            if write:
                write(tick)
            last[tick.channel], ticks = tick, ticks + 1
        if not last:
            problems.sum_up()
            cause = "to replay" if settings.whole_stream else "is in any channel"
            raise HotventError(f"no article {cause}; `hotvent check FILE` shows what is read")
    show_hot_list(*(last[name] for name in names if name in last))
    for name in names:
        if name not in last:
            say(f"no article is in the channel {name}; `hotvent check FILE` shows why")
    if out:
        say(f"{counted(ticks, 'tick')} written to {out}")
        for name in channels_in(out, "hot-terms.jsonl"):
            if name not in names:
                say(f"the lists in {channel_folder(out, name)} are from an earlier replay")
    problems.exit_if_any()


def _names_every(context: click.Context) -> bool:
    assigned = (assignment.partition("=")[0] for assignment in context.params["assignments"])
    return bool(context.params["every"]) or "every" in assigned
