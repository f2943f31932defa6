"""How records are read."""

from typing import Literal

from hotvent.config.values import Section


class FieldNames(Section, frozen=True):
    """Where each field is, if not under one of its usual names.

    Give a column, a path into nested JSON such as `user.id` or `links.0.href`, or `none` to leave
    the field unread.
    """

    id: str = ""
    """The article's id."""
    title: str = ""
    """The headline."""
    text: str = ""
    """The body, as plain text or HTML."""
    published_at: str = ""
    """When the article was published."""
    source: str = ""
    """The outlet or site."""
    section: str = ""
    """The desk or category, or a list of them."""
    url: str = ""
    """The link."""
    participants: str = ""
    """How many took part. Without it, comments, likes and reposts are added up."""
    comments: str = ""
    """The number of comments."""
    likes: str = ""
    """The number of likes."""
    reposts: str = ""
    """The number of reposts."""
    author: str = ""
    """The author's id or name."""
    followers: str = ""
    """The number of the author's followers."""
    observed_at: str = ""
    """When the counts of an engagement row were taken."""
    withdrawn_at: str = ""
    """When the article was withdrawn. A record that has it is a tombstone."""


class InputSettings(Section, frozen=True):
    """How records are read, from files and topics alike."""

    encoding: str = "utf-8"
    """The encoding of text files, such as `gb18030`, `big5` or `utf-16`."""
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    """The order of day, month and year in a date such as `01/02/2024`."""
    year: int = 0
    """The year of dates that name none, such as `08月01日 09:05`."""
    decimal_comma: bool = False
    """Whether counts are written the European way, so that `1.234` is over a thousand."""
    id_from_key: bool = False
    """Whether a Kafka record with no id takes its key as one."""
    fields: FieldNames = FieldNames()

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise ValueError(
                f"encoding must be a name such as utf-8 or gb18030, got {self.encoding!r}"
            ) from None
