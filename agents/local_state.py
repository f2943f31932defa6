"""A worker's folder for RocksDB. It is a cache of the changelog, trusted only if it is sealed."""

import fcntl
import hashlib
import shutil
from itertools import count
from pathlib import Path

from xxhash import xxh3_64


class LocalState:
    """Takes the first folder under `root` that no other worker holds.

    RocksDB gets each write before Kafka does, so after a crash it may hold what Kafka never got.
    Only a clean stop leaves a seal; a folder that does not match its seal is emptied. The
    changelog's id is part of the seal, since a rebuild makes the folder meaningless.
    """

    def __init__(self, root: Path, changelog_id: str) -> None:
        root.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            self._lock = (root / f"worker-{number}.lock").open("w")
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                self._lock.close()
        self.folder, self._seal = root / f"worker-{number}", root / f"worker-{number}.seal"
        self._changelog_id = changelog_id
        self.reused = self._seal.exists() and self._seal.read_bytes() == self._fingerprint()
        self._seal.unlink(missing_ok=True)
        if not self.reused and self.folder.exists():
            shutil.rmtree(self.folder)

    def seal(self) -> None:
        """Call it once RocksDB is closed and Kafka has all that was written to it."""
        self._seal.write_bytes(self._fingerprint())

    def close(self) -> None:
        self._lock.close()

    def _fingerprint(self) -> bytes:
        total = xxh3_64(self._changelog_id.encode())
        for path in sorted(path for path in self.folder.rglob("*") if path.is_file()):
            with path.open("rb") as file:
                total.update(path.name.encode() + hashlib.file_digest(file, "sha1").digest())
        return total.digest()
