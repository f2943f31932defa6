"""A file or standard input, gzipped or not, as UTF-8 bytes."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from gzip import BadGzipFile
from itertools import chain
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from hotvent.config.errors import HotventError
from hotvent.streams.decoding.errors import NOT_UTF8
from hotvent.streams.decoding.objects import MAX_BYTES, TOO_LARGE

STDIN = Path("-")
OnBytes = Callable[[int], None]

_CHUNK = 2**17
_GZIP, _WORKBOOKS = b"\x1f\x8b", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNREADABLE = {
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "the text is UTF-16; add --encoding utf-16",
    (b"Obj\x01", b"PAR1"): "this is Avro or Parquet; export it as JSON Lines or CSV",
    (b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9"): "only gzip is unpacked; unpack this file first",
}


class Source:
    """An open input. `head` is its start, to tell its format by; reading still begins at 0."""

    def __init__(self, path: Path, chunks: Iterator[bytes], encoding: str) -> None:
        self.name = "<stdin>" if path == STDIN else str(path)
        self.suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        head, chunks = _peek(chunks)
        if head.startswith(_GZIP):
            head, chunks = _peek(self._unzipped(chunks))
        self.is_workbook = head.startswith(_WORKBOOKS)
        if not self.is_workbook and codecs.lookup(encoding).name != "utf-8":
            chunks = self._transcoded(chunks, encoding)
        self.head = _first_lines(chunks).removeprefix(codecs.BOM_UTF8)
        for starts, cause in _UNREADABLE.items():
            if self.head.startswith(starts):
                raise self.error(1, cause)
        self.stream = _stream(chain([self.head], chunks))

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Yield each line and its number. One over the limit is cut just past it."""
        read_line = partial(self.stream.readline, MAX_BYTES + 1)
        for number, line in enumerate(iter(read_line, b""), 1):
            yield number, line.removeprefix(codecs.BOM_UTF8)  # of a file that was appended
            while len(line) > MAX_BYTES and not line.endswith(b"\n"):
                line = read_line()

    def text_lines(self) -> Iterator[str]:
        """Yield each line with its end, be that LF, CRLF or CR."""
        for number, line in self.lines():
            if len(line) > MAX_BYTES:
                raise self.error(number, TOO_LARGE)
            try:
                yield from map(bytes.decode, line.splitlines(keepends=True))
            except UnicodeDecodeError:
                raise self.error(number, NOT_UTF8) from None

    def text(self) -> Iterator[str]:
        """Yield the text in pieces of any length."""
        return self._decoded(_chunks(self.stream), "utf-8")

    def error(self, line: int, cause: str) -> HotventError:
        return HotventError(f"{self.name}:{line}: {cause}")

    def _unzipped(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        try:
            yield from _chunks(igzip.open(_stream(chunks)))  # type: ignore[no-untyped-call]
        except (EOFError, BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
            raise HotventError(f"{self.name} is a damaged gzip file: {error}") from None

    def _transcoded(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        from w3lib.encoding import resolve_encoding

        # What programs save as big5 or gb2312 has more characters than Python's codec of that name.
        if not codecs.lookup(encoding).name.startswith("utf"):
            encoding = resolve_encoding(encoding) or encoding
        return (text.encode(errors="replace") for text in self._decoded(chunks, encoding))

    def _decoded(self, chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
        line = 1
        try:
            for text in codecs.iterdecode(chunks, encoding):
                yield text
                line += text.count("\n")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            other = f"the text is not {encoding}; name its encoding with --encoding"
            raise self.error(line, NOT_UTF8 if encoding == "utf-8" else other) from None


@contextmanager
def open_source(path: Path, encoding: str, on_bytes: OnBytes | None = None) -> Iterator[Source]:
    """Open a file, or standard input for `-`. `on_bytes` gets the size of each chunk read."""
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        yield Source(path, _chunks(file, on_bytes), encoding)


def _chunks(file: IO[bytes], on_bytes: OnBytes | None = None) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK):
        if on_bytes:
            on_bytes(len(chunk))
        yield chunk


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    first = next(chunks, b"")
    return first, chain([first], chunks)


def _first_lines(chunks: Iterator[bytes]) -> bytes:
    """Take chunks until they hold one whole line that is not blank, or more than a record may."""
    head = b""
    while b"\n" not in head.lstrip() and len(head) <= MAX_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    return head


def _stream(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Joined(chunks), _CHUNK)


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
