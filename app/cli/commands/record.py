"""`hotvent record`."""

import signal
import threading
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The folder to write to.",
)
@click.option("--inputs", is_flag=True, help="Record the input topics, in DIR/inputs.jsonl.")
@click.option("--exit", "at_end", is_flag=True, help="Stop at the topics' present end.")
@with_settings()
def record(out: Path, inputs: bool, at_end: bool, settings: Settings) -> None:
    """Write the output topics to files, as `replay` writes them, and follow them until stopped.

    Each channel goes to DIR/channels/NAME. A recording of the inputs has the envelope of `kcat -J`
    and the offsets that each tick saw, so `replay` makes the same snapshots from it.
    """
    from hotvent.console import counted, say
    from hotvent.streams.kafka.recorder import INPUTS_FILE, record_inputs, record_outputs
    from hotvent.streams.open_files import allow_many_open_files

    allow_many_open_files()
    stop = threading.Event()
    if at_end:
        stop.set()
    else:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
    if not inputs:
        say(f"{counted(record_outputs(settings, out, stop), 'tick')} written to {out}")
        return
    if not record_inputs(settings, out, stop):
        say("the oldest input is gone, so a replay starts with less history than the run had")
    say(f"recording written to {out / INPUTS_FILE}")
