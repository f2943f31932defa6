"""Takes a tick's rows into the day and the windows, and lets old ones go."""

from collections.abc import Iterator, Mapping
from itertools import compress, pairwise

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.analysis.arrays import run_starts
from hotvent.analysis.parts import Part
from hotvent.analysis.records import Engagement, Row, TermRow
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.day import Batch, Day, Entry, joined
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.identities import Identities, mark_of
from hotvent.analysis.windows.intake import Intake
from hotvent.analysis.windows.participants import Participants
from hotvent.analysis.windows.signatures import find_copies
from hotvent.analysis.windows.vocabulary import Vocabulary
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

_SWEEP_EVERY = 12 * HOUR


class Tally(Struct):
    """What became of the rows so far."""

    articles: int = 0
    repeats: int = 0
    edits: int = 0
    withdrawals: int = 0
    too_old: int = 0
    counts: int = 0
    unmatched: int = 0
    """Counts and tombstones whose article is unknown, or more than 24 hours old."""


class Ledger(Struct):
    """The small part of the memory, which is stored whole each time."""

    now: int = 0
    next_serial: int = 0
    participants: Participants = field(default_factory=Participants)
    aliases: dict[str, str] = {}
    """For an id that two articles share, the one that the later was given, while in the day."""
    tally: Tally = field(default_factory=Tally)


