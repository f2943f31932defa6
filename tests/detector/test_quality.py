"""The lists of the labelled streams keep their quality. The data is not in this repository."""

from pathlib import Path

import pytest

from benchmarks import labelled, quality

SHARED = Path(__file__).parents[3] / "shared"
FIGURES = ("topic_precision", "topic_biggest", "topic_f1", "topic_clean", "term_named")
# About 0.05 below what is measured, over all labelled days.
FLOORS = {
    "news": (0.9, 0.9, 0.82, 0.8, 0.76),
    "feeds": (0.68, 0.55, 0.5, 0.48, 0.6),
    "taiwan": (0.74, 0.64, 0.6, 0.66, 0.7),
    "english": (0.85, 0.8, 0.7, 0.72, 0.72),
}

if (SHARED / "tools/score.py").exists():

    @pytest.mark.parametrize("name", FLOORS)
    def test_the_figures_stay_above_their_floors(name):
        stream = labelled.stream(SHARED, name)
        ticks = quality.ticks_of(stream, {"every": "1d"})
        (scores,) = quality.scores_of(ticks, stream.days + stream.further_days)
        floors = dict(zip(FIGURES, FLOORS[name], strict=True))
        assert {
            figure: scores[figure] for figure in floors if scores[figure] < floors[figure]
        } == {}
