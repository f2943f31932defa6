"""The one object that holds Hotvent's logic: rows in, ticks out."""

from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import datetime

import msgspec
from msgspec import Struct, field

from hotvent.analysis.alerts import Alerter, AlertState
from hotvent.analysis.arrays import Keys
from hotvent.analysis.backlog import Backlog
from hotvent.analysis.grid import tick_after
from hotvent.analysis.methods import paper, repaired
from hotvent.analysis.parts import FORMAT_VERSION, changes, named_by_content, pack, unpack
from hotvent.analysis.records import Row
from hotvent.analysis.snapshots import Evidence, HotTerms, HotTopics, Tick
from hotvent.analysis.terms.evidence import Witness
from hotvent.analysis.terms.standing import hot_terms, keys_in
from hotvent.analysis.terms.table import Table
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.topics.board import Board
from hotvent.analysis.topics.tracking import Track
from hotvent.analysis.windows.frequencies import Counts
from hotvent.analysis.windows.memory import Ledger, Memory, Tally
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR
from hotvent.config.word_lists import stop_words, user_words


class IncompatibleState(HotventError):
    """Stored state that this version, or these settings, cannot continue from."""


class _Header(Struct):
    version: int
    meaning: dict[str, str]


class _Head(Struct):
    ledger: Ledger = field(default_factory=Ledger)
    tracks: list[Track] = []
    alerts: AlertState = field(default_factory=AlertState)
    passed: int = 0
    """Every tick up to here is closed, published or not."""


class Detector:
    """Finds hot terms and events. It has no clock and does no I/O.

    `add` rows in any order, then `advance` to close ticks. What comes out depends only on which
    rows had been added when each tick closed, and on the order of rows with one id and one time.
    Pass what `save` returned as `parts` to carry on from there.
    """

    def __init__(self, settings: Settings, parts: Mapping[str, bytes] = {}) -> None:
        self._settings, self._zone = settings, settings.zone
        head = self._read_head(parts) if parts else _Head()
        self._memory = Memory(settings, Lexicon(stop_words(settings.text)), head.ledger)
        self._memory.load(parts)
        self._backlog = Backlog(parts)
        self._board = Board(settings, head.tracks)
        self._alerter = Alerter(settings, head.alerts)
        self._passed = head.passed
        self._tokenizer = Tokenizer(user_words(settings.text))
        self._witness = Witness(self._memory, self._tokenizer, self._zone)

    @property
    def clock(self) -> int:
        """The end of the last tick that was published, or 0. A row before it is late."""
        return self._memory.ledger.now

    @property
    def tally(self) -> Tally:
        return self._memory.ledger.tally

    def add(self, rows: Iterable[Row]) -> None:
        """Hold rows for their ticks. A late one waits for the next, then counts in its own hour."""
        self._backlog.add(rows)

    def advance(self, until: int) -> Iterator[Tick]:
        """Close and yield the ticks that end by `until`. The state may be saved between any two.

        A tick is published if it has a row, or ends on a whole hour unless the windows are empty.
        """
        while (at := self._next_tick()) and at <= until:
            rows = self._backlog.take(at)
            self._memory.update(at, rows)
            yield self._publish(at, rows)
        if self.clock:
            self._passed = max(self._passed, until)

    def evidence(self, term: str) -> Evidence:
        """Return how a word or phrase stood at the last tick."""
        return self._witness.evidence(term)

    def frequencies(self) -> tuple[Keys, Counts]:
        """Return the key of every term in the windows, sorted, and its counts."""
        vocabulary = self._memory.vocabulary
        slots = vocabulary.by_key
        return vocabulary.keys[slots], self._memory.frequencies.of_slots(slots)

    def save(self, stored: Container[str] = ()) -> dict[str, bytes | None]:
        """Return the state as named parts, with None for those whose names are already `stored`.

        A name stands for one content only, so a store keeps what it has, adds what is new, and
        deletes what is no longer named.
        """
        head = _Head(
            self._memory.ledger, self._board.tracker.tracks, self._alerter.state, self._passed
        )
        parts = [
            named_by_content("header", pack(_Header(FORMAT_VERSION, meaning(self._settings)))),
            # JSON, unlike MessagePack, keeps the zone of the times in published topics.
            named_by_content("head", msgspec.json.encode(head)),
            *self._memory.parts(),
            *self._backlog.parts(),
        ]
        return changes(parts, stored)

    def _next_tick(self) -> int | None:
        every, ends = self._settings.every, []
        if self._memory.frequencies:
            ends.append(tick_after(self.clock, max(every, HOUR), self._zone))
        if (earliest := self._backlog.earliest(articles_only=not self.clock)) is not None:
            ends.append(tick_after(max(earliest, self.clock, self._passed), every, self._zone))
        return min(ends, default=None)

    def _publish(self, now: int, arrived: list[Row]) -> Tick:
        at, frequencies = datetime.fromtimestamp(now, self._zone), self._memory.frequencies
        method = paper if self._settings.method == "paper" else repaired
        table = Table(self._memory, without_boilerplate=method is repaired)
        placings, topics = method.rank(table, self._board, self._settings.ranking)
        counts = frequencies.of_keys(keys_in(placing.name for placing in placings))
        terms = HotTerms(
            at=at,
            terms=hot_terms(placings, counts),
            articles=len(self._memory.day),
            window_sizes=frequencies.window_sizes,
            history_hours=frequencies.history_hours,
        )
        tick = Tick(terms, HotTopics(at=at, topics=topics, ended=self._board.retire(now)), [])
        names = {track.id: track.names for track in self._board.tracker.tracks if track.topic}
        self._witness = Witness(self._memory, self._tokenizer, self._zone, tick, names)
        tick.alerts.extend(self._alerter.observe(terms, tick.topics, self._witness, arrived))
        return tick

    def _read_head(self, parts: Mapping[str, bytes]) -> _Head:
        by_kind = {name.partition("/")[0]: name for name in parts}
        header = unpack(parts[by_kind["header"]], _Header)
        if header.version != FORMAT_VERSION:
            raise IncompatibleState(
                f"the state has format {header.version}, and this Hotvent reads {FORMAT_VERSION}"
            )
        for name, value in meaning(self._settings).items():
            if header.meaning[name] != value:
                raise IncompatibleState(
                    f"the state was built with {name}={header.meaning[name]}, not {value}"
                )
        return msgspec.json.decode(parts[by_kind["head"]], type=_Head)


def meaning(settings: Settings) -> dict[str, str]:
    """Return the settings that give stored counts their meaning."""
    return {
        "method": settings.method,
        "windows.total": str(settings.windows.total),
        "windows.active": str(settings.windows.active),
    }
