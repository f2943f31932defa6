"""When to alert, and where to."""

import base64
import re
from collections import Counter
from datetime import time
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from hotvent.config.values import DAY, HOUR, Duration, Secret, Section, check_zone

Name = Annotated[str, Meta(pattern=r"^[\w-]{1,40}$")]
Word = Annotated[str, Meta(pattern=r"^[^\n]*\S[^\n]*$", max_length=100)]

_TIME = r"([01]?\d|2[0-3]):([0-5]\d)"
_MAILBOX = r"[\w%+'=-]+(\.[\w%+'=-]+)*@[\w-]+(\.[\w-]+)*"


class Watchlist(Section, frozen=True):
    """Names that alert when they burst against their own history, at any rank."""

    name: Name
    """What destinations call the list."""
    words: tuple[Word, ...]
    """Words or phrases."""


class Destination(Section, frozen=True):
    """A chat room, a mailbox or a program that is sent alerts and briefings."""

    name: Name
    """Its name in logs. What it has been sent is remembered under this name."""
    kind: Literal["feishu", "dingtalk", "wecom", "slack", "standard", "email"]
    """The service; `standard` is Standard Webhooks."""
    url: Secret
    """The webhook's address. For `email`, the server's: `smtps://HOST`, or `smtp://HOST` for
    STARTTLS."""
    secret: Secret = Secret("")
    """The signing secret: optional for `feishu` and `dingtalk`, required for `standard`. For
    `email`, the password, if the server wants one."""
    sender: str = ""
    """For `email`: the address that the mail is from."""
    recipients: tuple[str, ...] = ()
    """For `email`: the addresses that it goes to."""
    user: str = ""
    """For `email`: the name to log in with, if not `sender`."""
    briefings: tuple[str, ...] = ()
    """The times of day at which it gets the briefing, such as `["08:00", "17:30"]`."""
    kinds: tuple[Literal["burst", "escalation", "watch"], ...] = ("burst", "escalation", "watch")
    """The kinds of alert that it gets."""
    channels: tuple[str, ...] = ()
    """The channels whose alerts and briefings it gets. By default `all`, the whole stream, or
    every channel if that is switched off."""
    watchlists: tuple[str, ...] = ()
    """If any are named, it gets only alerts about the words of these watchlists."""
    mute: tuple[Word, ...] = ()
    """Words whose alerts it does not get, and whose stories its briefings leave out."""
    quiet_hours: str = ""
    """When alerts wait, such as `23:00-07:00`."""
    timezone: str = ""
    """The zone of its quiet hours, briefings and messages, if not Hotvent's own."""
    language: Literal["zh", "en"] = "zh"
    """The language of the words around the headlines."""
    per_minute: Annotated[int, Meta(ge=1)] | None = None
    """The most requests a minute, if not the service's published limit."""
    max_bytes: Annotated[int, Meta(ge=1000)] | None = None
    """The largest request body, if not the service's published limit."""

    def __post_init__(self) -> None:
        if self.kind == "email":
            self._check_email()
        elif not _is_address(self.url.reveal(), "http"):
            raise ValueError("url must be an address that starts with https:// or http://")
        elif self.sender or self.recipients or self.user:
            raise ValueError("sender, recipients and user are for the kind email; leave them out")
        if wrong := [text for text in self.briefings if not re.fullmatch(_TIME, text, re.ASCII)]:
            raise ValueError(f"briefings must be times of day, as 08:00, got {wrong[0]!r}")
        if self.secret and self.kind in ("wecom", "slack"):
            raise ValueError(f"{self.kind} does not sign its webhooks; leave secret out")
        if self.kind == "standard" and not self.signing_key:
            raise ValueError(
                "secret must be whsec_ and then base64; `openssl rand -base64 32` makes one"
            )
        if self.quiet_hours and len(set(self.quiet_minutes)) < 2:
            raise ValueError(
                f"quiet_hours must be two different times, as 23:00-07:00, got {self.quiet_hours!r}"
            )
        check_zone(self.timezone or "UTC")

    def _check_email(self) -> None:
        if not _is_address(self.url.reveal(), "smtp") or "@" in self.url.reveal():
            raise ValueError(
                "url must be smtps://HOST or smtp://HOST, with any :PORT, and with the login apart "
                "in user and secret"
            )
        if not (self.sender and self.recipients):
            raise ValueError("email needs a sender and recipients")
        for address in (self.sender, *self.recipients):
            if not re.fullmatch(_MAILBOX, address, re.ASCII):
                raise ValueError(f"expected an address such as desk@example.org, got {address!r}")
        if not (self.user + self.secret.reveal()).isascii():
            raise ValueError("user and secret must be ASCII")

    @property
    def briefing_times(self) -> list[time]:
        return [time.fromisoformat(text.zfill(5)) for text in self.briefings]

    @property
    def signing_key(self) -> bytes:
        """The key in a Standard Webhooks secret, or nothing if it holds none."""
        encoded = self.secret.reveal().removeprefix("whsec_").rstrip("=")
        try:
            return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        except ValueError:
            return b""

    @property
    def quiet_minutes(self) -> tuple[int, int]:
        """The start and end of the quiet hours, in minutes after midnight."""
        match = re.fullmatch(f"{_TIME} ?- ?{_TIME}", self.quiet_hours)
        if not match:
            return 0, 0
        return 60 * int(match[1]) + int(match[2]), 60 * int(match[3]) + int(match[4])


class AlertSettings(Section, frozen=True):
    """When to alert, and where to."""

    daily_limit: Annotated[int, Meta(ge=0)] = 15
    """The most story alerts in any 24 hours. Watched names alert on top of these."""
    mute: tuple[Word, ...] = ()
    """Words that silence an alert whose headline or terms hold one of them."""
    watchlists: tuple[Watchlist, ...] = ()
    """Tables with a `name` and `words`."""
    destinations: tuple[Destination, ...] = ()
    """Tables with a `name`, a `kind` and a `url`, and optionally a secret and routing."""
    backfill_after: Duration = Duration(HOUR)
    """An alert that is raised this long after its tick is history, and goes to no destination."""
    wait: Duration = Duration(7 * DAY)
    """How long an alert waits for a destination that is down."""

    def __post_init__(self) -> None:
        watchlists = [watchlist.name for watchlist in self.watchlists]
        for names in (watchlists, [destination.name for destination in self.destinations]):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"the name {twice[0]} is used twice; give each its own")
        for destination in self.destinations:
            if unknown := [name for name in destination.watchlists if name not in watchlists]:
                raise ValueError(
                    f"destination {destination.name} asks for the watchlist {unknown[0]}, "
                    "which is not in alerts.watchlists"
                )


def _is_address(url: str, scheme: str) -> bool:
    """Tell whether it has a host, and that scheme or its form with TLS."""
    try:
        parts = urlsplit(url)
        return parts.scheme in (scheme, f"{scheme}s") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
