"""The hot lists on labelled news, beside the published method and the peers.

--repairs  also what each part of the default method contributes, by switching it off
--minutes  also one-minute ticks, on the week that has the most labelled days
"""

import importlib
import math
import re
import sys
from contextlib import ExitStack
from datetime import timedelta
from statistics import mean
from unittest import mock

import numpy as np

import hotvent
from benchmarks.measuring import parser
from hotvent.analysis.topics import heat

FIGURES = [
    *(f"term_{name}" for name in ("precision", "stories", "biggest", "early", "whole")),
    *(f"topic_{name}" for name in ("precision", "biggest", "f1")),
]
_TERMS, _TOPICS = "hotvent.analysis.terms", "hotvent.analysis.topics"


def _ones(profile, *_):
    return np.ones(len(profile.sizes))


REPAIRS = {
    "no time factor": {
        f"{_TOPICS}.stories.BURST_POWER": 0,
        f"{_TOPICS}.heat.time_factor": _ones,
        f"{_TOPICS}.sides.SUBJECT_RISE": math.inf,
    },
    "no breadth of sources": {f"{_TOPICS}.heat.breadth_of": lambda profile: profile.sizes},
    "no name in the heat": {f"{_TOPICS}.heat._name_factor": _ones},
    "no freshness": {f"{_TOPICS}.heat.FRESH_HALF_LIFE": math.inf},
    "no whole names": {
        f"{_TERMS}.naming.whole_name": lambda passage, word, _: passage.find(word),
        f"{_TERMS}.naming._FRAGMENT": 1,
    },
    "no joining of sides": {
        f"{_TOPICS}.sides.SUBJECT_RISE": math.inf,
        f"{_TOPICS}.sides.DIALECT_SIZE": math.inf,
    },
    "hot-news filter on small days too": {f"{_TOPICS}.hot_news.UNFILTERED": 0},
}

# Events that the READMEs of the streams with counts list: files, day, and words that tell them.
_WEIBO_TOPICS = ["weibo-topics/articles.jsonl.gz", "weibo-topics/engagement.jsonl.gz"]
EVENTS = {
    ("weibo-news/articles.jsonl.gz",): {
        "2020-01-23": "停运|封城|离汉|暂停",
        "2020-02-07": "李文亮",
        "2020-03-07": "泉州",
        "2020-04-08": "离汉|解封|重启",
    },
    tuple(_WEIBO_TOPICS): {"2025-03-28": "缅甸", "2025-04-01": "小米|SU7", "2025-04-03": "关税"},
    ("hacker-news/articles.jsonl.gz",): {"2016-06-24": "Brexit|EU", "2016-07-11": "Pok.mon"},
    ("hacker-news/unsampled.jsonl.gz",): {"2016-09-07": "iPhone", "2016-09-22": "Yahoo"},
}


def row(name, scores):
    cells = [f"{mean(s[f] for s in scores):.3f}" if f in scores[0] else "" for f in FIGURES]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scores_of(ticks, days):
    terms, topics, ends = {}, {}, {day.end for day in days}
    for tick in ticks:
        terms[tick.at] = {"terms": [{"term": term.term} for term in tick.terms.terms]}
        if tick.at in ends:
            topics[tick.at] = {
                "topics": [{"article_ids": t.article_ids} for t in tick.topics.topics]
            }
    return [day.score_terms(terms) | day.score_topics(topics) for day in days]


def growth_rate(term, now, past):
    """Zheng and Li's score, as Zhu describes it: growth over the past, times relative frequency."""
    before = mean(counts[term] / size for counts, size in past) + 1 / now[1]
    growth = now[0][term] / now[1] / before
    return max(math.log(growth), 0) * now[0][term] / now[1]


def best_ranks(data):
    """Print each listed event's best place on its day, with and without the attention factor."""
    for files, events in EVENTS.items():
        settings = {"timezone": "UTC"} if "hacker" in files[0] else {}
        places = {day: [] for day in events}
        for power, vouched in ((heat.ATTENTION_POWER, heat.VOUCHED), (0, 0)):
            with mock.patch.multiple(heat, ATTENTION_POWER=power, VOUCHED=vouched):
                ticks = list(hotvent.replay([data / file for file in files], settings))
            for day, words in events.items():
                places[day].append(min(_places(ticks, day, words), default="-"))
        for day, (with_attention, without) in places.items():
            print(f"| {files[0]} | {day} | {events[day]} | {with_attention} | {without} |")


def _places(ticks, day, words):
    for tick in ticks:
        if f"{tick.at - timedelta(seconds=1):%F}" == day:
            topics = {topic.id: topic for topic in tick.topics.topics}
            for place, term in enumerate(tick.terms.terms, 1):
                topic = topics[term.topic_id]
                if re.search(words, " ".join([topic.label, *topic.terms])):
                    yield place


def main():
    options = parser(__doc__)
    options.add_argument("--repairs", action="store_true")
    options.add_argument("--minutes", action="store_true")
    arguments = options.parse_args()
    sys.path.append(str(arguments.shared / "tools"))
    peers = importlib.import_module("peers")
    news = arguments.shared / "data/news/articles.jsonl.gz"
    days = peers.labelled_days(str(news), str(news.with_name("stories.jsonl")))

    print(f"| | {' | '.join(FIGURES)} |")
    row("Hotvent", scores_of(hotvent.replay(news), days))
    row("method=paper", scores_of(hotvent.replay(news, {"method": "paper"}), days))
    stream = peers.Stream(str(news))
    for formula in (growth_rate, peers.jlh, peers.mastodon, peers.signitrend):
        for headlines in (False, True):
            name = formula.__name__ + (" on headlines" if headlines else "")
            row(name, [peers.run_terms(stream, day, formula, headlines) for day in days])
    row("TF-IDF + HAC", [peers.run_topics(stream, day, peers.hac) for day in days])
    for name, patches in REPAIRS.items() if arguments.repairs else ():
        with ExitStack() as stack:
            for target, value in patches.items():
                stack.enter_context(mock.patch(target, value))
            row(name, scores_of(hotvent.replay(news), days))
    if arguments.minutes:
        weeks = [[d for d in days if timedelta(0) <= d.end - s.start <= timedelta(8)] for s in days]
        week = max(weeks, key=len)
        start, end = week[0].start - timedelta(days=12), week[-1].end + timedelta(hours=2)
        articles = [
            a for a, at in zip(stream.articles, stream.times, strict=True) if start <= at < end
        ]
        for every in ("1h", "1m"):
            ticks = hotvent.replay(articles, {"every": every})
            row(f"{len(week)} days, every {every}", scores_of(ticks, week))
    print("\n| stream | day | event | best place | without attention |")
    best_ranks(arguments.shared / "data")


if __name__ == "__main__":
    main()
