"""Why a term was, or was not, hot."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from hotvent.analysis.channels import ChannelDetector
from hotvent.analysis.records import Record, Watermark
from hotvent.analysis.snapshots import Evidence, HotTerms, Tick, Topic
from hotvent.batch.pipeline import play_channels
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.history.answers import Reason
from hotvent.history.explainer import reason_for

_VERDICTS: dict[Reason, str] = {
    "listed": "hot, number {rank} on the list.",
    "blocked": "not listed, because the corrections block it.",
    "absent": "not hot, because no article of the last 24 hours holds it.",
    "usual": "not hot, because it is not much more frequent than its history predicts.",
    "named_otherwise": (
        "not listed, although it has risen: its topic goes by a name that fits better."
    ),
    "no_story": "not listed, although it has risen: its articles make no story that is hot enough.",
}


class Explanation(Struct):
    """A term at one tick, with the list that it was judged against."""

    evidence: Evidence
    topic: Topic | None
    hot_terms: HotTerms


def explain_term(
    items: Iterable[Record | Watermark],
    term: str,
    at: datetime | None,
    settings: Settings,
    channel: str = WHOLE_STREAM,
) -> Explanation:
    """Explain a term at the last tick up to `at`, or else at the tick where it did best."""
    detector, best = ChannelDetector(settings, channel), None
    if at:
        at = at if at.tzinfo else at.replace(tzinfo=settings.zone)
        items = _up_to(int(at.timestamp()), items)
    for tick in play_channels(items, settings, {channel: detector}):
        explanation = _explanation(tick, detector.evidence(term))
        if at or best is None or _sort_key(explanation) > _sort_key(best):
            best = explanation
    if best is None:
        raise HotventError(f"no tick had closed by {at}" if at else "there are no articles")
    return best


def explanation_lines(explanation: Explanation, settings: Settings) -> list[str]:
    evidence, hot_terms = explanation.evidence, explanation.hot_terms
    term, topic = evidence.term, explanation.topic
    windows = zip(term.counts, hot_terms.window_sizes, strict=True)
    estimated = " (estimated)" if term.estimated else ""
    where = f" in {hot_terms.channel}" if hot_terms.channel else ""
    lines = [
        f"{term.term}{where} at {hot_terms.at:%Y-%m-%d %H:%M %z}: {_verdict(explanation)}",
        "",
        f"last 24 hours     {term.articles} of {hot_terms.articles} articles, "
        f"against {term.expected:g} expected{estimated}",
        f"{f'{settings.windows.active} windows':18}"
        + ", ".join(f"{count} of {size}" for count, size in windows)
        + f" (oldest first){estimated}",
        f"time factor       {term.time_factor:g}",
    ]
    if evidence.rank:
        lines += [
            f"attention factor  {term.attention_factor:g}",
            f"score             {term.score:g}",
        ]
    if topic:
        lines += [
            f"topic             {topic.label}",
            f"                  {topic.id}, {topic.stage}, {topic.article_count} articles, "
            f"heat {topic.heat:g}, named {' / '.join(topic.terms)}",
        ]
    examples = [f"  {line.published_at:%m-%d %H:%M}  {line.text}" for line in evidence.examples]
    return [*lines, "", *examples] if examples else lines


def _up_to(until: int, items: Iterable[Record | Watermark]) -> Iterable[Record | Watermark]:
    for item in items:
        if isinstance(item, Watermark) and item.time >= until:
            yield Watermark(until)
            return
        yield item


def _explanation(tick: Tick, evidence: Evidence) -> Explanation:
    topics = {topic.id: topic for topic in tick.topics.topics}
    return Explanation(evidence, topics.get(evidence.term.topic_id or ""), tick.terms)


def _sort_key(explanation: Explanation) -> tuple[float, float, int]:
    evidence = explanation.evidence
    return evidence.term.score, evidence.burst, evidence.term.articles


def _verdict(explanation: Explanation) -> str:
    evidence, in_topic = explanation.evidence, bool(explanation.topic)
    reason = reason_for(
        evidence.rank, evidence.term.articles, evidence.burst, in_topic, evidence.blocked
    )
    return _VERDICTS[reason].format(rank=evidence.rank)
