"""The terms now in the windows, each with a slot in the count arrays."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, locate
from hotvent.analysis.text.lexicon import Lexicon, prior_idf


class Vocabulary:
    """Maps keys to slots. A restore numbers the slots anew, so no result may depend on them."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._sorted_keys: Keys = np.empty(0, np.uint64)
        self.by_key: Ints = np.empty(0, np.int32)
        """The slots in use, in the order of their keys."""
        self._free: Ints = np.empty(0, np.int32)
        self.keys: Keys = np.empty(0, np.uint64)
        self.prior_idf: Floats = np.empty(0, np.float32)
        self.is_stop: Mask = np.empty(0, np.bool_)

    @property
    def capacity(self) -> int:
        return len(self.keys)

    def find(self, keys: Keys) -> tuple[Ints, Mask]:
        """Return the slot of each key, and whether it has one."""
        places, found = locate(self._sorted_keys, keys)
        return self.by_key[places] if len(self.by_key) else places, found

    def enter(self, keys: Keys) -> Ints:
        """Return the slots of sorted, distinct keys, and give one to each that is new."""
        slots, found = self.find(keys)
        if len(new := keys[~found]):
            self._reserve(len(new))
            taken, self._free = self._free[: len(new)], self._free[len(new) :]
            slots[~found] = taken
            self.keys[taken] = new
            self.prior_idf[taken] = prior_idf(new)
            self.is_stop[taken] = self._lexicon.is_stop(new)
            places = self._sorted_keys.searchsorted(new)
            self._sorted_keys = np.insert(self._sorted_keys, places, new)
            self.by_key = np.insert(self.by_key, places, taken)
        return slots.astype(np.int32)

    def keep(self, used: Mask) -> None:
        """Free every slot that is not marked."""
        kept = used[self.by_key]
        self._free = np.concatenate([self.by_key[~kept], self._free])
        self._sorted_keys, self.by_key = self._sorted_keys[kept], self.by_key[kept]

    def _reserve(self, count: int) -> None:
        if count > len(self._free):
            added = count + self.capacity // 4
            fresh = np.arange(self.capacity, self.capacity + added, dtype=np.int32)
            self._free = np.concatenate([self._free, fresh])
            self.keys = np.pad(self.keys, (0, added))
            self.prior_idf = np.pad(self.prior_idf, (0, added))
            self.is_stop = np.pad(self.is_stop, (0, added))
