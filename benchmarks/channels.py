"""The CPU time of fifty small channels, beside one stream of the same articles.

The articles are dealt out in turn, so each is in one channel, and the whole stream is off.
"""

import json
import tempfile
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

from benchmarks.measuring import HOTVENT, cost, parser, read_rows

CHANNELS = 50


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--stream", default="taiwan", help="a folder of data/")
    arguments.add_argument("--every", nargs="+", default=["1d", "1h"])
    arguments.add_argument("--counts", type=int, default=0, help="engagement rows for each article")
    options = arguments.parse_args()
    rows = read_rows(options.shared / "data" / options.stream / "articles.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder:
        articles, config = Path(folder, "articles.jsonl"), Path(folder, "hotvent.toml")
        dealt = (row | {"section": f"s{number % CHANNELS}"} for number, row in enumerate(rows))
        counts = (_count(row, number) for row in rows for number in range(1, options.counts + 1))
        articles.write_text("".join(json.dumps(row) + "\n" for row in chain(dealt, counts)))
        tables = (f'[[channels]]\nname = "c{n}"\nsections = ["s{n}"]\n' for n in range(CHANNELS))
        config.write_text("whole_stream = false\n" + "".join(tables))
        for every in options.every:
            replay = *HOTVENT, "replay", articles, "--every", every, "--out", Path(folder, "out")
            one, many = cost(*replay), cost(*replay, "--config", config)
            print(
                f"every {every}: one stream {one.cpu:.1f} s, {one.megabytes:.0f} MB; "
                f"{CHANNELS} channels {many.cpu:.1f} s, {many.megabytes:.0f} MB; "
                f"{many.cpu / one.cpu:.2f} ×"
            )


def _count(row: dict, hours: int) -> dict:
    at = datetime.fromisoformat(row["published_at"]) + timedelta(hours=hours)
    return {"id": row["id"], "observed_at": at.isoformat(), "participants": 10 * hours}


if __name__ == "__main__":
    main()
