"""`hotvent replay`."""

from pathlib import Path

import click

from hotvent.config.settings import Settings
from hotvent.options import with_settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR")
@with_settings("every", every="1h")
def replay(files: tuple[Path, ...], out: Path, settings: Settings) -> None:
    """Find the hot terms and topics in files, with no server."""
    import msgspec

    from hotvent.console import Problems, show_hot_list
    from hotvent.pipeline import play, with_watermarks
    from hotvent.streams.files.reading import read_sorted

    problems, tick, encoder = Problems(), None, msgspec.json.Encoder()
    out.mkdir(parents=True, exist_ok=True)
    with (
        (out / "hot-terms.jsonl").open("wb") as terms,
        (out / "hot-topics.jsonl").open("wb") as topics,
        (out / "alerts.jsonl").open("wb") as alerts,
    ):
        for tick in play(
            with_watermarks(read_sorted(files, settings, problems), settings), settings
        ):
            terms.write(encoder.encode_lines([tick.terms]))
            topics.write(encoder.encode_lines([tick.topics]))
            alerts.write(encoder.encode_lines(tick.alerts))
    if tick:
        show_hot_list(tick)
    problems.exit_if_any()
