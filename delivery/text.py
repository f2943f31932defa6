"""The text of a chat message. Headlines, terms and links are untrusted input."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from hotvent.analysis.snapshots import Alert, Sentence
from hotvent.reports.document import one_line, safe_link

# The id of a trial alert starts with this; a real one starts with hexadecimal digits.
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
    channel = f" · {alert.channel}" if alert.channel else ""
    lines = [
        f"【Hotvent {phrases[kind_of(alert)]}{channel}】{alert.label}",
        " · ".join(filter(None, facts)),
        *map(_link, alert.links),
    ]
    return "\n".join(map(one_line, lines))


def _link(link: Sentence) -> str:
    return f"- {link.source} {link.text} {safe_link(link.url)}"
