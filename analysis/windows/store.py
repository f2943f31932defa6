"""Takes a tick's rows into the day and the windows, and expires the old ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from hotvent.analysis.parts import Part
from hotvent.analysis.records import Row, TermRow, Tombstone
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.admission import Admission, WindowState
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, serial_of, words_of
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.intake import Intake, Vectorizer
from hotvent.analysis.windows.participants import Participants
from hotvent.analysis.windows.stored_day import day_parts, stored_entries
from hotvent.analysis.windows.vocabulary import Vocabulary
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

_SWEEP_EVERY = 12 * HOUR


class Update(NamedTuple):
    """The day after a tick, and how it changed."""

    now: int
    then: int
    """The end of the previous tick."""
    day: Day
    gone: list[Entry]
    """The articles that have left the day: they expired, or were edited or withdrawn."""
    recounted: list[Entry]
    """The articles that got a count."""
    overdue: list[TermRow]
    """New articles that are more than 24 hours old, and count in the windows alone."""
    withdrawals: list[Tombstone]
    frequencies: Frequencies
    participants: Participants

    @property
    def starts_an_hour(self) -> bool:
        return (self.now - 1) // HOUR != (self.then - 1) // HOUR


class WindowStore:
    """All that the `Detector` knows of the articles. It is bounded by TW."""

    def __init__(
        self,
        settings: Settings,
        lexicon: Lexicon,
        state: WindowState,
        vectorizer: Vectorizer,
        discounts_copies: bool,
    ) -> None:
        self.state, self.vectorizer = state, vectorizer
        self.vocabulary = Vocabulary(lexicon)
        self.frequencies = Frequencies(settings.windows, self.vocabulary, state.now)
        self.day = Day(discounts_copies)
        self.intake = Intake(self.vocabulary, vectorizer)
        self.admission = Admission(state, self.day.by_id, settings.history)

    def update(
        self,
        now: int,
        rows: list[Row],
        recalled: Sequence[str] = (),
        waiting: Iterable[TermRow] = (),
    ) -> Update:
        """Move on to `now` and take in the rows, which are in order of time.

        The `recalled` articles are first forgotten, so that the rows may bring them anew. Those
        `waiting` for later ticks are prepared in advance, which changes no result.
        """
        state, day = self.state, self.day
        then, state.now, first_serial = state.now, now, state.next_serial
        self.frequencies.advance(now)
        self.admission.advance(self.frequencies.first_hour)
        new, replaced = self._admit(rows, recalled, waiting)
        self._replace(replaced, new)
        expired = self._expire(now - DAY)
        if then // _SWEEP_EVERY != now // _SWEEP_EVERY:
            self._sweep()

        edited = {entry.row.id for entry in replaced}  # a last-minute edit is not overdue
        return Update(
            now,
            then,
            day,
            gone=[*replaced, *(entry for entry in expired if entry.serial < first_serial)],
            recounted=list(filter(None, map(day.by_id.get, self.admission.counted))),
            overdue=[e.row for e in expired if e.serial >= first_serial and e.row.id not in edited],
            withdrawals=[*{row.id: row for row in rows if isinstance(row, Tombstone)}.values()],
            frequencies=self.frequencies,
            participants=state.participants,
        )

    def parts(self) -> Iterator[Part]:
        for store in (self.frequencies, *self.admission.maps):
            yield from store.parts()
        yield from day_parts(self.day, self.vocabulary)

    def load(self, parts: Mapping[str, bytes]) -> None:
        loaders = {each.kind: each.load for each in self.admission.maps}
        loaders["counts"] = self.frequencies.load
        for name in sorted(parts):
            if load := loaders.get(name.partition("/")[0]):
                load(parts[name])
        self.restore_day(stored_entries(parts, self.vocabulary))

    def restore_day(self, entries: list[Entry]) -> None:
        """Fill an empty day with articles that the windows have counted already."""
        for entry in entries:
            self.day.add(entry, entry.is_copy)
        self._count_in_day(entries, 1)

    def _admit(
        self, rows: list[Row], recalled: Sequence[str], waiting: Iterable[TermRow]
    ) -> tuple[list[Entry], list[Entry]]:
        """Return the entries to add, and those of the day that the rows edit or withdraw."""
        first_serial = self.state.next_serial
        articles = [row for row in rows if isinstance(row, TermRow)]
        new = self.intake.entries(articles, first_serial, waiting)
        self.state.next_serial += len(new)
        dropped = self.admission.take(rows, new, recalled)
        replaced = sorted((e for e in dropped if e.serial < first_serial), key=serial_of)
        return [entry for entry in new if entry not in dropped], replaced

    def _replace(self, old: list[Entry], new: list[Entry]) -> None:
        """Take the `old` entries out of the day and the windows, and put the `new` ones in."""
        self._count(old, -1)
        promoted = self.day.remove(old)
        self._count(promoted, 1)
        for entry in new:
            self.day.add(entry)
        self._count(new, 1)
        self.vectorizer.weigh(new, self.frequencies)

    def _expire(self, before: int) -> list[Entry]:
        """Take older entries out of the day, and return them. They stay counted in the windows."""
        expired = self.day.older_than(before)
        self._count_in_day(expired, -1)
        promoted = self.day.remove(expired)
        self._count(promoted, 1)
        self.admission.expire(expired)
        return expired

    def _sweep(self) -> None:
        """Free the slots of unused words. Those of copies are in use, though not counted."""
        self.intake.forget()
        self.frequencies.sweep(held=words_of(map(self.day.entries.__getitem__, self.day.copies)))

    def _count(self, entries: list[Entry], sign: int) -> None:
        """Count articles in the windows and the day. Copies are counted in neither."""
        originals = (entry for entry in entries if not entry.is_copy)
        for hour, run in groupby(originals, lambda entry: entry.row.time // HOUR):
            words = words_of(same := list(run))
            self.frequencies.add(hour, words, len(same), sign)
            self.frequencies.add_to_day(words, len(same), sign)

    def _count_in_day(self, entries: list[Entry], sign: int) -> None:
        if originals := [entry for entry in entries if not entry.is_copy]:
            self.frequencies.add_to_day(words_of(originals), len(originals), sign)
