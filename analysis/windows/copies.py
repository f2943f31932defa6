"""Near-duplicates, by MinHash with banding (Broder 1997; Leskovec et al., MMDS §3.4)."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from operator import eq
from struct import Struct

import numpy as np

from hotvent.analysis.text.bags import Bags
from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.multimap import Multimap

HASHES = 32
COPY_LIKENESS = 0.75
_SAMPLE = 48
_MULTIPLIERS = np.full(HASHES, 0x9E3779B1, np.uint32).cumprod(dtype=np.uint32)
_hashes, _bands = Struct(f"<{HASHES}H").unpack, Struct(HASHES // 4 * "8s").unpack


def signatures_of(bags: Bags) -> list[bytes]:
    """Return each text's MinHash signature, as `HASHES` uint16.

    The share of hashes on which two agree estimates the Jaccard index of the texts' words.
    """
    sizes = np.diff(bags.bounds)
    signatures = np.zeros((len(sizes), HASHES), "<u2")
    # A bag is in the order of its keys, so its first words are a fair sample.
    sample = np.minimum(np.arange(_SAMPLE)[:, None], sizes[sizes > 0] - 1)
    keys = bags.keys[bags.words[bags.bounds[:-1][sizes > 0] + sample]]
    hashes = (keys >> 16).astype(np.uint32)[:, :, None] * _MULTIPLIERS
    signatures[sizes > 0] = hashes.min(axis=0) >> 4
    return [row.tobytes() for row in signatures]


class CopyIndex:
    """Compares an article with the latest earlier ones that share a band of four hashes."""

    def __init__(self, entries: Mapping[int, Entry]) -> None:
        self._entries, self._by_band = entries, Multimap()

    def add(self, entry: Entry) -> bool:
        """Index an article, and tell whether it nearly repeats an earlier one."""
        add, serial = self._by_band.add, entry.serial
        return self._resembles(entry, {add(band, serial) for band in _bands(entry.signature)})

    def remove(self, entry: Entry) -> set[int]:
        """Forget an article, and return the serials of those that may have been its copies."""
        remove, serial = self._by_band.remove, entry.serial
        return set(filter(None, [remove(band, serial) for band in _bands(entry.signature)]))

    def has_original(self, entry: Entry) -> bool:
        bands = _bands(entry.signature)
        return self._resembles(entry, (s for band in bands for s in self._earlier(band, entry)))

    def _earlier(self, band: bytes, entry: Entry) -> Iterable[int]:
        return takewhile(entry.serial.__gt__, self._by_band.get(band))

    def _resembles(self, entry: Entry, serials: Iterable[int | None]) -> bool:
        for serial in serials:
            if serial is not None and serial != entry.serial:
                own, other = _hashes(entry.signature), _hashes(self._entries[serial].signature)
                if sum(map(eq, own, other)) >= COPY_LIKENESS * HASHES:
                    return True
        return False
