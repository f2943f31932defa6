"""How hot a story is."""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import exp, log
from typing import NamedTuple

from hotvent.analysis.arrays import evenly
from hotvent.analysis.events.attention import attention_of
from hotvent.analysis.events.breadth import breadth_of
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.features import assess
from hotvent.analysis.models import logit
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import Part, named_by_content, pack, part_of, unpack
from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.store import Update

_SAMPLE, _FRESHNESS_SAMPLE = 200, 40
_EXPIRED_SHARE = 1 / 3
"""A story that changes only by expiry is assessed anew once this share of it has changed."""
_UNUSUAL_ATTENTION = 10
"""A lone article is scored only from this many times the typical participants."""


class Score(NamedTuple):
    """A story's score, as computed `at` the tick of its last change."""

    heat: float
    attention: float = 1
    freshness: float = 0
    """The mean over its articles of `2 ^ (−age / half-life)`."""
    at: int = 0


class _Estimate(NamedTuple):
    """The cached, costly factors of a story's heat, from when it had `size` articles."""

    size: int = 1
    breadth: float = 1
    merit: float = 0
    """`probability^power × min(evidence, 1)`."""
    changes: int = 0
    """The articles that have come or left since."""


class Scorer:
    """Keeps the score of each story whose heat is at least `least`.

        heat      = breadth × max(probability^power × min(evidence, 1), floor) × attention
        attention = ((1 + r) / 2) ^ attention_power
        floor     = attention_floor × min((r − 1) / floor_attention, 1)

    `r` is the mean of `attention_of` over its articles. `probability` is a logistic regression on
    `StoryFeatures`, and `evidence` is that of `assess`. The formula is Hotvent's own; the idea of
    an attention factor is from Zhu's TA TF-IDF.
    """

    def __init__(self, least: float, parameters: Parameters, parts: Mapping[str, bytes]) -> None:
        self._least, self._parameters = least, parameters
        stored = part_of("scores", parts) or pack([{}, {}])
        self.scores, self._estimates = unpack(stored, tuple[dict[int, Score], dict[int, _Estimate]])

    def parts(self) -> Iterator[Part]:
        yield named_by_content("scores", pack([self.scores, self._estimates]))

    def update(self, update: Update, stories: Stories) -> None:
        """Score again the stories that this tick changed."""
        estimates = self._estimates_of_changed(update, stories)
        members = [stories.members[label] for label in estimates]
        attention = self._attention(update, members)
        for (label, estimate), own, relative in zip(
            estimates.items(), members, attention, strict=True
        ):
            size, score = len(own), self._score(update.now, estimate, own, relative)
            if score.heat >= self._least and (size > 1 or relative >= _UNUSUAL_ATTENTION):
                self.scores[label] = score
            if size > 1 and (label in self.scores or size * self._parameters.reassessed > 1):
                self._estimates[label] = estimate

    def _estimates_of_changed(self, update: Update, stories: Stories) -> dict[int, _Estimate]:
        """Drop the changed stories' scores. Return estimates for those that may score again.

        A cached estimate is used until a share of its story has changed.
        """
        estimates, due = dict[int, _Estimate](), []
        for label, changes in stories.changes.items():
            self.scores.pop(label, None)
            known, has_news = self._estimates.pop(label, None), label in stories.news
            size = len(stories.members.get(label, ()))
            if size == 1 and update.participants:
                estimates[label] = _Estimate()
            elif size > 1 and (known or has_news):
                share = self._parameters.reassessed if has_news else _EXPIRED_SHARE
                if known and known.changes + changes < share * size:
                    estimates[label] = known._replace(changes=known.changes + changes)
                else:
                    due.append(label)
        assessed = self._estimated(update, [stories.members[label] for label in due])
        estimates.update(zip(due, assessed, strict=True))
        return estimates

    def _estimated(self, update: Update, stories: list[list[Entry]]) -> Iterator[_Estimate]:
        if not stories:
            return
        samples, sizes = [evenly(story, _SAMPLE) for story in stories], list(map(len, stories))
        assessments = assess(samples, sizes, update.frequencies, update.day)
        for sample, size, (features, evidence) in zip(samples, sizes, assessments, strict=True):
            probability = 1 / (1 + exp(-logit("story", features)))
            merit = probability**self._parameters.probability_power * min(evidence, 1)
            # Beyond the sample, breadth keeps growing as the same power of the size.
            power = log(size) / log(len(sample))
            breadth = breadth_of(sample, update.frequencies, update.day) ** power
            yield _Estimate(size, round(breadth, 6), round(merit, 6))

    def _attention(self, update: Update, stories: list[list[Entry]]) -> list[float]:
        """Return each story's mean of `min(attention_of, most_attention)` over its articles."""
        if not update.participants:
            return [1] * len(stories)
        samples = [evenly(story, _SAMPLE) for story in stories]
        most = self._parameters.most_attention
        ids = [entry.row.id for sample in samples for entry in sample]
        values = (
            min(each, most) for each in attention_of(ids, update.participants, len(update.day))
        )
        return [sum(islice(values, len(sample))) / len(sample) for sample in samples]

    def _score(self, now: int, estimate: _Estimate, story: list[Entry], relative: float) -> Score:
        size, sample = len(story), evenly(story, _FRESHNESS_SAMPLE)
        parameters, half_life = self._parameters, self._parameters.half_life
        floor = parameters.attention_floor * min((relative - 1) / parameters.floor_attention, 1)
        attention = ((1 + relative) / 2) ** parameters.attention_power
        # Between assessments, breadth is extrapolated linearly in the size.
        breadth = 1 + (estimate.breadth - 1) * (size - 1) / max(estimate.size - 1, 1)
        heat = breadth * max(estimate.merit, floor) * attention
        freshness = sum([2 ** ((entry.row.time - now) / half_life) for entry in sample])
        return Score(round(heat, 6), round(attention, 6), round(freshness / len(sample), 6), now)


def urgency_of(score: Score, now: int, parameters: Parameters) -> float:
    """Return the heat with a bonus for the last hours: `heat × (1 + weight × freshness)`."""
    freshness: float = score.freshness * 2 ** ((score.at - now) / parameters.half_life)
    return score.heat * (1 + parameters.freshness_weight * freshness)
