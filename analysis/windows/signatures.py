"""MinHash signatures, which tell copies of a text, and edits of it, from other texts."""

import numpy as np
from numpy.typing import NDArray

from hotvent.analysis.arrays import Ints, Mask, may_be_among
from hotvent.analysis.text.bags import Bags

Signatures = NDArray[np.uint16]

HASHES = 32
COPY_LIKENESS = 0.75
_SAMPLE = 48
_MULTIPLIERS = np.full(HASHES, 0x9E3779B1, np.uint32).cumprod(dtype=np.uint32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def signatures_of(bags: Bags) -> Signatures:
    """Return a row for each text. Two rows agree about as much as the texts' words overlap."""
    sizes = np.diff(bags.bounds)
    signatures = np.zeros((len(sizes), HASHES), np.uint16)
    # A bag is in the order of its keys, so its first words are a fair sample.
    sample = np.minimum(np.arange(_SAMPLE)[:, None], sizes[sizes > 0] - 1)
    keys = bags.keys[bags.words[bags.bounds[:-1][sizes > 0] + sample]]
    hashes = (keys >> 16).astype(np.uint32)[:, :, None] * _MULTIPLIERS
    signatures[sizes > 0] = hashes.min(axis=0) >> 4
    return signatures


def may_resemble(signatures: Signatures, others: Signatures) -> Mask:
    """Mark every text that shares a band of four hashes with one of the others, and a few more."""
    bands, wanted = (
        each.view(np.uint64) * _MIXER >> np.uint64(48) for each in (signatures, others)
    )
    marked: Mask = may_be_among(bands, wanted).view(np.uint64).ravel() > 0  # eight bands a text
    return marked


def find_copies(earlier: Signatures, new: Signatures) -> Mask:
    """Mark each new text that nearly repeats an earlier one, or a new one before it."""
    earlier = earlier[may_resemble(earlier, new)]
    signatures = np.concatenate([earlier, new])
    # Texts that agree on a whole band of four hashes become neighbours in one sort.
    bands = signatures.view(np.uint64)
    salted = bands.copy()
    salted += np.arange(bands.shape[1], dtype=np.uint64)
    salted *= _MIXER
    low = np.uint64(2 ** len(signatures).bit_length() - 1)
    packed = (salted & ~low | np.arange(len(bands), dtype=np.uint64)[:, None]).ravel()
    packed.sort()
    pairs = ((packed[1:] ^ packed[:-1]) <= low).nonzero()[0]
    first: Ints = (packed[pairs] & low).view(np.int64)
    second: Ints = (packed[pairs + 1] & low).view(np.int64)
    is_new = (second >= len(earlier)) & (first < second)
    first, second = first[is_new], second[is_new]
    alike = (signatures.take(first, 0) == signatures.take(second, 0)).sum(
        1
    ) >= COPY_LIKENESS * HASHES
    copies = np.zeros(len(new), np.bool_)
    copies[second[alike] - len(earlier)] = True
    return copies
