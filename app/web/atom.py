"""Alerts as an Atom feed."""

import re
from datetime import UTC, datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from hotvent.analysis.snapshots import Alert
from hotvent.analysis.text.links import is_web_address
from hotvent.config.channels import WHOLE_STREAM

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def atom_feed(alerts: list[Alert], site: str, channel: str) -> bytes:
    """Return the feed of alerts, which are newest first. `site` is the dashboard's address."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = alerts[0].at if alerts else datetime.fromtimestamp(0, UTC)
    title, query = "Hotvent", ""
    if channel != WHOLE_STREAM:
        title, query = f"Hotvent · {channel}", f"?channel={quote(channel)}"
    _add_texts(feed, id=f"{site}alerts.atom{query}", title=title, updated=updated.isoformat())
    _add_texts(SubElement(feed, "author"), name="Hotvent")
    SubElement(feed, "link", rel="self", href=f"{site}alerts.atom{query}")
    SubElement(feed, "link", href=f"{site}#/alerts{query}")
    feed.extend([_entry(alert, site) for alert in alerts])
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def _entry(alert: Alert, site: str) -> Element:
    entry = Element("entry")
    _add_texts(
        entry,
        id=f"urn:hotvent:alert:{quote(alert.id)}",
        title=alert.label,
        updated=alert.at.isoformat(),
        content="\n".join([" · ".join(alert.terms), *(link.text for link in alert.links)]),
    )
    page = f"topic/{quote(alert.topic_id)}" if alert.topic_id else "alerts"
    channel = f"channel={quote(alert.channel)}&" if alert.channel else ""
    SubElement(entry, "link", href=f"{site}#/{page}?{channel}at={quote(alert.at.isoformat())}")
    for category in (alert.kind, *alert.watchlists):
        SubElement(entry, "category", term=_clean(category))
    for link in alert.links:
        if is_web_address(link.url):
            SubElement(entry, "link", rel="related", href=_clean(link.url), title=_clean(link.text))
    return entry


def _add_texts(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _clean(text)


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
