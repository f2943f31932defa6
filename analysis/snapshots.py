"""What comes out: the hot terms, hot topics and alerts of a tick."""

from datetime import datetime
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from hotvent.analysis import display
from hotvent.analysis.records import Author, Tombstone
from hotvent.config.channels import WHOLE_STREAM

Stage = Literal["birth", "growth", "mature", "recession"]


class HotTerm(Struct, frozen=True, kw_only=True):
    """A term on the hot list."""

    term: str
    score: float
    topic_id: str | None
    time_factor: float
    attention_factor: float
    articles: int
    """Articles of the last 24 hours that hold the term."""
    expected: float
    """How many its history would lead one to expect."""
    counts: list[int]
    """Articles that hold it in each window, oldest first."""
    estimated: bool = False
    """Whether `counts` and `expected` are estimates. `articles` is always exact."""


class HotTerms(Struct, frozen=True, kw_only=True):
    """The hot terms at the end of a tick, hottest first."""

    at: datetime
    terms: list[HotTerm]
    articles: int
    """All articles of the last 24 hours."""
    window_sizes: list[int]
    """All articles in each window, oldest first."""
    history_hours: int
    """How far back the windows reach. The list is warming up until this passes one window."""
    channel: str | UnsetType = UNSET
    """Its channel. It is left out for the whole stream."""


class Sentence(Struct, frozen=True, kw_only=True):
    """A real sentence, headline or post, and the article that it comes from."""

    id: str
    text: str
    source: str = ""
    published_at: datetime | None = None
    url: str = ""


class Aspect(Struct, frozen=True, kw_only=True):
    """A subset of a story's articles that covers one side of it."""

    label: str
    terms: list[str]
    article_count: int
    article_ids: list[str]


class Period(Struct, frozen=True):
    """When a story was talked about. The end is open while it is still hot."""

    start: datetime
    end: datetime | None


class Timeline(Struct, frozen=True):
    """A topic's articles in each hour from `start` on."""

    start: datetime
    counts: list[int]


class Topic(Struct, frozen=True, kw_only=True):
    """A story that has been listed. Its id lasts while the story does."""

    id: str
    label: str
    """Its most representative headline."""
    terms: list[str]
    """Its names, best first."""
    heat: float
    stage: Stage
    article_count: int
    """Its articles of the last 24 hours."""
    article_ids: list[str]
    """Up to 500 of them."""
    sources: dict[str, int]
    """The number of those articles from each of its main sources."""
    participants: int | None
    """The participants in those articles, where the stream has counts."""
    entered_at: datetime
    left_at: datetime | None = None
    period: Period
    timeline: Timeline
    summary: list[Sentence]
    aspects: list[Aspect]
    merged_from: list[str] = []
    split_from: str | None = None
    merged_into: str | None = None
    """The topic that took this one over, at `merged_at`. Only an ended topic has one."""
    merged_at: datetime | None = None
    blocked: bool = False
    """Whether a correction has blocked it. Only an ended topic can be."""
    # These three are null only in history that was stored without them.
    first_reported_at: datetime | None = None
    total_articles: int | None = None
    """The articles of its whole life, with those of the topics that it took over."""
    source_count: int | None = None
    """The sources of its articles of the last 24 hours."""


class HotTopics(Struct, frozen=True, kw_only=True):
    """The hot topics at the end of a tick, hottest first."""

    at: datetime
    topics: list[Topic]
    ended: list[Topic] = []
    """Topics that have just ended, each listed once, with its whole life."""
    channel: str | UnsetType = UNSET
    """Its channel. It is left out for the whole stream."""


class Alert(Struct, frozen=True, kw_only=True):
    """A story or a watched name that has just burst. The same input gives the same `id`."""

    id: str
    at: datetime
    topic_id: str | None
    kind: Literal["burst", "escalation", "watch"]
    label: str
    terms: list[str]
    article_count: int
    links: list[Sentence]
    watchlists: list[str] = []
    channel: str | UnsetType = UNSET
    """Its channel. It is left out for the whole stream."""


class Assignment(Struct, frozen=True, kw_only=True, gc=False):
    """An article and its topic. It is published again when either changes."""

    id: str
    title: str
    lead: str
    source: str
    author: Author | None
    url: str
    published_at: datetime
    participants: int | None
    topic_id: str | None


class Tick(Struct, frozen=True):
    """All that one tick publishes."""

    terms: HotTerms
    topics: HotTopics
    alerts: list[Alert]
    assignments: list[Assignment] = []
    """The articles that came, changed or moved to another topic."""
    withdrawals: list[Tombstone] = []
    """The articles that were withdrawn, of any age."""

    @property
    def at(self) -> datetime:
        return self.terms.at

    @property
    def channel(self) -> str:
        return channel_of(self.terms)

    def __repr__(self) -> str:
        return display.brief(self)

    def _repr_html_(self) -> str:
        return display.html_table(self)


class Evidence(Struct, frozen=True, kw_only=True):
    """The counts of any word or phrase, hot or not, compared with its own history."""

    term: HotTerm
    rank: int | None
    """Its place on the hot list, from 1."""
    burst: float
    """Its z-score: the excess of the last 24 hours, in standard deviations of its history."""
    examples: list[Sentence]
    """The newest headlines of articles that hold it."""
    blocked: bool = False
    """Whether a correction keeps it from the lists."""


def channel_of(published: HotTerms | HotTopics | Alert) -> str:
    return published.channel or WHOLE_STREAM


def detached(tick: Tick) -> Tick:
    """Return a tick that shares no list or dict with the original, so that it may be changed."""
    terms, topics = tick.terms, tick.topics
    return replace(
        tick,
        terms=replace(terms, terms=[replace(t, counts=t.counts.copy()) for t in terms.terms]),
        topics=replace(
            topics, topics=[*map(_copied, topics.topics)], ended=[*map(_copied, topics.ended)]
        ),
        alerts=[replace(alert, terms=alert.terms.copy()) for alert in tick.alerts],
    )


def _copied(topic: Topic) -> Topic:
    return replace(
        topic,
        terms=topic.terms.copy(),
        article_ids=topic.article_ids.copy(),
        sources=topic.sources.copy(),
        timeline=Timeline(topic.timeline.start, topic.timeline.counts.copy()),
        summary=topic.summary.copy(),
        aspects=[
            replace(aspect, terms=aspect.terms.copy(), article_ids=aspect.article_ids.copy())
            for aspect in topic.aspects
        ],
        merged_from=topic.merged_from.copy(),
    )
