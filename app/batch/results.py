"""The result files of a replay: a set for each channel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hotvent.analysis.channels import with_channel
from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM, channel_folder, channels_in
from hotvent.config.errors import HotventError
from hotvent.history.replayed import read_ticks
from hotvent.streams.files.csv_output import csv_paths, spreadsheets
from hotvent.streams.files.writing import Outputs

Write = Callable[[Tick], None]


@contextmanager
def writing_results(
    out: Path, channels: Sequence[str], csv: bool, inputs: Sequence[Path]
) -> Iterator[Write]:
    """Give a function that writes a tick. Earlier results stay unless the whole run succeeds.

    The folder names the channel and the lines do not, so each folder is a replay in its own right.
    """
    writers: dict[str, list[Write]] = {}

    def write(tick: Tick) -> None:
        unnamed = with_channel(tick, WHOLE_STREAM)
        for writer in writers[tick.channel]:
            writer(unnamed)

    with ExitStack() as stack:
        for name in channels:
            outputs = Outputs(folder := channel_folder(out, name))
            _check_apart(inputs, [*outputs.paths.values(), *(csv_paths(folder) if csv else ())])
            writers[name] = [stack.enter_context(outputs).write]
            if csv:
                writers[name].append(stack.enter_context(spreadsheets(folder)))
        yield write


def replayed_channels(out: Path) -> list[str]:
    """Return the channels that have results. With none, reading the whole stream says why."""
    return channels_in(out, "hot-terms.jsonl") or [WHOLE_STREAM]


def read_results(out: Path, channel: str) -> Iterator[Tick]:
    return (with_channel(tick, channel) for tick in read_ticks(channel_folder(out, channel)))


def _check_apart(inputs: Sequence[Path], outputs: list[Path]) -> None:
    for path in inputs:
        if path.exists() and any(output.exists() and output.samefile(path) for output in outputs):
            raise HotventError(f"the results would replace the input {path}; choose another --out")
