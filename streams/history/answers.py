"""What the history tells, beside the snapshots themselves."""

from datetime import date, datetime

from msgspec import Struct

from hotvent.analysis.snapshots import Alert, HotTerm, Sentence, Stage, Topic


class Hour(Struct, frozen=True):
    """The last tick of an hour, the articles of the 24 hours up to it, and its greatest heat."""

    at: datetime
    articles: int
    heat: float


class TermPoint(Struct, frozen=True):
    """A term's place on one hot list."""

    at: datetime
    rank: int
    score: float
    articles: int
    topic_id: str | None


class TopicPoint(Struct, frozen=True):
    """A topic's place on one hot list."""

    at: datetime
    rank: int
    label: str
    heat: float
    article_count: int
    stage: Stage


class TopicBrief(Struct, frozen=True):
    """A topic as it was at its hottest."""

    id: str
    at: datetime
    label: str
    heat: float
    article_count: int
    rank: int


class TermBrief(Struct, frozen=True):
    """When a term was last hot, and the best place that it has had."""

    term: str
    at: datetime
    rank: int


class TopicLife(Struct, frozen=True):
    """A topic, each hot list that it was on, and its alerts."""

    topic: Topic
    points: list[TopicPoint]
    alerts: list[Alert]


class Standing(Struct, frozen=True):
    """A term's figures at one tick. `rank` is null if it was not on the hot list."""

    at: datetime
    rank: int | None
    term: HotTerm
    window_sizes: list[int]
    examples: list[Sentence]


class TermLife(Struct, frozen=True):
    """A term's figures, each hot list that it was on, and the topics that it named."""

    standing: Standing
    points: list[TermPoint]
    topics: list[TopicBrief]


class Matches(Struct, frozen=True):
    """What a search found, newest first; topics that only mention the words come last."""

    terms: list[TermBrief]
    topics: list[TopicBrief]


class CloudWord(Struct, frozen=True):
    """A word of the cloud. `repeats` counts its days among the top ten, after the first."""

    term: str
    score: float
    repeats: int
    size: float
    at: datetime


class Cloud(Struct, frozen=True):
    """The hot terms of a range of days, largest first."""

    start: date
    end: date
    words: list[CloudWord]
