"""Each command's CPU time, start-up included, beside `jieba.analyse.extract_tags`."""

import sys
import tempfile
from functools import partial

from benchmarks.measuring import HOTVENT, beside_yardstick, cost, parser
from hotvent import sample

_CUT_ALONE = """
import gzip, json, sys, rjieba
for line in gzip.open(sys.argv[1]):
    article = json.loads(line)
    rjieba.cut(article["title"] + "\\n" + article["text"])
"""


def main() -> None:
    data = parser(__doc__).parse_args().shared / "data"
    news = data / "news/articles.jsonl.gz"
    with tempfile.TemporaryDirectory() as out:
        replay = [*HOTVENT, "replay", "--out", out]
        daily = partial(cost, *replay, news, "--every", "1d")
        jobs = {
            "segmentation alone (rjieba)": partial(cost, sys.executable, "-c", _CUT_ALONE, news),
            "replay --every 1d": daily,
            "the same on two cores": partial(daily, cores=2),
            "replay --every 1h": partial(cost, *replay, news),
            "replay --every 1m": partial(cost, *replay, news, "--every", "1m"),
            "keywords": partial(cost, *HOTVENT, "keywords", news, "--json"),
        }
        jieba, runs = beside_yardstick(news, jobs, turn=30)
        print(f"{'extract_tags':32}{jieba:6.2f} s")
        for name, run in runs.items():
            print(f"{name:32}{run.cpu:6.2f} s {jieba / run.cpu:5.1f} × {run.megabytes:5.0f} MB")
        one, two = runs["replay --every 1d"].wall, runs["the same on two cores"].wall
        print(f"{'replay, two cores against one':32}{two:6.2f} s {one / two:5.2f} × (wall clock)")
        for name, command in {
            "--help": [*HOTVENT, "--help"],
            "replay, the sample, 1d": [*replay, sample.PATH, "--every", "1d"],
            "replay, the sample, 1h": [*replay, sample.PATH],
            "keywords, the sample": [*HOTVENT, "keywords", sample.PATH],
            "summarize, the sample": [*HOTVENT, "summarize", sample.PATH],
            "replay, 14,635 English titles": [*replay, data / "hacker-news/unsampled.jsonl.gz"],
            "replay, 27,932 tweets, 1d": [
                *replay,
                data / "posts/crisis-tweets.jsonl.gz",
                "--every=1d",
            ],
        }.items():
            print(f"{name:32}{cost(*command, cores=2, repeat=2).wall:6.2f} s (wall clock)")


if __name__ == "__main__":
    main()
