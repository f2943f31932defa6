"""Keeps blocked terms and stories from the lists and alerts. The clustering never sees it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.alerts.words import Words
from hotvent.analysis.arrays import Ints, Mask, grouped, sum_by
from hotvent.analysis.corrections.words import WordAliases
from hotvent.analysis.snapshots import Alert, Topic
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.memory import Update
from hotvent.config.corrections import AND, CorrectionSettings

_HEADLINE_SHARE = 0.25
"""A story is blocked if this share of its headlines match. One stray must not hide a big story."""


class _Rules:
    """Each rule is some words that a text must all hold, in any of their spellings."""

    def __init__(self, rules: Iterable[list[str]], aliases: WordAliases) -> None:
        self.rules = [[aliases.spellings(word) for word in rule if word.strip()] for rule in rules]
        self._words = Words([each for rule in self.rules for word in rule for each in word])
        self.match = lru_cache(maxsize=4096)(self._match)

    def _match(self, text: str) -> bool:
        found = set(self._words.found_in([text]))
        return bool(found) and any(all(map(found.intersection, rule)) for rule in self.rules)


class Blocker:
    """It has no state of its own: all follows from the day and the tracks."""

    def __init__(self, settings: CorrectionSettings, aliases: WordAliases) -> None:
        stories = [rule.split(AND) for rule in settings.block_stories]
        self._stories = _Rules(stories, aliases)
        self._terms = _Rules([*stories, *([term] for term in settings.block_terms)], aliases)
        self.blocks_term, self.blocks_headline = self._terms.match, self._stories.match
        self._matches: Ints | None = None
        """For each article of the day, 1 if its headline matches."""
        self._hidden: Mask = np.zeros(0, np.bool_)
        """Which articles of the day are in a blocked story."""

    def stories(self, update: Update, labels: Ints, tracks: Mapping[int, Track]) -> set[int]:
        """Return the labels of the blocked stories. It must be given every update."""
        if not self._stories.rules:
            return set()
        known, rows = self._matches, update.day.rows
        matches = np.full(len(rows), -1) if known is None else update.carried(known, -1)
        new = np.flatnonzero(matches < 0)
        matches[new] = [self.blocks_headline(rows[place].headline) for place in new.tolist()]
        stories, story = grouped(labels[labels >= 0])
        matching = sum_by(story, matches[labels >= 0]) >= _HEADLINE_SHARE * np.bincount(story)
        blocked = set(stories[matching].tolist())
        # What an editor read on the list blocks a story, however few of its headlines say it.
        blocked.update(
            label
            for label, track in tracks.items()
            if track.topic and self.blocks_headline(track.topic.label)
        )
        self._matches, self._hidden = matches, np.isin(labels, list(blocked))
        return blocked

    def topics(self, topics: list[Topic]) -> list[Topic]:
        """Take the blocked words out of the aspects of the topics that stay."""
        return list(map(self._topic, topics)) if self._terms.rules else topics

    def alerts(self, alerts: list[Alert], update: Update) -> list[Alert]:
        """Leave out the alerts of watched names that are blocked, or tell of a blocked story."""
        if not self._terms.rules or not alerts:
            return alerts
        hidden = {update.day.rows[place].id for place in np.flatnonzero(self._hidden).tolist()}
        kept = []
        for alert in alerts:
            links = [s for s in alert.links if not (s.id in hidden or self.blocks_headline(s.text))]
            if alert.kind != "watch":
                kept.append(alert)
            elif links[:1] == alert.links[:1] and not self.blocks_term(alert.terms[0]):
                kept.append(replace(alert, links=links))
        return kept

    def _topic(self, topic: Topic) -> Topic:
        aspects = [
            replace(aspect, terms=[term for term in aspect.terms if not self.blocks_term(term)])
            for aspect in topic.aspects
            if not self.blocks_headline(aspect.label)
        ]
        return replace(topic, aspects=aspects)
