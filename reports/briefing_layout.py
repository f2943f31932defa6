"""A briefing as a document: in full, and cut down for a chat room."""

from collections.abc import Iterator

from hotvent.analysis.snapshots import Assignment, Sentence
from hotvent.analysis.text.shortening import shortened
from hotvent.reports.briefing import Briefing, Watch
from hotvent.reports.document import (
    Block,
    Chart,
    Document,
    Heading,
    Items,
    Note,
    Table,
    Text,
    facts,
)
from hotvent.reports.story import Story
from hotvent.reports.wording import Wording

_MOST_IN_FULL, _MOST_LEFT = 10, 10


def briefing_document(briefing: Briefing, say: Wording) -> Document:
    compared = briefing.compared_with and say("compared_with", say.time(briefing.compared_with))
    blocks: list[Block] = [
        Note(facts(say("day_articles", briefing.articles), compared, say.zone_note)),
        Heading(2, Text(say("top"))),
        *(block for story in briefing.stories[:_MOST_IN_FULL] for block in _story(story, say)),
        *_others(briefing.stories[_MOST_IN_FULL:], say),
        *([] if briefing.stories else [Note(say("quiet"))]),
        *(_changes(briefing, say) if compared else [Note(say("no_yesterday"))]),
        *_left(briefing.left, say),
    ]
    if briefing.watches:
        blocks += [Heading(2, Text(say("watchlists"))), Note(say("mentions"))]
        blocks += (block for watch in briefing.watches for block in _watch(watch, say))
    return Document(say.title("briefing", say.now), blocks)


def short_documents(briefing: Briefing, say: Wording) -> Iterator[Document]:
    """Yield ever shorter forms: sentences go first, then links from the last up, then stories."""
    count = min(len(briefing.stories), _MOST_IN_FULL)
    yield _short(briefing, say, count, links=count, sentences=1)
    for links in range(count, -1, -1):
        yield _short(briefing, say, count, links)
    for stories in range(count - 1, -1, -1):
        yield _short(briefing, say, stories, links=0)
    yield Document(say.title("briefing", say.now), [])


def quoted(sentence: Sentence, say: Wording) -> Text:
    remark = facts(sentence.source, say.time(sentence.published_at))
    return Text(sentence.text, sentence.url, remark, is_quote=bool(remark))


def cited(article: Assignment, say: Wording) -> Text:
    remark = facts(article.source, say.time(article.published_at))
    return Text(article.title or article.lead, article.url, remark)


def _story(story: Story, say: Wording) -> Iterator[Block]:
    topic = story.topic
    yield Heading(3, Text(f"{story.rank}. {topic.label}", story.url))
    yield Note(
        facts(
            story.change in ("new", "back") and say(story.change or ""),
            say(topic.stage),
            say("day_articles", topic.article_count),
            topic.source_count and say("n_sources", topic.source_count),
            topic.participants and say("n_participants", topic.participants),
            story.first_reported_at and say("first_at", say.time(story.first_reported_at)),
            " / ".join(topic.terms[:3]),
        )
    )
    yield Chart(story.timeline, is_small=True)
    yield Items([quoted(sentence, say) for sentence in topic.summary])


def _others(stories: list[Story], say: Wording) -> Iterator[Block]:
    if stories:
        yield Heading(2, Text(say("also_listed")))
        yield Table(
            [say("rank"), say("headline"), say("day_count")],
            [
                [str(story.rank), Text(story.topic.label, story.url), story.topic.article_count]
                for story in stories
            ],
        )


def _changes(briefing: Briefing, say: Wording) -> Iterator[Block]:
    new, grew = [], []
    for story in briefing.stories:
        topic, place = story.topic, say("place", story.rank)
        if story.change in ("new", "back"):
            back = story.change == "back" and say("back")
            remark = facts(place, back, say("entered_at", say.time(topic.entered_at)))
            new.append(Text(topic.label, story.url, remark))
        elif story.change == "grew":
            remark = facts(place, say("from_to", story.count_before, topic.article_count))
            grew.append(Text(topic.label, story.url, remark))
    for name, texts in (("section_new", new), ("section_grew", grew)):
        yield Heading(2, Text(say(name)))
        yield Items(texts) if texts else Note(say("none"))


def _left(stories: list[Story], say: Wording) -> Iterator[Block]:
    texts = [
        Text(
            story.topic.label,
            story.url,
            facts(
                story.total and say("all_articles", story.total),
                story.left_at and say("left_at", say.time(story.left_at)),
            ),
        )
        for story in stories[:_MOST_LEFT]
    ]
    yield Heading(2, Text(say("section_left")))
    yield Items(texts) if texts else Note(say("none"))
    if len(stories) > _MOST_LEFT:
        yield Note(say("more", len(stories) - _MOST_LEFT))


def _watch(watch: Watch, say: Wording) -> Iterator[Block]:
    yield Heading(3, Text(watch.name))
    yield Table(
        [say("word"), say("last_day"), say("day_before")],
        [
            [one.word, one.count, "" if one.count_before is None else one.count_before]
            for one in watch.words
        ],
    )
    yield Items([cited(article, say) for article in watch.latest])


def _short(
    briefing: Briefing, say: Wording, stories: int, links: int, sentences: int = 0
) -> Document:
    blocks: list[Block] = [Note(facts(say("day_articles", briefing.articles), say.zone_note))]
    for place, story in enumerate(briefing.stories[:stories]):
        topic = story.topic
        change = story.change in ("new", "back", "grew") and say(story.change or "")
        remark = facts(change, say("n_articles", topic.article_count))
        label = f"{story.rank}. {shortened(topic.label, 120)}"
        blocks.append(Heading(3, Text(label, story.url if place < links else "", remark)))
        others = [Text(one.text) for one in topic.summary if one.text != topic.label]
        blocks.append(Items(others[:sentences]))
    if not briefing.stories:
        blocks.append(Note(say("quiet")))
    elif stories < len(briefing.stories):
        blocks.append(Note(say("more", len(briefing.stories) - stories)))
    left = [Text(shortened(story.topic.label, 60)) for story in briefing.left[: min(3, stories)]]
    if left:
        blocks += [Heading(2, Text(say("section_left"))), Items(left)]
    if briefing.watches:
        counts = [
            Text(watch.name, remark=_counts(watch) or say("n_articles", 0))
            for watch in briefing.watches
        ]
        blocks += [Heading(2, Text(say("watchlists"), remark=say("last_day"))), Items(counts)]
    return Document(say.title("briefing", say.now), blocks)


def _counts(watch: Watch) -> str:
    most = sorted(watch.words, key=lambda one: -one.count)[:5]
    return facts(*(f"{one.word} {one.count}" for one in most if one.count))
