"""A task's state in a Faust table: RocksDB on this worker, and a changelog on Kafka.

Parts are written first, then the manifest that names them, and only then are old parts deleted.
The changelog keeps that order, so whatever a crash cuts off, the last manifest is whole.
"""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from hotvent.agents.metrics import CHECKPOINT_BYTES
from hotvent.streams.kafka.messages import NeedsRebuild, unpack
from hotvent.streams.stored_parts import StoredParts

_CHANNEL_KEYS = b"channels/"
_CHUNK_BYTES = 2**19

Save = Callable[[Container[str]], Mapping[str, bytes | None]]


class Manifest(Struct, tag="manifest/1"):
    """One checkpoint."""

    offset: int = 0
    """The next message of the rows topic."""
    parts: dict[str, tuple[int, int]] = {}
    """The size and checksum of each part."""
    topic_id: str = ""
    """The id of the rows topic."""

    def chunks(self, prefix: bytes, name: str) -> dict[bytes, slice]:
        """Return where a part is stored. No other content is ever written under these keys."""
        size, checksum = self.parts[name]
        return {
            prefix + f"{name}/{checksum:x}/{start}".encode(): slice(start, start + _CHUNK_BYTES)
            for start in range(0, size, _CHUNK_BYTES)
        }


class Checkpoints:
    """Those of one partition, for one assignment: in between, another worker may have written.

    Write only with a current event of that partition. `keys` are all that the table holds. Faust
    finds and deletes keys across partitions, so those of a channel have a prefix.
    """

    def __init__(self, table: Any, partition: int, keys: Iterable[bytes]) -> None:
        self._table, self._store, self._partition = table, table.data, partition
        self._prefix = prefix = _CHANNEL_KEYS + b"%d/" % partition if partition else b""
        self._manifest_key = prefix + b"manifest"
        own = (key for key in keys if key.startswith(prefix))
        self._keys = {key for key in own if partition or not key.startswith(_CHANNEL_KEYS)}

    def manifest(self) -> Manifest:
        stored = self._store.get(self._manifest_key)
        return unpack(stored, Manifest) if stored else Manifest()

    def read(self, manifest: Manifest) -> StoredParts:
        def part(name: str) -> bytes:
            content = b"".join(
                self._store.get(key, b"") for key in manifest.chunks(self._prefix, name)
            )
            if xxh3_64_intdigest(content) != manifest.parts[name][1]:
                raise NeedsRebuild(f"the stored state is damaged at {name}")
            return content

        return StoredParts(manifest.parts, part)

    async def write(
        self, topic_id: str, offset: int, save: Save, still_ours: Callable[[], Awaitable[bool]]
    ) -> None:
        """Store the parts that the table lacks, and wait until Kafka has them.

        A worker that has lost its partition without knowing must not undo its successor's work,
        so `still_ours` is asked before each step.
        """
        previous, keys = self.manifest(), self._keys
        stored = {n for n in previous.parts if previous.chunks(self._prefix, n).keys() <= keys}
        manifest, chunks = Manifest(offset, topic_id=topic_id), dict[bytes, bytes | None]()
        for name, part in save(stored).items():
            if part is None:
                manifest.parts[name] = previous.parts[name]
            else:
                manifest.parts[name] = len(part), xxh3_64_intdigest(part)
                chunks |= {key: part[at] for key, at in manifest.chunks(self._prefix, name).items()}
        unwanted = keys.difference(
            [self._manifest_key], *(manifest.chunks(self._prefix, name) for name in manifest.parts)
        )
        for step in (
            chunks,
            {self._manifest_key: msgspec.msgpack.encode(manifest)},
            dict.fromkeys(unwanted),
        ):
            if not await still_ours():
                return
            await asyncio.gather(*(self._set(key, value) for key, value in step.items()))

    def _set(self, key: bytes, value: bytes | None) -> Awaitable[object]:
        """Do what `table[key] = value` does, but keep the receipt."""
        if value is None:
            del self._store[key]
            self._keys.remove(key)
        else:
            self._store[key] = value
            self._keys.add(key)
            CHECKPOINT_BYTES.inc(len(value))
        receipt: Awaitable[object] = self._table.send_changelog(self._partition, key, value)
        return receipt
