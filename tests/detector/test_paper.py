"""`method=paper` against an example worked by hand."""

import numpy as np
import pytest

from hotvent import Article
from hotvent.analysis.terms import paper
from tests.detector.streams import last_tick, when


@pytest.fixture(scope="module")
def tick():
    """Three one-day windows of ten articles, in which "quake" has a frequency of 0, 1 and 4."""
    articles = [
        Article(
            id=f"{day}-{number}",
            title="quake, daily" if number < quakes else "weather, daily",
            published_at=when(day, number),
            participants=[1000, 3000][number % 2] if number < quakes else 10,
        )
        for day, quakes in enumerate([0, 1, 4])
        for number in range(10)
    ]
    return last_tick(
        *articles, method="paper", every="1d", windows__total="3d", windows__active="1d"
    )


def test_the_factors_are_equations_1_to_10(tick):
    # IDF = lg 10, lg 5, lg 2. SD = 0.28627 and SD' = 0.15051, so the ratio is 1.9019, and
    # Adjust_Time = ln 1.9019 / ln 1000 × 4 + 1. Adjust_Attention = ln 2000 / ln 20000 × 5.
    quake = tick.terms.terms[0]
    assert (quake.term, quake.counts) == ("quake", [0, 1, 4])
    assert (quake.time_factor, quake.attention_factor) == (1.372, 3.837)
    assert quake.score == pytest.approx(0.4 * 1.372 + 0.6 * 3.837, abs=0.001)


def test_a_fall_is_rewarded_too_and_a_word_in_every_article_is_no_candidate(tick):
    # "weather": 10, 9, 6, so IDF = -0.0414, 0, 0.1549; SD = 0.08449 and SD' = 0.02070.
    assert [(term.term, term.time_factor) for term in tick.terms.terms[1:]] == [("weather", 1.815)]


def test_k_means_groups_the_articles_of_each_hot_term(tick):
    topics = {topic.id: topic.article_ids for topic in tick.topics.topics}
    assert topics[tick.terms.terms[0].topic_id] == ["2-0", "2-1", "2-2", "2-3"]
    assert len(topics[tick.terms.terms[1].topic_id]) == 6


def test_a_steady_past_gives_the_ceiling_and_no_spread_at_all_gives_zero():
    idf = np.array([[2.0, 1.1], [2.0, 1.1], [2.0, 1.1], [1.0, 1.1]])
    assert paper.adjust_time(idf, beta=7).tolist() == [7, 0]
