"""How hot a story is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import grouped, sum_by
from hotvent.analysis.events.attention import attention_in
from hotvent.analysis.events.breadth import breadth_of
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.features import Features, assess
from hotvent.analysis.models import logits
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.windows.memory import Update

_UNUSUAL_ATTENTION = 10
"""A lone article is scored only from this many times the typical participants."""


class Score(NamedTuple):
    """A story as it stood `at` its last change."""

    heat: float
    attention: float = 1
    freshness: float = 0
    """The mean over its articles of `2 ^ (−age / half-life)`."""
    at: int = 0


def scores_of(
    update: Update, stories: Stories, parameters: Parameters
) -> Iterator[tuple[int, Score]]:
    """Score the stories that changed: `heat = breadth × probability^power × attention`.

    The probability is that of being a hot story. High attention sets a floor under it.
    """
    relative = attention_in(update.day, update.participants).take(stories.places)
    relative = np.minimum(relative, parameters.most_attention)
    story = grouped(stories.labels.take(stories.places))[1]
    wanted = (np.bincount(story).take(story) > 1) | (relative >= _UNUSUAL_ATTENTION)
    if not len(places := stories.places[wanted]):
        return
    labels, story = grouped(stories.labels.take(places))
    articles, sizes = update.day.take(places), np.bincount(story)
    features, evidence = assess(articles, story, update.frequencies, update.day)
    probability = 1 / (1 + np.exp(-logits("story", features, Features._fields)))
    merit = probability**parameters.probability_power * np.minimum(evidence, 1) * (sizes > 1)

    relative = sum_by(story, relative[wanted]) / sizes
    floor = parameters.attention_floor * np.minimum((relative - 1) / parameters.floor_attention, 1)
    attention = ((1 + relative) / 2) ** parameters.attention_power
    breadth = breadth_of(articles, story, update.frequencies, update.day)
    heat = breadth * np.maximum(merit, floor) * attention
    ages = update.now - articles.columns["time"]
    freshness = sum_by(story, np.exp2(-ages / parameters.half_life)) / sizes
    figures = (heat.round(6), attention.round(6), freshness.round(6))
    for label, *own in zip(labels.tolist(), *(each.tolist() for each in figures), strict=True):
        yield label, Score._make([*own, update.now])


def urgency_of(score: Score, now: int, parameters: Parameters) -> float:
    """Return the heat with a bonus for the last hours: `heat × (1 + weight × freshness)`."""
    freshness: float = score.freshness * 2 ** ((score.at - now) / parameters.half_life)
    return score.heat * (1 + parameters.freshness_weight * freshness)
