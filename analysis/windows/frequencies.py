"""Rolling document frequencies: per AD window, and for the last 24 hours."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, grouped, sum_by
from hotvent.analysis.parts import Part, pack, unpack
from hotvent.analysis.windows.vocabulary import Vocabulary
from hotvent.config.detection import WindowSettings
from hotvent.config.values import DAY, HOUR

_THINNEST = 0.25


class Counts(NamedTuple):
    """The document frequencies of some terms. Rows are windows, oldest first."""

    windows: Ints
    window_sizes: list[int]
    day: Ints
    """The last 24 hours, which are also part of the last window."""
    day_size: int


class WordCounts(NamedTuple):
    """The `Counts` of one word."""

    key: int
    windows: list[int]
    window_sizes: list[int]
    day: int
    day_size: int


class _HourCounts:
    """What the articles of one hour added to their window."""

    def __init__(self) -> None:
        self.size = 0
        self.revision = 0
        self.added: list[Ints] = []
        """Slots that count one more each time they occur."""
        self.counted: list[tuple[Ints, Ints]] = []
        """Slots, and a count for each."""

    def totals(self) -> tuple[Ints, Ints]:
        """Merge the changes so far into one count for each slot, and return those."""
        if self.added:
            slots, counts = np.unique(np.concatenate(self.added), return_counts=True)
            self.added, self.counted = [], [*self.counted, (slots, counts.astype(np.int32))]
        if len(self.counted) > 1:
            slots, counts = map(np.concatenate, zip(*self.counted, strict=True))
            slots, places = grouped(slots)
            sums = sum_by(places, counts).astype(np.int32)
            self.counted = [(slots[sums != 0], sums[sums != 0])]
        return self.counted[0]


class Frequencies:
    """Counts articles by the hour, and moves each hour through the windows as it ages."""

    def __init__(self, settings: WindowSettings, vocabulary: Vocabulary, now: int = 0) -> None:
        self._vocabulary = vocabulary
        self._span = settings.active // HOUR
        self._sizes = [0] * (settings.total // settings.active)
        self._table: Ints = np.zeros((0, len(self._sizes) + 1), np.int32)
        """A row for each slot: its counts in the windows, then in the day."""
        self._day_size = 0
        self._hours: dict[int, _HourCounts] = {}
        self._now = now
        self._hour = (now - 1) // HOUR
        self._oldest_hour = math.inf

    def __bool__(self) -> bool:
        return bool(self._hours)

    @property
    def first_hour(self) -> int:
        """The oldest hour that the windows cover."""
        return self._hour - self._span * len(self._sizes) + 1

    @property
    def window_sizes(self) -> list[int]:
        return self._sizes.copy()

    @property
    def history_hours(self) -> int:
        """`min(age of the oldest hour, 24 × (1 + earlier articles / (_THINNEST × the day's)))`.

        The second term keeps a few stray old articles from counting as a long history.
        """
        age = max(self._hour + 1 - self._oldest_hour, 0)
        days = (sum(self._sizes) - self._day_size) / (_THINNEST * max(self._day_size, 1))
        return int(min(age, DAY // HOUR * (1 + days)))

    def hourly_sizes(self, hours: int) -> list[int]:
        """Return the articles in each of the last hours, the oldest first."""
        found = map(self._hours.get, range(self._hour + 1 - hours, self._hour + 1))
        return [hour.size if hour else 0 for hour in found]

    def advance(self, now: int) -> None:
        """Let the windows end at `now`."""
        before, self._hour, self._now = self._hour, (now - 1) // HOUR, now
        span, passed = self._span, self._hour - before
        if not passed:
            return
        for hour in [hour for hour in self._hours if (before - hour) % span + passed >= span]:
            (slots, counts), size = self._hours[hour].totals(), self._hours[hour].size
            self._count(self._window(hour, before), slots, -counts, -size)
            if hour >= self.first_hour:
                self._count(self._window(hour, self._hour), slots, counts, size)
            else:
                del self._hours[hour]
        self._oldest_hour = min(self._hours, default=math.inf)
        for each in [each for each in self._hours.values() if each.added]:
            each.totals()  # the merged counts take much less memory

    def sweep(self, held: Ints) -> None:
        """Drop from the vocabulary every term that is neither in the windows nor `held`."""
        self._fit()
        used = self._table @ np.ones(self._table.shape[1], np.int32) > 0
        used[held] = True
        self._vocabulary.keep(used)

    def add(self, hour: int, slots: Ints, articles: int, sign: int = 1) -> None:
        """Count, or with a `sign` of -1 take back, the terms of some articles of one hour."""
        changed = self._add(hour, slots, np.int32(sign), sign * articles, self._now)
        if sign > 0:
            changed.added.append(slots)
        else:
            changed.counted.append((slots, np.full(len(slots), sign, np.int32)))

    def add_to_day(self, slots: Ints, articles: int, sign: int = 1) -> None:
        self._fit()
        np.add.at(self._table[:, -1], slots, np.int32(sign))
        self._day_size += sign * articles

    def of_slots(self, slots: Ints) -> Counts:
        self._fit()
        columns = self._table.take(slots, axis=0).T.copy()
        return Counts(columns[:-1], self._sizes.copy(), columns[-1], self._day_size)

    def totals(self, slots: Ints) -> Ints:
        """Return the articles in all of TW that hold each term."""
        totals: Ints = np.add.reduce(self.of_slots(slots).windows)
        return totals

    def prior_idf(self, slots: Ints) -> Floats:
        return self._vocabulary.prior_idf.take(slots)

    def prior_frequency(self, slots: Ints) -> Floats:
        return self._vocabulary.prior_frequency.take(slots)

    def keys(self, slots: Ints) -> Keys:
        return self._vocabulary.keys.take(slots)

    def of_keys(self, keys: Keys) -> Counts:
        """Return the counts of any keys; those of an unknown one are zero."""
        return self.of_slots(self._vocabulary.find(keys))

    def of_word(self, key: int) -> WordCounts:
        self._fit()
        *windows, day = self._table[self._vocabulary.slot_of(key)].tolist()
        return WordCounts(key, windows, self._sizes, day, self._day_size)

    def parts(self) -> Iterator[Part]:
        for number, hour in self._hours.items():
            yield f"counts/{number}/{hour.revision}", partial(self._pack, number)

    def load(self, part: bytes) -> None:
        number, revision, size, keys, counts = unpack(part, tuple[int, int, int, bytes, bytes])
        slots = self._vocabulary.enter(np.frombuffer(keys, "<u8"))
        counted = slots, np.frombuffer(counts, "<i4")
        self._add(number, *counted, size, revision).counted.append(counted)

    def _pack(self, number: int) -> bytes:
        hour = self._hours[number]
        slots, counts = hour.totals()
        keys = self._vocabulary.keys[slots]
        order = keys.argsort()
        return pack((number, hour.revision, hour.size, keys[order], counts[order]))

    def _add(
        self, hour: int, slots: Ints, counts: Ints | np.int32, size: int, revision: int
    ) -> _HourCounts:
        self._fit()
        if hour not in self._hours:
            self._hours[hour], self._oldest_hour = _HourCounts(), min(self._oldest_hour, hour)
        changed = self._hours[hour]
        changed.size, changed.revision = changed.size + size, revision
        self._count(self._window(hour, self._hour), slots, counts, size)
        return changed

    def _count(self, window: int, slots: Ints, counts: Ints | np.int32, size: int) -> None:
        np.add.at(self._table[:, window], slots, counts)
        self._sizes[window] += size

    def _window(self, hour: int, newest: int) -> int:
        return len(self._sizes) - 1 - (newest - hour) // self._span

    def _fit(self) -> None:
        if missing := self._vocabulary.capacity - len(self._table):
            self._table = np.pad(self._table, ((0, missing), (0, 0)))
