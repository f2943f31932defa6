"""The lists of the labelled streams keep their quality. The data is not in this repository."""

from itertools import takewhile
from pathlib import Path

import pytest

from benchmarks import labelled, quality

SHARED = Path(__file__).parents[3] / "shared"
FIGURES = ("topic_precision", "topic_biggest", "topic_f1", "topic_clean", "term_named")
DAYS = 6
# About 0.05 below what is measured on the first labelled days, at daily ticks.
FLOORS = {
    "news": (0.9, 0.85, 0.81, 0.82, 0.73),
    "feeds": (0.67, 0.58, 0.54, 0.49, 0.61),
    "taiwan": (0.78, 0.58, 0.57, 0.65, 0.73),
    "english": (0.9, 0.85, 0.71, 0.75, 0.82),
}

if (SHARED / "tools/score.py").exists():

    @pytest.mark.parametrize("name", FLOORS)
    def test_the_figures_stay_above_their_floors(name):
        stream = labelled.stream(SHARED, name)
        days = sorted(stream.days + stream.further_days, key=lambda day: day.end)[:DAYS]
        ticks = quality.ticks_of(stream, {"every": "1d"})
        (scores,) = quality.scores_of(takewhile(lambda t: t.at <= days[-1].end, ticks), days)
        floors = dict(zip(FIGURES, FLOORS[name], strict=True))
        assert {
            figure: scores[figure] for figure in floors if scores[figure] < floors[figure]
        } == {}
