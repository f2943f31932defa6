"""The terms now in the windows, each with a slot in the count arrays."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask
from hotvent.analysis.text.lexicon import Lexicon, prior_frequency, prior_idf

_MERGED_SHARE = 1 / 8


class _Run(NamedTuple):
    """Sorted keys and their slots. The last key is above all others, and has slot 0."""

    keys: Keys = np.array([2**64 - 1], np.uint64)
    slots: Ints = np.zeros(1, np.int32)

    def find(self, keys: Keys) -> Ints:
        places = self.keys.searchsorted(keys)
        slots: Ints = self.slots.take(places) * (self.keys.take(places) == keys)
        return slots

    def slot_of(self, key: int) -> int:
        place = bisect_left(keys := self.keys.data, key)
        return self.slots.item(place) if keys[place] == key else 0

    def merged(self, keys: Keys, slots: Ints) -> "_Run":
        places = self.keys.searchsorted(keys)
        return _Run(np.insert(self.keys, places, keys), np.insert(self.slots, places, slots))


class Vocabulary:
    """Maps keys to slots. A restore numbers the slots anew, so no result may depend on them.

    Slot 0 stands for every unknown key. New keys go into a short run of their own, since an
    insertion copies its whole run.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._old, self._new = _Run(), _Run()
        self._found: dict[int, int] = {}
        self._free: Ints = np.empty(0, np.int32)
        self.keys: Keys = np.zeros(1, np.uint64)
        self.prior_idf: Floats = np.zeros(1, np.float32)
        self.prior_frequency: Floats = np.zeros(1, np.float32)
        self.is_stop: Mask = np.zeros(1, np.bool_)

    @property
    def capacity(self) -> int:
        return len(self.keys)

    def by_key(self) -> Ints:
        """Return the slots in use, in the order of their keys."""
        self._merge()
        return self._old.slots[:-1]

    def find(self, keys: Keys) -> Ints:
        return self._old.find(keys) + self._new.find(keys)

    def slot_of(self, key: int) -> int:
        if not (slot := self._found.get(key)):
            slot = self._found[key] = self._old.slot_of(key) or self._new.slot_of(key)
        return slot

    def enter(self, keys: Keys) -> Ints:
        """Return the slots of sorted, distinct keys, and give one to each that is new."""
        slots = self.find(keys)
        if len(new := keys[unknown := slots == 0]):
            self._reserve(len(new))
            taken, self._free = self._free[: len(new)], self._free[len(new) :]
            slots[unknown] = taken
            self.keys[taken] = new
            self.prior_idf[taken] = idf = prior_idf(new)
            self.prior_frequency[taken] = prior_frequency(idf)
            self.is_stop[taken] = self._lexicon.is_stop(new)
            self._new = self._new.merged(new, taken)
            if len(self._new.keys) > _MERGED_SHARE * len(self._old.keys):
                self._merge()
        return slots

    def keep(self, used: Mask) -> None:
        """Free every slot that is not marked."""
        slots, self._found = self.by_key(), {}
        kept = np.append(used.take(slots), True)
        self._free = np.concatenate([slots[~kept[:-1]], self._free])
        self._old = _Run(self._old.keys[kept], self._old.slots[kept])

    def _merge(self) -> None:
        if len(self._new.keys) > 1:
            self._old = self._old.merged(self._new.keys[:-1], self._new.slots[:-1])
            self._new = _Run()

    def _reserve(self, count: int) -> None:
        if count > len(self._free):
            added = count + self.capacity // 4
            fresh = np.arange(self.capacity, self.capacity + added, dtype=np.int32)
            self._free = np.concatenate([self._free, fresh])
            self.keys = np.pad(self.keys, (0, added))
            self.prior_idf = np.pad(self.prior_idf, (0, added))
            self.prior_frequency = np.pad(self.prior_frequency, (0, added))
            self.is_stop = np.pad(self.is_stop, (0, added))
