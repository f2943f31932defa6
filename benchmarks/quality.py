"""The hot lists on the labelled streams, with default settings.

--peers    also the published method and the peers
--parts    also what each part of the default method contributes, by switching it off
--minutes  also one-minute ticks
"""

import math
from collections import Counter
from statistics import mean

from msgspec import to_builtins

from benchmarks import labelled
from benchmarks.measuring import parser
from hotvent.analysis.detector import Detector
from hotvent.analysis.parameters import Parameters
from hotvent.api.replaying import open_input
from hotvent.batch.pipeline import play

FIGURES = [
    *(f"topic_{name}" for name in ("precision", "biggest", "f1", "clean")),
    *(f"term_{name}" for name in ("named", "early", "whole")),
    *("label_tells", "summary_leads", "summary_true", "returns"),
]
PARTS = {
    "stories of several events": {"story_link": math.inf},
    "joining variants": {"variant_cosine": 1},
    "splitting clusters again": {"reopened": 0.01},
    "the story model": {"probability_power": 0},
    "freshness": {"freshness_weight": 0},
    "the margin for listed topics": {"staying_share": 1},
}


def ticks_of(stream, settings=None, **parameters):
    settings, items = open_input(
        stream.path, {"every": "1h", **stream.settings, **(settings or {})}
    )
    return play(items, settings, Detector(settings, parameters=Parameters(**parameters)))


def scores_of(ticks, *day_sets):
    """Return the scorer's mean figures for each set of days, and the share of topics that left the
    list and came back."""
    ends = {day.end for days in day_sets for day in days}
    terms, topics, entries, listed = {}, {}, Counter(), set()
    for tick in ticks:
        terms[tick.at] = {"terms": [{"term": term.term} for term in tick.terms.terms]}
        if tick.at in ends:
            topics[tick.at] = to_builtins(tick.topics)
        before, listed = listed, {topic.id for topic in tick.topics.topics}
        entries.update(listed - before)
    returns = {"returns": mean(count > 1 for count in entries.values())}
    return [
        averaged([day.score_terms(terms) | day.score_topics(topics) | returns for day in days])
        for days in day_sets
    ]


def averaged(scores):
    return {name: mean(each[name] for each in scores) for name in scores[0]} if scores else {}


def row(name, scores):
    cells = [f"{scores[figure]:.2f}" if figure in scores else "" for figure in FIGURES]
    if scores:
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def peer_rows(name, stream, peers):
    row(f"{name}: method=paper", *scores_of(ticks_of(stream, {"method": "paper"}), stream.days))
    theirs = peers.Stream(str(stream.path))
    for formula in (peers.jlh, peers.mastodon, peers.signitrend):
        scores = [peers.run_terms(theirs, day, formula, True) for day in stream.days]
        row(f"{name}: {formula.__name__} on headlines", averaged(scores))
    scores = [peers.run_topics(theirs, day, peers.hac) for day in stream.days]
    row(f"{name}: TF-IDF + HAC", averaged(scores))


def main():
    options = parser(__doc__)
    for flag in ("--peers", "--parts", "--minutes"):
        options.add_argument(flag, action="store_true")
    options.add_argument("--streams", nargs="+", default=labelled.STREAMS)
    arguments = options.parse_args()
    print(f"| | {' | '.join(FIGURES)} |")
    for name in arguments.streams:
        stream = labelled.stream(arguments.shared, name)
        first, further = scores_of(ticks_of(stream), stream.days, stream.further_days)
        row(name, first)
        row(f"{name}, further days", further)
        if arguments.minutes and stream.days:
            row(f"{name}, every 1m", *scores_of(ticks_of(stream, {"every": "1m"}), stream.days))
        if arguments.peers and stream.days:
            peer_rows(name, stream, labelled.tool(arguments.shared, "peers"))
        for part, parameters in PARTS.items() if arguments.parts else ():
            days = stream.days + stream.further_days
            row(
                f"{name}, all days, without {part}",
                *scores_of(ticks_of(stream, **parameters), days),
            )


if __name__ == "__main__":
    main()
