"""Takes a tick's rows into the day and the windows, and lets old ones go."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.analysis.arrays import Ints, Mask, locate, run_starts
from hotvent.analysis.parts import Part
from hotvent.analysis.records import Engagement, Row, TermRow, Tombstone
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.day import Articles, Day, Entry, joined
from hotvent.analysis.windows.expiring import ExpiringMap
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.identities import given_id, mark_of, resolve
from hotvent.analysis.windows.intake import Intake, Vectorizer
from hotvent.analysis.windows.participants import EarlyCounts, Participants
from hotvent.analysis.windows.signatures import Signatures, find_copies, may_resemble
from hotvent.analysis.windows.vocabulary import Vocabulary
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

_SWEEP_EVERY = 12 * HOUR
_NO_ARTICLES = joined([])


class Tally(Struct):
    """What became of the rows so far."""

    articles: int = 0
    repeats: int = 0
    """Articles that were sent again unchanged, or after their withdrawal."""
    edits: int = 0
    withdrawals: int = 0
    too_old: int = 0
    counts: int = 0
    unmatched: int = 0
    """Counts whose article is unknown or over 24 hours old, and tombstones for unknown ones."""


class Ledger(Struct):
    """The small part of the memory, which is stored whole each time."""

    now: int = 0
    next_serial: int = 0
    participants: Participants = field(default_factory=Participants)
    aliases: dict[str, str] = {}
    """For an id that two articles share, the one that the later was given, while in the day."""
    tally: Tally = field(default_factory=Tally)


class Update(NamedTuple):
    """The day after a tick, and how it changed."""

    now: int
    day: Articles
    before: Articles
    kept: Mask
    """Which of the articles `before` are still there. They open `day`, and the new ones follow."""
    recounted: Ints
    """The places in `day` of the articles that got a count."""
    overdue: list[TermRow]
    """New articles that are more than 24 hours old, and count in the windows alone."""
    withdrawals: list[Tombstone]
    frequencies: Frequencies
    participants: Participants

    def carried(self, column: Ints, fill: int) -> Ints:
        """Turn a value for each article `before` into one for each article of `day`."""
        kept = column[self.kept]
        return np.concatenate([kept, np.full(len(self.day) - len(kept), fill)])


class Memory:
    """All that the `Detector` knows of the articles. It is bounded by TW."""

    def __init__(
        self,
        settings: Settings,
        lexicon: Lexicon,
        ledger: Ledger,
        vectorize: Vectorizer,
        discounts_copies: bool,
    ) -> None:
        self._history, self._discounts_copies = settings.history, discounts_copies
        self.ledger = ledger
        self.vocabulary = Vocabulary(lexicon)
        self.frequencies = Frequencies(settings.windows, self.vocabulary, ledger.now)
        self.day = Day(self.vocabulary)
        self.intake = Intake(self.vocabulary, self.frequencies, vectorize)
        self.early_counts = EarlyCounts()
        self._marks, self._withdrawn = ExpiringMap("ids"), ExpiringMap("withdrawn")
        self._maps = self.early_counts, self._marks, self._withdrawn

    def update(self, now: int, rows: list[Row], recalled: Sequence[str] = ()) -> Update:
        """Move on to `now` and take in the rows, which are in order of time.

        The `recalled` articles are first forgotten, so that the rows may bring them anew.
        """
        then, self.ledger.now = self.ledger.now, now
        before, first_serial = self.day.articles, self.ledger.next_serial
        self.frequencies.advance(now)
        self._marks.expire(self.frequencies.first_hour)
        self._withdrawn.expire((now - self._history) // DAY)
        replaced = self._take(rows, recalled) if rows or recalled else _NO_ARTICLES
        expired = self._expire(now - DAY)
        if expired or replaced:
            self._promote_copies(np.concatenate([replaced.signatures, expired.signatures]))
        day, serials = self.day.articles, self.day.articles.serials
        if then // _SWEEP_EVERY != now // _SWEEP_EVERY:
            copies = compress(day.entries, day.columns["is_copy"].tolist())
            self.frequencies.sweep(held=[entry.words for entry in copies])
        counted = (row.id for row in rows if getattr(row, "participants", None) is not None)
        entries = filter(None, (self.day.by_id.get(self._meant(each)) for each in counted))
        return Update(
            now,
            day,
            before,
            kept=locate(serials, before.serials)[1],
            recounted=serials.searchsorted([entry.serial for entry in entries]),
            overdue=_new_rows(expired, first_serial, before),
            withdrawals=[*{row.id: row for row in rows if isinstance(row, Tombstone)}.values()],
            frequencies=self.frequencies,
            participants=self.ledger.participants,
        )

    def parts(self) -> Iterator[Part]:
        for store in (self.frequencies, *self._maps, self.day):
            yield from store.parts()

    def load(self, parts: Mapping[str, bytes]) -> None:
        runs = []
        loaders = {"counts": self.frequencies.load} | {each.kind: each.load for each in self._maps}
        for name in sorted(parts):
            if load := loaders.get(name.partition("/")[0]):
                load(parts[name])
            elif name.startswith("articles/"):
                runs.append(self.intake.restore(parts[name]))
        self.restore_day(joined(runs))

    def restore_day(self, articles: Articles) -> None:
        """Fill an empty day with articles that the windows have counted already."""
        self.day.articles = articles
        self.day.by_id = {entry.row.id: entry for entry in articles.entries}
        self._count_in_day(articles, 1)

    def _take(self, rows: list[Row], recalled: Sequence[str]) -> Articles:
        """Apply the rows, and return the articles of the day that were replaced or withdrawn."""
        articles = [row for row in rows if isinstance(row, TermRow)]
        new = self.intake.prepare(articles, self.ledger.next_serial)
        self.ledger.next_serial += len(articles)
        arrivals = zip(new.entries, new.signatures.astype(np.uint8), strict=True)
        dropped = list(map(self._recall, recalled))
        for row in rows:
            if isinstance(row, TermRow):
                entry, signature = next(arrivals)
                dropped.append(self._take_article(entry, signature.tobytes()))
            elif isinstance(row, Engagement):
                self._take_count(row)
            else:
                dropped += self._withdraw(row.id)
        for article_id in recalled:
            if article_id in self.day.by_id:
                self.ledger.tally.articles -= 1  # it was counted when it first came
            else:
                self.ledger.participants.end(article_id)
        new.columns["time"] = [entry.row.time for entry in new.entries]
        gone = _NO_ARTICLES
        if serials := [entry.serial for entry in dropped if entry]:
            new = new.select(~np.isin(new.columns["serial"], serials))
            gone = self.day.remove(np.isin(self.day.articles.serials, serials))
            self._count(gone, -1)
        if new:
            if self._discounts_copies:
                new.columns["is_copy"] = find_copies(self.day.articles.signatures, new.signatures)
                new.columns["is_copy"] |= [entry.row.repeats_page for entry in new.entries]
            self._count(new, 1)
            self.day.articles = joined([self.day.articles, new])
        return gone

    def _take_article(self, entry: Entry, signature: bytes) -> Entry | None:
        """Register an arrival, and return the entry that is not wanted now, if there is one."""
        row, ledger, tally = entry.row, self.ledger, self.ledger.tally
        if row.time // HOUR < self.frequencies.first_hour:
            tally.too_old += 1
            return entry
        mark = mark_of(row, signature)
        article_id = resolve(self._marks, row.id, mark, ledger.aliases.get(row.id))
        if row.id in self._withdrawn or article_id in self._withdrawn:
            tally.repeats += 1
            return entry
        if article_id != row.id:
            ledger.aliases[row.id] = article_id
            row = replace(row, id=article_id)
        if (known := self.day.by_id.get(article_id)) is not None:
            ledger.participants.resend(article_id, row.time, row.participants)
            row = replace(row, time=known.row.time, participants=known.row.participants)
        if (known.row == row) if known else (article_id in self._marks):
            tally.repeats += 1
            return entry
        if known:
            tally.edits += 1
        else:
            tally.articles += 1
            ledger.participants.begin(article_id, row.time, row.participants)
            if early := self.early_counts.pop(article_id, ledger.now):
                ledger.participants.observe(article_id, *early)
        entry.row, self.day.by_id[article_id] = row, entry
        self._marks.put(article_id, mark, row.time // HOUR, ledger.now)
        return known

    def _recall(self, article_id: str) -> Entry | None:
        if entry := self.day.by_id.pop(article_id, None):
            self._marks.remove(article_id, entry.row.time // HOUR, self.ledger.now)
        return entry

    def _take_count(self, count: Engagement) -> None:
        self.ledger.tally.counts += 1
        if (article_id := self._meant(count.id)) in self.day.by_id:
            self.ledger.participants.observe(article_id, count.time, count.participants)
        elif count.id in self._marks:
            self.ledger.tally.unmatched += 1
        else:
            self.early_counts.hold(count.id, count.time, count.participants, self.ledger.now)

    def _withdraw(self, article_id: str) -> list[Entry]:
        """Bar an id, and return the entries of its article and of any that were made from it."""
        ledger, ids = self.ledger, [article_id]
        if article_id in self._marks:
            ledger.tally.withdrawals += 1
        else:
            ledger.tally.unmatched += 1
        if article_id not in self._withdrawn:
            self._withdrawn.put(article_id, b"", ledger.now // DAY, ledger.now)
        if article_id in ledger.aliases:
            ids = [each for each in self.day.by_id if given_id(each) == article_id]
        elif ledger.aliases.get(given := given_id(article_id)) == article_id:
            # The id that it was made from now means the latest of the others.
            others = (each for each in reversed(self.day.by_id) if each != article_id)
            ledger.aliases[given] = next((each for each in others if given_id(each) == given), "")
        for each in ids:
            ledger.participants.end(each)
        return [self.day.by_id.pop(each) for each in ids if each in self.day.by_id]

    def _meant(self, article_id: str) -> str:
        """Of two articles with one id, a count is for the later."""
        return self.ledger.aliases.get(article_id) or article_id

    def _expire(self, before: int) -> Articles:
        """Let the articles from before a time leave the day, and return them."""
        ledger, expired = self.ledger, _NO_ARTICLES
        ledger.tally.unmatched += self.early_counts.drop(before)
        if (old := self.day.articles.columns["time"] < before).any():
            expired = self.day.remove(old)
            self._count_in_day(expired, -1)
            for entry in expired.entries:
                del self.day.by_id[entry.row.id]
                ledger.participants.end(entry.row.id)
        ledger.aliases = {id_: to for id_, to in ledger.aliases.items() if to in self.day.by_id}
        return expired

    def _promote_copies(self, gone: Signatures) -> None:
        """Once an original has left the day, its first copy counts in its place."""
        day = self.day.articles
        copies = day.columns["is_copy"].nonzero()[0]
        if len(copies := copies[may_resemble(day.signatures[copies], gone)]):
            alike = may_resemble(day.signatures, day.signatures[copies]).nonzero()[0]
            first = alike[~find_copies(day.signatures[:0], day.signatures[alike])]
            if len(orphans := np.intersect1d(copies, first)):
                day.columns["is_copy"][orphans] = False
                self._count(day.take(orphans), 1)

    def _count(self, articles: Articles, sign: int) -> None:
        """Count articles in the windows and the day. A copy is no evidence, in either."""
        self._count_in_day(articles, sign)
        fresh = ~articles.columns["is_copy"]
        words = [entry.words for entry in compress(articles.entries, fresh)]
        hours = articles.columns["time"][fresh] // HOUR
        for start, end in pairwise([*run_starts(hours).tolist(), len(hours)]):
            slots = np.concatenate(words[start:end])
            self.frequencies.add(int(hours[start]), slots, end - start, sign)

    def _count_in_day(self, articles: Articles, sign: int) -> None:
        originals = compress(articles.entries, ~articles.columns["is_copy"])
        if words := [entry.words for entry in originals]:
            self.frequencies.add_to_day(np.concatenate(words), len(words), sign)


def _new_rows(expired: Articles, first_serial: int, before: Articles) -> list[TermRow]:
    """Return the articles that expired as they came. A last-minute edit is not one."""
    rows = [entry.row for entry in expired.entries if entry.serial >= first_serial]
    known = {row.id for row in before.rows} if rows else set()
    return [row for row in rows if row.id not in known]
