"""How many alerts the defaults give on labelled news, and how many of its big stories they cover.

    python -m benchmarks.alerts [SHARED] [--every 1m] [--thin 10]

A topic tells a labelled story if, at some tick of the story's day, three or more of its articles
are the story's and they are at least half of those that it has from that day. A story is covered
if such a topic was alerted that day or, as it may have begun earlier, in the three days before.
"""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from benchmarks import measuring
from hotvent.analysis.records import Article
from hotvent.analysis.snapshots import Tick
from hotvent.batch.pipeline import play
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_sorted
from hotvent.streams.watermarks import with_watermarks

BIGGEST, EARLIER = 3, 3
Stories = dict[str, list[dict[str, Any]]]


def biggest_stories(path: Path) -> Stories:
    days = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {
        day["date"]: sorted(
            (story for story in day["stories"] if story["hot"]),
            key=lambda story: -len(story["article_ids"]),
        )[:BIGGEST]
        for day in days
    }


def measure(ticks: Iterable[Tick], stories: Stories, dates: dict[str, str]) -> dict[str, Any]:
    """Score the ticks' alerts. `dates` gives each article's day."""
    alerts, days, tellers = [], set(), defaultdict(set)
    for tick in ticks:
        alerts += tick.alerts
        days.add(day := day_ended_by(tick))
        for story in stories.get(day, ()):
            for topic in tick.topics.topics:
                own = [article for article in topic.article_ids if dates[article] == day]
                if len(set(own).intersection(story["article_ids"])) >= max(3, len(own) / 2):
                    tellers[day, story["name"]].add(topic.id)
    alerted = {
        (day, story["name"]): {
            day_ended_by(alert) for alert in alerts if alert.topic_id in tellers[day, story["name"]]
        }
        for day in stories
        for story in stories[day]
    }
    covered = {
        key: any(0 <= days_between(when, key[0]) <= EARLIER for when in whens)
        for key, whens in alerted.items()
    }
    daily = Counter(alert.at.date() for alert in alerts)
    return {
        "alerts": dict(Counter(alert.kind for alert in alerts)),
        "mean_a_day": round(len(alerts) / len(days), 1),
        "most_a_day": max(daily.values(), default=0),
        "median_articles": statistics.median(alert.article_count for alert in alerts),
        "covered": round(statistics.mean(covered.values()), 3),
        "covered_that_day": round(statistics.mean(k[0] in v for k, v in alerted.items()), 3),
        "missed": [" ".join(key) for key, found in covered.items() if not found],
    }


def days_between(first: str, second: str) -> int:
    return (date.fromisoformat(second) - date.fromisoformat(first)).days


def day_ended_by(record: Any) -> str:
    """Return the day of a tick or an alert. Midnight's tick belongs to the day that it ends."""
    return (record.at - timedelta(seconds=1)).date().isoformat()


def main() -> None:
    parser = measuring.parser(__doc__)
    parser.add_argument("--every", default="1h")
    parser.add_argument("--thin", type=int, default=1, metavar="N", help="keep every Nth article")
    arguments = parser.parse_args()
    news = arguments.shared / "data" / "news"
    settings = load_settings(overrides={"every": arguments.every}, environ={})
    records = read_sorted([news / "articles.jsonl.gz"], settings, print)
    articles = [record for record in records if isinstance(record, Article)][:: arguments.thin]
    dates = {a.id: a.published_at.astimezone(settings.zone).date().isoformat() for a in articles}
    ticks = play(with_watermarks(articles, settings), settings)
    figures = measure(ticks, biggest_stories(news / "stories.jsonl"), dates)
    print(json.dumps(figures, ensure_ascii=False, indent=2))


if __name__ == "__main__":
    main()
