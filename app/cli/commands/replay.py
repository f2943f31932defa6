"""`hotvent replay`."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from hotvent.analysis.snapshots import Tick
from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write hot-terms.jsonl, hot-topics.jsonl, alerts.jsonl and assignments.jsonl in DIR.",
)
@click.option("--csv", is_flag=True, help="Also write the hot lists there as CSV, for Excel.")
@with_settings("every", "encoding", every="1h")
def replay(files: tuple[Path, ...], out: Path | None, csv: bool, settings: Settings) -> None:
    """Find the hot terms and topics in files, with no server.

    FILES hold articles, engagement rows or both, in any order: JSON Lines, a JSON array, CSV, TSV,
    xlsx or a recording, gzipped or not. `-` is standard input. The last hot list is shown.
    """
    gc.set_threshold(20_000)  # what a replay loads and makes is hardly ever part of a cycle
    from hotvent.batch.cores import spare_cores
    from hotvent.batch.pipeline import play
    from hotvent.console import Problems, Progress, counted, say, show_hot_list
    from hotvent.streams.files.reading import read_stream
    from hotvent.streams.files.recorded import with_recorded_every

    if csv and not out:
        raise click.UsageError("--csv needs a folder to write to: add --out DIR")
    if not _names_every(click.get_current_context()):
        settings = with_recorded_every(files, settings)
    problems, tick, ticks = Problems(), None, 0
    with (
        spare_cores(settings) as segmenting,
        _writer(out, csv, files) as write,
        Progress() as progress,
    ):
        items = read_stream(files, settings, problems, progress)
        for tick in play(items, settings, segmenting=segmenting):
            write(tick)
            ticks += 1
        if not tick:
            problems.sum_up()
            raise HotventError("no article to replay; `hotvent check FILE` shows what is read")
    show_hot_list(tick)
    if out:
        say(f"{counted(ticks, 'tick')} written to {out}")
    problems.exit_if_any()


def _names_every(context: click.Context) -> bool:
    assigned = (assignment.partition("=")[0] for assignment in context.params["assignments"])
    return bool(context.params["every"]) or "every" in assigned


@contextmanager
def _writer(
    out: Path | None, csv: bool, inputs: Iterable[Path]
) -> Iterator[Callable[[Tick], None]]:
    """Give a function that writes a tick. Earlier results stay unless the whole run succeeds."""
    from hotvent.streams.files.csv_output import csv_paths, spreadsheets
    from hotvent.streams.files.writing import Outputs

    writers: list[Callable[[Tick], None]] = []

    def write(tick: Tick) -> None:
        for writer in writers:
            writer(tick)

    with ExitStack() as stack:
        if out:
            outputs = Outputs(out)
            _spare(inputs, [*outputs.paths.values(), *(csv_paths(out) if csv else ())])
            writers.append(stack.enter_context(outputs).write)
        if out and csv:
            writers.append(stack.enter_context(spreadsheets(out)))
        yield write


def _spare(inputs: Iterable[Path], outputs: list[Path]) -> None:
    for path in inputs:
        if path.exists() and any(output.exists() and output.samefile(path) for output in outputs):
            raise HotventError(f"the results would replace the input {path}; choose another --out")
