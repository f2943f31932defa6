"""Keeps blocked terms and stories from the lists and alerts. The clustering never sees it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.corrections.words import WordAliases
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.snapshots import Alert, Topic
from hotvent.analysis.topics.tracks import Track
from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.store import Update
from hotvent.config.corrections import AND, CorrectionSettings

_HEADLINE_SHARE = 0.25
"""A story is blocked if this share of its headlines match. One stray must not hide a big story."""


class _Rules:
    """Each rule is some words that a text must all hold, in any of their spellings."""

    def __init__(self, rules: Iterable[list[str]], aliases: WordAliases) -> None:
        self.rules = [[aliases.spellings(word) for word in rule if word.strip()] for rule in rules]
        self._words = WordMatcher([each for rule in self.rules for word in rule for each in word])
        self.match = lru_cache(maxsize=4096)(self._match)

    def _match(self, text: str) -> bool:
        found = set(self._words.found_in([text]))
        return bool(found) and any(all(map(found.intersection, rule)) for rule in self.rules)


class Blocker:
    """It is not stored: its caches are rebuilt from the day after a restore."""

    def __init__(self, settings: CorrectionSettings, aliases: WordAliases) -> None:
        stories = [rule.split(AND) for rule in settings.block_stories]
        self._stories = _Rules(stories, aliases)
        self._terms = _Rules([*stories, *([term] for term in settings.block_terms)], aliases)
        self.blocks_term, self.blocks_headline = self._terms.match, self._stories.match
        self._matching: set[Entry] = set()
        """The day's articles whose headlines match."""
        self._unread = 0
        self._by_headlines: set[int] = set()
        """The labels of the stories with enough of them."""

    def stories(self, update: Update, stories: Stories, tracks: Mapping[int, Track]) -> set[int]:
        """Return the labels of the blocked stories. It must be given every update."""
        if not self._stories.rules:
            return set()
        changed = list(stories.changes) if self._unread else list(stories.members)
        self._matching.difference_update(update.gone)
        for entry in update.day.since(self._unread):
            self._unread = entry.serial + 1
            if self.blocks_headline(entry.row.headline):
                self._matching.add(entry)
        self._by_headlines.difference_update(changed)
        for label in filter(None, changed):
            members = stories.members.get(label, [])
            matching = len(self._matching.intersection(members))
            if members and matching >= _HEADLINE_SHARE * len(members):
                self._by_headlines.add(label)
        blocked = self._by_headlines.copy()
        # A match in the topic's label blocks the story, however few of its headlines match.
        blocked.update(
            label
            for label, track in tracks.items()
            if track.topic and self.blocks_headline(track.topic.label)
        )
        return blocked

    def topics(self, topics: list[Topic]) -> list[Topic]:
        """Take the blocked words out of the aspects of the topics that stay."""
        return list(map(self._topic, topics)) if self._terms.rules else topics

    def alerts(self, alerts: list[Alert], stories: Stories, blocked: set[int]) -> list[Alert]:
        """Leave out the alerts of watched names that are blocked, or tell of a blocked story."""
        if not self._terms.rules or not alerts:
            return alerts
        hidden = {entry.row.id for label in blocked for entry in stories.members[label]}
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
