"""The stored form of the `Detector`: named parts, with arrays as little-endian bytes.

A part's name changes whenever its content does, so a store writes only the names that it lacks.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np
from xxhash import xxh3_64_hexdigest

FORMAT_VERSION = 2

Part = tuple[str, Callable[[], bytes]]
T = TypeVar("T")


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_array_bytes)


def unpack(part: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(part, type=kind)


def named_by_content(kind: str, content: bytes) -> Part:
    return f"{kind}/{xxh3_64_hexdigest(content)}", lambda: content


def changes(parts: Iterable[Part], stored: Container[str]) -> dict[str, bytes | None]:
    """Return each part's content by name, or None where that name is already stored."""
    return {name: None if name in stored else content() for name, content in parts}


def part_of(kind: str, parts: Mapping[str, bytes]) -> bytes | None:
    """Return the one part of a kind."""
    return next((parts[name] for name in parts if name.startswith(f"{kind}/")), None)


def _array_bytes(array: Any) -> bytes:
    return np.asarray(array, array.dtype.newbyteorder("<")).tobytes()
