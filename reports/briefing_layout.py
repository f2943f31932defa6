"""A briefing as a document: in full, and cut down for a chat room."""

from collections.abc import Iterator

from hotvent.analysis.snapshots import Assignment, Sentence
from hotvent.analysis.text.shortening import shortened
from hotvent.reports.briefing import Briefing, WatchlistCounts
from hotvent.reports.document import (
    Block,
    Chart,
    Heading,
    Items,
    Note,
    ReportDocument,
    Table,
    Text,
    facts,
)
from hotvent.reports.entries import TopicEntry
from hotvent.reports.wording import Wording

_MOST_IN_FULL, _MOST_LEFT = 10, 10


def briefing_document(briefing: Briefing, say: Wording) -> ReportDocument:
    compared = briefing.compared_with and say("compared_with", say.time(briefing.compared_with))
    blocks: list[Block] = [
        Note(facts(say("day_articles", briefing.articles), compared, say.zone_note)),
        Heading(2, Text(say("top"))),
        *(block for entry in briefing.entries[:_MOST_IN_FULL] for block in _entry(entry, say)),
        *_others(briefing.entries[_MOST_IN_FULL:], say),
        *([] if briefing.entries else [Note(say("quiet"))]),
        *(_changes(briefing, say) if compared else [Note(say("no_yesterday"))]),
        *_left(briefing.left, say),
    ]
    if briefing.watchlists:
        blocks += [Heading(2, Text(say("watchlists"))), Note(say("mentions"))]
        blocks += (
            block for watchlist in briefing.watchlists for block in _watchlist(watchlist, say)
        )
    return ReportDocument(say.title("briefing", say.now), blocks)


def short_documents(briefing: Briefing, say: Wording) -> Iterator[ReportDocument]:
    """Yield ever shorter forms: sentences go first, then links from the last up, then topics."""
    count = min(len(briefing.entries), _MOST_IN_FULL)
    yield _short(briefing, say, count, links=count, sentences=1)
    for links in range(count, -1, -1):
        yield _short(briefing, say, count, links)
    for entries in range(count - 1, -1, -1):
        yield _short(briefing, say, entries, links=0)
    yield ReportDocument(say.title("briefing", say.now), [])


def quoted(sentence: Sentence, say: Wording) -> Text:
    remark = facts(sentence.source, say.time(sentence.published_at))
    return Text(sentence.text, sentence.url, remark, is_quote=bool(remark))


def cited(article: Assignment, say: Wording) -> Text:
    remark = facts(article.source, say.time(article.published_at))
    return Text(article.title or article.lead, article.url, remark)


def _entry(entry: TopicEntry, say: Wording) -> Iterator[Block]:
    topic = entry.topic
    yield Heading(3, Text(f"{entry.rank}. {topic.label}", entry.url))
    yield Note(
        facts(
            entry.change in ("new", "back") and say(entry.change or ""),
            say(topic.stage),
            say("day_articles", topic.article_count),
            topic.source_count and say("n_sources", topic.source_count),
            topic.participants and say("n_participants", topic.participants),
            entry.first_reported_at and say("first_at", say.time(entry.first_reported_at)),
            " / ".join(topic.terms[:3]),
        )
    )
    yield Chart(entry.timeline, is_small=True)
    yield Items([quoted(sentence, say) for sentence in topic.summary])


def _others(entries: list[TopicEntry], say: Wording) -> Iterator[Block]:
    if entries:
        yield Heading(2, Text(say("also_listed")))
        yield Table(
            [say("rank"), say("headline"), say("day_count")],
            [
                [str(entry.rank), Text(entry.topic.label, entry.url), entry.topic.article_count]
                for entry in entries
            ],
        )


def _changes(briefing: Briefing, say: Wording) -> Iterator[Block]:
    new, grew = [], []
    for entry in briefing.entries:
        topic, place = entry.topic, say("place", entry.rank)
        if entry.change in ("new", "back"):
            back = entry.change == "back" and say("back")
            remark = facts(place, back, say("entered_at", say.time(topic.entered_at)))
            new.append(Text(topic.label, entry.url, remark))
        elif entry.change == "grew":
            remark = facts(place, say("from_to", entry.count_before, topic.article_count))
            grew.append(Text(topic.label, entry.url, remark))
    for name, texts in (("section_new", new), ("section_grew", grew)):
        yield Heading(2, Text(say(name)))
        yield Items(texts) if texts else Note(say("none"))


def _left(entries: list[TopicEntry], say: Wording) -> Iterator[Block]:
    texts = [
        Text(
            entry.topic.label,
            entry.url,
            facts(
                entry.total and say("all_articles", entry.total),
                entry.left_at and say("left_at", say.time(entry.left_at)),
            ),
        )
        for entry in entries[:_MOST_LEFT]
    ]
    yield Heading(2, Text(say("section_left")))
    yield Items(texts) if texts else Note(say("none"))
    if len(entries) > _MOST_LEFT:
        yield Note(say("more", len(entries) - _MOST_LEFT))


def _watchlist(watchlist: WatchlistCounts, say: Wording) -> Iterator[Block]:
    yield Heading(3, Text(watchlist.name))
    yield Table(
        [say("word"), say("last_day"), say("day_before")],
        [
            [one.word, one.count, "" if one.count_before is None else one.count_before]
            for one in watchlist.words
        ],
    )
    yield Items([cited(article, say) for article in watchlist.latest])


def _short(
    briefing: Briefing, say: Wording, entries: int, links: int, sentences: int = 0
) -> ReportDocument:
    blocks: list[Block] = [Note(facts(say("day_articles", briefing.articles), say.zone_note))]
    for place, entry in enumerate(briefing.entries[:entries]):
        topic = entry.topic
        change = entry.change in ("new", "back", "grew") and say(entry.change or "")
        remark = facts(change, say("n_articles", topic.article_count))
        label = f"{entry.rank}. {shortened(topic.label, 120)}"
        blocks.append(Heading(3, Text(label, entry.url if place < links else "", remark)))
        others = [Text(one.text) for one in topic.summary if one.text != topic.label]
        blocks.append(Items(others[:sentences]))
    if not briefing.entries:
        blocks.append(Note(say("quiet")))
    elif entries < len(briefing.entries):
        blocks.append(Note(say("more", len(briefing.entries) - entries)))
    left = [Text(shortened(entry.topic.label, 60)) for entry in briefing.left[: min(3, entries)]]
    if left:
        blocks += [Heading(2, Text(say("section_left"))), Items(left)]
    if briefing.watchlists:
        counts = [
            Text(watchlist.name, remark=_counts(watchlist) or say("n_articles", 0))
            for watchlist in briefing.watchlists
        ]
        blocks += [Heading(2, Text(say("watchlists"), remark=say("last_day"))), Items(counts)]
    return ReportDocument(say.title("briefing", say.now), blocks)


def _counts(watchlist: WatchlistCounts) -> str:
    most = sorted(watchlist.words, key=lambda one: -one.count)[:5]
    return facts(*(f"{one.word} {one.count}" for one in most if one.count))
