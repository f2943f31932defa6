"""What goes in: articles, their counts, and the term rows that the `Detector` takes."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

SECTION_SEPARATOR = ", "


class Author(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who wrote a post."""

    id: str = ""
    followers: int = 0


class Document(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A text whose date may be unknown, which is enough for keywords and summaries."""

    id: str
    title: str = ""
    text: str = ""
    published_at: datetime | None = None
    source: str = ""
    url: str = ""
    participants: int | None = None
    author: Author | None = None
    section: str = ""
    """Its desk or category, or several with commas between them."""

    @property
    def sections(self) -> list[str]:
        return self.section.split(SECTION_SEPARATOR) if self.section else []


class Article(Document, frozen=True, kw_only=True):
    """A news article or a post. Its date carries a zone."""

    published_at: datetime

    @property
    def time(self) -> int:
        return int(self.published_at.timestamp())


class Engagement(Struct, frozen=True, gc=False):
    """An article's running total of participants. It may come before the article."""

    id: str
    observed_at: datetime
    participants: int

    @property
    def time(self) -> int:
        return int(self.observed_at.timestamp())


class Tombstone(Struct, frozen=True, gc=False):
    """The withdrawal of an article."""

    id: str
    withdrawn_at: datetime

    @property
    def time(self) -> int:
        return int(self.withdrawn_at.timestamp())


class Watermark(Struct, frozen=True, gc=False):
    """A signal from the input that every tick up to `time` may close."""

    time: int


class TermRow(Struct, frozen=True, array_like=True, gc=False):
    """A segmented article. Times, here and throughout, are epoch seconds."""

    id: str
    time: int
    headline: str
    """The title, or the start of a post that has none."""
    lead: str
    """The start of the body; all of it under `method=paper`, whose terms may be anywhere."""
    tokens: bytes
    """The keys of all its tokens in order, the headline's first, as little-endian uint64."""
    headline_tokens: int
    source: str
    url: str
    participants: int | None
    author: Author | None
    folded: str = ""
    """The whole text after `fold`, then that of `meant`. Terms are searched for in it."""
    meant: "TermRow | None" = None
    """The row with names in place of their aliases, if it has any. It is counted, never quoted."""
    renamed_from: str | None = None
    repeats_page: bool = False
    """Its outlet has sent this page before, under another name or address. It is a copy."""

    @property
    def given_source(self) -> str:
        """The source as the input named it."""
        return self.source if self.renamed_from is None else self.renamed_from


def as_meant(rows: Iterable[TermRow]) -> list[TermRow]:
    return [row.meant or row for row in rows]


Record = Article | Engagement | Tombstone
Row = TermRow | Engagement | Tombstone
