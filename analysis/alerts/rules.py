"""What the alerts of stories and of watched names have in common."""

from datetime import datetime

from xxhash import xxh3_64_hexdigest

from hotvent.config.values import HOUR

HISTORY_HOURS = 48
"""The history that a z-score needs: the last day, and one earlier day to compare it with."""
GROWTH, PAUSE = 3, 3 * HOUR
LINKS = 3


def has_escalated(seconds_since: int, size_then: int, size_now: int) -> bool:
    """Tell whether a burst has clearly outgrown its last alert.

    >>> has_escalated(4 * HOUR, 5, 15), has_escalated(4 * HOUR, 5, 14), has_escalated(HOUR, 5, 50)
    (True, False, False)
    """
    return seconds_since >= PAUSE and size_now >= GROWTH * size_then


def alert_id(kind: str, subject: str, at: datetime) -> str:
    """Return an id by which the same alert is recognised when a crash has it raised again."""
    return xxh3_64_hexdigest(f"{kind}/{subject}/{at.timestamp():.0f}".encode())
