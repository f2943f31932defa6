"""Keeps the published topics up to date as their stories change."""

from collections import Counter
from datetime import datetime
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Ints, grouped
from hotvent.analysis.snapshots import Period, Timeline, Topic
from hotvent.analysis.terms.naming import names_of
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.description import Description, describe
from hotvent.analysis.topics.lifecycle import AFTER, BEFORE, recount, stage_of
from hotvent.analysis.topics.stories import Story
from hotvent.analysis.topics.tracking import Centroid, Track, Tracker
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

MOST_IDS, MOST_SOURCES = 500, 20
_CENTROID_TERMS, _CENTROID_ARTICLES = 20, 200
# A story is described anew once this share of its articles has come or gone, or one that it quotes.
_TURNOVER = 0.25


class Board:
    """Turns stories into topics."""

    def __init__(self, settings: Settings, tracks: list[Track]) -> None:
        self._zone, self._memory = settings.zone, settings.windows.total
        self._paper = settings.method == "paper"
        self.tracker = Tracker(tracks)

    def post(self, table: Table, vectors: csr_array, stories: list[Story]) -> list[Track]:
        """Return each story's track, with its topic as of now."""
        self.tracker.forget(table.now - self._memory)
        members = [table.serials[story.rows].tolist() for story in stories]
        tracks = self.tracker.follow(
            table.now, members, lambda index: _centroid(table, vectors, stories[index].rows)
        )
        for story, serials, track in zip(stories, members, tracks, strict=True):
            fields = {}
            if serials != track.serials or not track.topic:
                fields = self._articles_changed(table, vectors, story.rows, serials, track)
            fields |= self._present(table, story, track)
            track.topic = replace(track.topic, **fields) if track.topic else Topic(**fields)
        return tracks

    def retire(self, now: int) -> list[Topic]:
        """Return, once, the topics whose period has ended."""
        ended = []
        for track in self.tracker.tracks:
            if track.topic and track.left_at and now >= track.left_at + AFTER:
                period = Period(track.topic.period.start, self._time(track.left_at + AFTER))
                left_at = self._time(track.left_at)
                ended.append(
                    replace(track.topic, stage="recession", left_at=left_at, period=period)
                )
                track.topic, track.serials = None, []
        return ended

    def _articles_changed(
        self, table: Table, vectors: csr_array, rows: Ints, serials: list[int], track: Track
    ) -> dict[str, Any]:
        """Return the fields that follow from the articles."""
        rows = rows[table.times[rows].argsort(kind="stable")]
        articles = [table.entries[row].row for row in rows.tolist()]
        track.hourly = recount(
            track.hourly,
            table.times[rows].tolist(),
            first_whole=(table.now - DAY - 1) // HOUR + 1,
            oldest=(table.now - self._memory) // HOUR,
        )
        sources = Counter(article.source for article in articles if article.source)
        fields: dict[str, Any] = {
            "article_count": len(articles),
            "article_ids": [article.id for article in articles[-MOST_IDS:]],
            "sources": dict(sources.most_common(MOST_SOURCES)),
        }
        before, after, track.serials = set(track.serials), set(serials), serials
        track.turnover += len(before ^ after)
        stale = track.turnover >= _TURNOVER * len(rows) or not after.issuperset(track.quoted)
        if stale or not track.topic:
            fields |= self._describe(table, vectors, rows, track)
        if stale or after - before:
            track.names = names_of(table, rows)
        return fields | {"terms": [name.text for name in track.names]}

    def _describe(
        self, table: Table, vectors: csr_array, rows: Ints, track: Track
    ) -> dict[str, Any]:
        label = track.topic.label if track.topic else ""
        told = describe(table, vectors, rows, label, self._zone, self._paper)
        track.centroid = _centroid(table, vectors, rows)
        track.quoted, track.turnover = _quoted(table, rows, told), 0
        return {
            "label": told.label,
            "summary": told.summary,
            "aspects": told.aspects,
        }

    def _present(self, table: Table, story: Story, track: Track) -> dict[str, Any]:
        """Return the fields that move with time alone."""
        first = min(track.hourly)
        counts = [track.hourly.get(hour, 0) for hour in range(first, (table.now - 1) // HOUR + 1)]
        counted = bool(table.memory.ledger.participants)
        return {
            "id": track.id,
            "entered_at": self._time(track.entered_at),
            "period": Period(self._time(track.entered_at - BEFORE), None),
            "heat": round(story.heat, 3),
            "stage": stage_of(counts, table.now - track.entered_at),
            "participants": int(table.attention.totals[story.rows].sum()) if counted else None,
            "timeline": Timeline(self._time(first * HOUR), counts),
            "merged_from": track.merged_from,
            "split_from": track.split_from,
        }

    def _time(self, seconds: int) -> datetime:
        return datetime.fromtimestamp(seconds, self._zone)


def _quoted(table: Table, rows: Ints, told: Description) -> list[int]:
    """Return the serials of the articles whose words a description shows."""
    ids = {sentence.id for sentence in told.summary}
    labels = [each.removesuffix("…") for each in (told.label, *(a.label for a in told.aspects))]
    entries = [table.entries[row] for row in rows.tolist()]
    holders = [next((e for e in entries if label in e.row.headline), None) for label in labels]
    return [entry.serial for entry in entries if entry.row.id in ids] + [
        holder.serial for holder in holders if holder
    ]


def _centroid(table: Table, vectors: csr_array, rows: Ints) -> Centroid:
    cells, _ = table.cells_of(rows[:: len(rows) // _CENTROID_ARTICLES + 1])
    columns, places = grouped(table.columns[cells])
    sums = np.bincount(places, vectors.data[cells])
    best = np.argsort(-sums, kind="stable")[:_CENTROID_TERMS]
    weights = sums[best] / max(np.sqrt(np.square(sums[best]).sum()), 1e-9)
    return dict(zip(table.keys[columns[best]].tolist(), weights.tolist(), strict=True))
