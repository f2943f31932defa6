"""The words of a chat message. Headlines, terms and links come from strangers."""

import re
from collections.abc import Sequence
from urllib.parse import quote
from zoneinfo import ZoneInfo

from hotvent.analysis.snapshots import Alert, Sentence
from hotvent.analysis.text.links import is_web_address

# The id of a trial alert starts with this; a real one is hexadecimal.
TRIAL = "test-"

_PHRASES = {
    "zh": {
        "burst": "热点",
        "escalation": "升级",
        "watch": "关注",
        "test": "测试",
        "count": "24小时内{}篇",
    },
    "en": {
        "burst": "Burst",
        "escalation": "Escalation",
        "watch": "Watch",
        "test": "Test",
        "count": "{} in 24 hours",
    },
}
# Spaces of all kinds, control characters, and the marks that turn the direction of writing.
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def kind_of(alert: Alert) -> str:
    return "test" if alert.id.startswith(TRIAL) else alert.kind


def digest(alerts: Sequence[Alert], language: str, zone: ZoneInfo) -> str:
    """Return the alerts as plain text, a paragraph each, with no service's markup escaped yet."""
    return "\n\n".join(_paragraph(alert, _PHRASES[language], zone) for alert in alerts)


def _paragraph(alert: Alert, phrases: dict[str, str], zone: ZoneInfo) -> str:
    facts = [
        " / ".join(alert.terms),
        phrases["count"].format(alert.article_count) if alert.article_count else "",
        f"{alert.at.astimezone(zone):%m-%d %H:%M}",
        " ".join(alert.watchlists),
    ]
    lines = [
        f"【Hotvent {phrases[kind_of(alert)]}】{alert.label}",
        " · ".join(filter(None, facts)),
        *map(_link, alert.links),
    ]
    return "\n".join(_BREAKS.sub(" ", line).strip() for line in lines)


def _link(link: Sentence) -> str:
    # Percent-encoding keeps a link working where its @ or [ would be swapped as markup.
    url = quote(link.url, safe="%/:?#&=+,;!$'()*") if is_web_address(link.url) else ""
    return f"- {link.source} {link.text} {url}"
