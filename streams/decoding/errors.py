"""Why a record cannot be used."""

from hotvent.analysis.text.shortening import shortened
from hotvent.config.errors import HotventError

NOT_UTF8 = "the text is not UTF-8; name a file's encoding, as in --encoding gb18030"


class BadRecord(HotventError):
    """A record that cannot be used. The message is the cause."""


class NoText(BadRecord):
    """What a collector saves beside the texts, such as a lone picture or a notice of joining."""


class NoDate(BadRecord):
    """A date that stands for none, such as epoch zero."""


def quoted(value: object) -> str:
    """Return the start of a value for a message, with control characters escaped.

    >>> quoted("a\\nb"), len(quoted("x" * 999))
    ("'a\\\\nb'", 63)
    """
    return repr(shortened(str(value), 61))
