"""The one object that holds Hotvent's logic: rows in, ticks out."""

from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from hotvent.analysis.alerts import Alerter
from hotvent.analysis.arrays import Keys
from hotvent.analysis.backlog import Backlog
from hotvent.analysis.corrections.blocking import Blocker
from hotvent.analysis.corrections.corrector import Corrector
from hotvent.analysis.corrections.words import WordAliases
from hotvent.analysis.grid import tick_after
from hotvent.analysis.methods.default import DefaultMethod
from hotvent.analysis.methods.method import Method
from hotvent.analysis.methods.paper import PaperMethod
from hotvent.analysis.migration import restore_format_1
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import changes
from hotvent.analysis.records import Row, Tombstone
from hotvent.analysis.snapshots import Evidence, HotTerms, HotTopics, Tick
from hotvent.analysis.state import Head, IncompatibleState, head_parts, read_head, state_fingerprint
from hotvent.analysis.terms.statistics import TermStatistics
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.topics.assignments import assignments_of
from hotvent.analysis.topics.description import Describer
from hotvent.analysis.topics.endings import ended_topics
from hotvent.analysis.topics.listing import TopicBuilder
from hotvent.analysis.topics.redaction import redact
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.windows.admission import Tally
from hotvent.analysis.windows.frequencies import Counts
from hotvent.analysis.windows.store import WindowStore
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR
from hotvent.config.word_lists import stop_words, user_words

__all__ = ["Detector", "IncompatibleState", "state_fingerprint"]