class Memory:
    """All that the `Detector` knows of the stream. It is bounded by TW."""

    def __init__(self, settings: Settings, lexicon: Lexicon, ledger: Ledger) -> None:
        self._paper = settings.method == "paper"
        self.ledger, self.lexicon = ledger, lexicon
        self.vocabulary = Vocabulary(lexicon)
        self.frequencies = Frequencies(settings.windows, self.vocabulary, ledger.now)
        self.day = Day(self.vocabulary)
        self._identities = Identities()
        self._intake = Intake(self.vocabulary, self.frequencies, self._paper)

    def update(self, now: int, rows: list[Row]) -> None:
        """Move on to `now` and take in the rows, which are in order of time."""
        before, self.ledger.now = self.ledger.now, now
        self.frequencies.advance(now)
        self._identities.expire(self.frequencies.first_hour)
        replaced = self._take(rows) if rows else 0
        if self._expire(now - DAY) or replaced:
            self._promote_copies()
        if before // _SWEEP_EVERY != now // _SWEEP_EVERY:
            day = self.day.articles
            copies = compress(day.entries, day.columns["is_copy"].tolist())
            self.frequencies.sweep(held=[entry.words for entry in copies])

    def parts(self) -> Iterator[Part]:
        yield from self.frequencies.parts()
        yield from self._identities.parts()
        yield from self.day.parts()

    def load(self, parts: Mapping[str, bytes]) -> None:
        batches = []
        for name in sorted(parts):
            if name.startswith("counts/"):
                self.frequencies.load(parts[name])
            elif name.startswith("ids/"):
                self._identities.load(parts[name])
            elif name.startswith("day/"):
                batches.append(self._intake.restore(parts[name]))
        self.day.articles = joined(batches)
        self.day.by_id = {entry.row.id: entry for entry in self.day.articles.entries}
        self._count_in_day(self.day.articles, 1)

    def _take(self, rows: list[Row]) -> int:
        """Apply the rows, and return how many articles were repeated, replaced or withdrawn."""
        articles = [row for row in rows if isinstance(row, TermRow)]
        new = self._intake.prepare(articles, self.ledger.next_serial)
        self.ledger.next_serial += len(articles)
        arrivals = zip(new.entries, new.signatures.astype(np.uint8), strict=True)
        dropped: list[Entry | None] = []
        for row in rows:
            if isinstance(row, TermRow):
                entry, signature = next(arrivals)
                dropped.append(self._take_article(entry, signature.tobytes()))
            elif isinstance(row, Engagement):
                self._take_count(row)
            else:
                dropped.append(self._withdraw(self._meant(row.id)))
        new.columns["time"] = [entry.row.time for entry in new.entries]
        if serials := [entry.serial for entry in dropped if entry]:
            new = new.select(~np.isin(new.columns["serial"], serials))
            gone = self.day.remove(np.isin(self.day.articles.columns["serial"], serials))
            self._count(gone, -1)
        if new.entries:
            if not self._paper:
                new.columns["is_copy"] = find_copies(self.day.articles.signatures, new.signatures)
            self._count(new, 1)
            self.day.articles = joined([self.day.articles, new])
        return len(serials)

    def _take_article(self, entry: Entry, signature: bytes) -> Entry | None:
        """Register an arrival, and return the entry that is not wanted now, if there is one."""
        row, tally = entry.row, self.ledger.tally
        if row.time // HOUR < self.frequencies.first_hour:
            tally.too_old += 1
            return entry
        mark = mark_of(row, signature)
        article_id = self._identities.resolve(row.id, mark, self.ledger.aliases.get(row.id))
        if article_id != row.id:
            self.ledger.aliases[row.id] = article_id
            row = replace(row, id=article_id)
        if (known := self.day.by_id.get(article_id)) is not None:
            self.ledger.participants.resend(article_id, row.time, row.participants)
            row = replace(row, time=known.row.time, participants=known.row.participants)
        if (known.row == row) if known else (article_id in self._identities):
            tally.repeats += 1
            return entry
        if known:
            tally.edits += 1
        else:
            tally.articles += 1
            self.ledger.participants.begin(article_id, row.time, row.participants)
        entry.row, self.day.by_id[article_id] = row, entry
        self._identities.remember(article_id, mark, row.time // HOUR, self.ledger.now)
        return known

    def _take_count(self, count: Engagement) -> None:
        self.ledger.tally.counts += 1
        if (article_id := self._meant(count.id)) in self.day.by_id:
            self.ledger.participants.observe(article_id, count.time, count.participants)
        elif count.id in self._identities:
            self.ledger.tally.unmatched += 1
        else:
            self.ledger.participants.hold(count)

    def _withdraw(self, article_id: str) -> Entry | None:
        if (entry := self.day.by_id.pop(article_id, None)) is None:
            self.ledger.tally.unmatched += 1
            return None
        self.ledger.tally.withdrawals += 1
        self.ledger.participants.end(article_id)
        self._identities.forget(article_id, entry.row.time // HOUR, self.ledger.now)
        return entry

    def _meant(self, article_id: str) -> str:
        """Of two articles with one id, a count or a tombstone is for the later."""
        return self.ledger.aliases.get(article_id, article_id)

    def _expire(self, before: int) -> bool:
        """Let the articles from before a time leave the day, and tell whether there were any."""
        ledger = self.ledger
        ledger.tally.unmatched += ledger.participants.drop_early(before)
        if found := bool((old := self.day.articles.columns["time"] < before).any()):
            expired = self.day.remove(old)
            self._count_in_day(expired, -1)
            for entry in expired.entries:
                del self.day.by_id[entry.row.id]
                ledger.participants.end(entry.row.id)
        ledger.aliases = {id_: to for id_, to in ledger.aliases.items() if to in self.day.by_id}
        return found

    def _promote_copies(self) -> None:
        """Once an original has left the day, its first copy counts in its place."""
        day = self.day.articles
        if (is_copy := day.columns["is_copy"]).any():
            orphans = is_copy & ~find_copies(day.signatures[:0], day.signatures)
            if orphans.any():
                is_copy[orphans] = False
                self._count(day.select(orphans), 1)

    def _count(self, batch: Batch, sign: int) -> None:
        """Count a batch in the windows and the day. A copy is no evidence, in either."""
        self._count_in_day(batch, sign)
        fresh = ~batch.columns["is_copy"]
        words = [entry.words for entry in compress(batch.entries, fresh)]
        hours = batch.columns["time"][fresh] // HOUR
        for start, end in pairwise([*run_starts(hours).tolist(), len(hours)]):
            slots = np.concatenate(words[start:end])
            self.frequencies.add(int(hours[start]), slots, end - start, sign)

    def _count_in_day(self, batch: Batch, sign: int) -> None:
        if words := [entry.words for entry in compress(batch.entries, ~batch.columns["is_copy"])]:
            self.frequencies.add_to_day(np.concatenate(words), len(words), sign)
