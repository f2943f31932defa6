"""Notices a long text that goes unread, as when a body has a name that Hotvent does not know."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hotvent.streams.decoding.errors import BadRecord, quoted
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.decoding.text import plain_text

_LONG = 150
"""Bytes of UTF-8 in words: 50 Chinese characters, or about 30 English words."""
_LONGER = 1.5
_MOST_LOOKS, _MOST_NAMES, _MOST_CHARACTERS, _DEPTH = 200, 1000, 20_000, 3
# JSON, links and codes, and padding.
_NO_PROSE = re.compile(r"""^\[?\s*\{\s*["'].*|[!-~]{30,}|(.)\1{9,}""", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")


class UnreadTexts:
    """Reports each such field once, and stops checking a field after 200 long values."""

    def __init__(self) -> None:
        self._looks: Counter[str] = Counter()

    def notices(self, fields: Fields, keys: Iterable[str], title: str, text: str) -> Iterator[str]:
        """Yield a message for each of the keys that holds far more than was read."""
        shortest = max(_LONG // 3, len(text))
        for name, value in _long_texts(fields, keys, shortest, _DEPTH):
            if self._looks[name] >= _MOST_LOOKS or len(self._looks) >= _MOST_NAMES:
                continue
            self._looks[name] += 1
            with suppress(BadRecord):
                size = _prose_size(plain_text(value[:_MOST_CHARACTERS]))
                if size >= max(_LONG, _LONGER * max(_prose_size(title), _prose_size(text))):
                    self._looks[name] = _MOST_LOOKS
                    yield (
                        f"the long text in the field {quoted(name)} is not read; "
                        f"if it is the body, add --set input.fields.text={name[:80]}"
                    )


def _long_texts(
    fields: Fields, keys: Iterable[str], shortest: int, depth: int
) -> Iterator[tuple[str, str]]:
    for key in keys:
        value = fields[key]
        if isinstance(value, list):
            value = "\n".join(item for item in value if isinstance(item, str))
        if isinstance(value, str) and len(value) >= shortest:
            yield key, value
        elif isinstance(value, dict) and depth > 1:
            inner = _long_texts(value, value, shortest, depth - 1)
            yield from ((f"{key}.{name}", text) for name, text in inner)


def _prose_size(text: str) -> int:
    return len("".join(_WORD.findall(_NO_PROSE.sub("", text[:_MOST_CHARACTERS]))).encode())