class Detector:
    """Finds hot terms and topics. It has no clock and does no I/O.

    `add` rows in any order, then `advance` to close ticks. What comes out depends only on which
    rows had been added when each tick closed, and on the order of rows with one id and one time.
    Pass what `save` returned as `parts` to carry on from there.
    """

    def __init__(
        self,
        settings: Settings,
        parts: Mapping[str, bytes] = {},
        parameters: Parameters | None = None,
    ) -> None:
        self._settings, self._zone = settings, settings.zone
        parameters = parameters or Parameters()
        tokenizer = Tokenizer([*user_words(settings.text), *settings.corrections.whole_words])
        self._aliases = aliases = WordAliases(settings.corrections.words, tokenizer)
        self._blocker = blocker = Blocker(settings.corrections, aliases)
        lexicon = Lexicon(stop_words(settings.text), settings.text.script, blocker.blocks_term)
        version, self._head = read_head(parts, settings) if parts else (None, Head())
        head = self._head
        self._method: Method = (
            PaperMethod(settings.ranking, lexicon)
            if settings.method == "paper"
            else DefaultMethod(settings.ranking, parameters, parts)
        )
        self._store = store = WindowStore(
            settings, lexicon, head.windows, self._method.vectorizer, self._method.discounts_copies
        )
        store.load(parts)
        if version == 1:
            restore_format_1(parts, store, head.tracker)
        self._method.restore(store.day)
        self._tracker = Tracker(head.tracker, parameters, store)
        describer = Describer(self._method.summarize, lexicon, self._zone, blocker.blocks_headline)
        self._builder = TopicBuilder(settings, parameters, self._tracker, describer)
        self._backlog = Backlog(parts)
        self._alerter = Alerter(settings, head.alerts)
        self._corrector = Corrector(settings, head.corrections, parts, aliases, store)
        self._statistics = TermStatistics(store, tokenizer, self._zone)
        self._show_lists()

    @property
    def clock(self) -> int:
        """The end of the last tick that was published, or 0. A row before it is late."""
        return self._store.state.now

    @property
    def tally(self) -> Tally:
        return self._store.state.tally

    @property
    def correction_tick(self) -> int | None:
        """The tick that will show corrections which have changed since the last one."""
        if not (self.clock and self._corrector.is_due):
            return None
        return tick_after(max(self.clock, self._head.passed), self._settings.every, self._zone)

    def add(self, rows: Iterable[Row]) -> None:
        """Hold rows for their ticks. A late one waits for the next, then counts in its own hour."""
        self._backlog.add(rows)

    def advance(self, until: int) -> Iterator[Tick]:
        """Close and yield the ticks that end by `until`. The state may be saved between any two.

        A tick is published if it has a row or a new correction, or ends on a whole hour unless the
        windows are empty. Ticks share their lists with the state: to change one, use `detached`.
        """
        while (at := self._next_tick()) and at <= until:
            yield self._close(at, self._backlog.take(at))
        if self.clock:
            self._head.passed = max(self._head.passed, until)

    def evidence(self, term: str) -> Evidence:
        """Return the counts, z-score and examples of a word or phrase at the last tick."""
        evidence = self._statistics.evidence(self._aliases.name_of(term))
        return replace(evidence, blocked=self._blocker.blocks_term(term))

    def frequencies(self) -> tuple[Keys, Counts]:
        """Return the key of every term in the windows, sorted, and its counts."""
        vocabulary, frequencies = self._store.vocabulary, self._store.frequencies
        slots = vocabulary.by_key()
        slots = slots[frequencies.totals(slots) > 0]
        return vocabulary.keys[slots], frequencies.of_slots(slots)

    def save(self, stored: Container[str] = ()) -> dict[str, bytes | None]:
        """Return the state as named parts, with None for those whose names are already `stored`.

        A name stands for one content only, so a store keeps what it has, adds what is new, and
        deletes what is no longer named.
        """
        parts = [
            *head_parts(self._head, self._settings),
            *self._store.parts(),
            *self._method.parts(),
            *self._backlog.parts(),
            *self._corrector.parts(),
        ]
        return changes(parts, stored)

    def _next_tick(self) -> int | None:
        every, ends = self._settings.every, list(filter(None, [self.correction_tick]))
        if self._store.frequencies:
            ends.append(tick_after(self.clock, max(every, HOUR), self._zone))
        if (earliest := self._backlog.earliest(articles_only=not self.clock)) is not None:
            ends.append(tick_after(max(earliest, self.clock, self._head.passed), every, self._zone))
        return min(ends, default=None)

    def _close(self, now: int, arrived: list[Row]) -> Tick:
        head, tracker = self._head, self._tracker
        if self._corrector.is_due:
            self._builder.renew()
        update, arrived = self._corrector.update(now, arrived, self._backlog.upcoming())
        ranking = self._method.rank(update)
        redact(tracker, update)
        tracker.follow(update, ranking.stories)
        listed = {label: track.is_listed for label, track in tracker.by_story.items()}
        blocked = self._blocker.stories(update, ranking.stories, tracker.by_story)
        listings = self._builder.listings(
            update, ranking, self._method.select(now, listed, blocked)
        )
        ended = ended_topics(now, tracker, ranking.stories, blocked, self._zone)
        if update.starts_an_hour:
            tracker.forget(now - self._settings.windows.total)
        head.terms = self._statistics.hot_terms(self._method.rank_terms(listings))
        self._show_lists()

        at = datetime.fromtimestamp(now, self._zone)
        terms = HotTerms(
            at=at,
            terms=head.terms,
            articles=len(update.day),
            window_sizes=update.frequencies.window_sizes,
            history_hours=update.frequencies.history_hours,
        )
        shown = self._blocker.topics([listing.topic for listing in listings])
        topics = HotTopics(at=at, topics=shown, ended=ended)
        alerts = self._alerter.observe(terms, topics, self._statistics, arrived)
        alerts = self._blocker.alerts(alerts, ranking.stories, blocked)
        assignments = assignments_of(update, tracker, head.assigned, self._zone)
        head.assigned = head.windows.next_serial
        withdrawals = [
            Tombstone(each.id, each.withdrawn_at.astimezone(self._zone))
            for each in update.withdrawals
        ]
        return Tick(terms, topics, alerts, assignments, withdrawals)

    def _show_lists(self) -> None:
        tracks = [track for _, track in sorted(self._tracker.with_topic.items())]
        listed = [(track.topic, track.names) for track in tracks if track.topic and track.is_listed]
        self._statistics.set_lists(self._head.terms, listed)
