"""The labelled streams, with the scorer's own days and the further ones in `labels/`."""

import importlib
import sys
from collections import defaultdict
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from benchmarks.measuring import read_rows

STREAMS = ("news", "feeds", "taiwan", "english", "weibo-topics", "hacker-news")
_IN_UTC = ("english", "hacker-news")


class LabelledStream(NamedTuple):
    path: Path
    settings: dict[str, str]
    articles: list[Any]
    days: list[Any]
    """The scorer's `Day` for each label in the shared data."""
    further_days: list[Any]


def tool(shared: Path, name: str) -> ModuleType:
    if (folder := str(shared / "tools")) not in sys.path:
        sys.path.append(folder)
    return importlib.import_module(name)


def stream(shared: Path, name: str) -> LabelledStream:
    file = "unsampled.jsonl.gz" if name == "hacker-news" else "articles.jsonl.gz"
    score, path = tool(shared, "score"), shared / "data" / name / file
    articles, by_date = read_rows(path), defaultdict(list)
    for article in articles:
        by_date[article["published_at"][:10]].append(article)
    labels = path.with_name("stories.jsonl"), Path(__file__).with_name("labels") / f"{name}.jsonl"
    days = (
        [score.Day(label, by_date[label["date"]]) for label in score.rows(file)]
        if file.exists()
        else []
        for file in labels
    )
    return LabelledStream(path, {"timezone": "UTC"} if name in _IN_UTC else {}, articles, *days)
