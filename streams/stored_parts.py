"""Stored state that is read a part at a time: whole, it would double the memory of a restore."""

from collections.abc import Callable, Collection, Iterator, Mapping


class StoredParts(Mapping[str, bytes]):
    """Reads a part each time that it is asked for.

    >>> dict(StoredParts(["head"], str.encode)), StoredParts(["head"], str.encode).get("tail")
    ({'head': b'head'}, None)
    """

    def __init__(self, names: Collection[str], read: Callable[[str], bytes]) -> None:
        self._names, self._read = names, read

    def __getitem__(self, name: str) -> bytes:
        if name not in self._names:
            raise KeyError(name)
        return self._read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
