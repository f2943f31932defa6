"""How feeds are polled."""

from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from hotvent.config.values import HOUR, MINUTE, Duration, Section


class FeedSettings(Section, frozen=True):
    """How feeds are polled."""

    interval: Duration = Duration(5 * MINUTE)
    """The pause between two requests to a feed that works."""
    longest_backoff: Duration = Duration(HOUR)
    """The pause doubles with each failure, up to this."""
    timeout: Duration = Duration(30)
    """How long one download may take in all."""
    max_bytes: Annotated[int, Meta(ge=1)] = 16 * 2**20
    """How large one download may be, after decompression."""
    timezones: tuple[str, ...] = ()
    """Zones for feeds whose dates name none, or `CST`, as `HOST=ZONE`; otherwise `timezone`."""
    encodings: tuple[str, ...] = ()
    """Encodings for feeds that declare a wrong one, as `HOST=gb18030`."""

    def __post_init__(self) -> None:
        if not (self.interval and self.timeout):
            raise ValueError("interval and timeout must be at least 1s")
        try:
            for zone in by_host(self.timezones).values():
                ZoneInfo(zone)
            for encoding in by_host(self.encodings).values():
                "".encode(encoding)
        except (LookupError, ValueError, OSError):
            raise ValueError(
                "timezones take entries such as example.org=Asia/Taipei, "
                "and encodings such as example.org=big5"
            ) from None


def by_host(entries: tuple[str, ...]) -> dict[str, str]:
    pairs = (entry.split("=", 1) for entry in entries)
    return {host.strip().lower(): value.strip() for host, value in pairs}
