"""The results of queries on the history. Their names and docstrings are the OpenAPI schemas'."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from hotvent.analysis.snapshots import Alert, Assignment, HotTerm, Sentence, Stage, Timeline, Topic

Reason = Literal["listed", "blocked", "absent", "usual", "named_otherwise", "no_story", "unknown"]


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
    """A topic as it was at its hottest. `rank` is null if no such list is kept."""

    id: str
    at: datetime
    label: str
    heat: float
    article_count: int
    rank: int | None


class TermBrief(Struct, frozen=True):
    """When a term was last hot, and the best place that it has had."""

    term: str
    at: datetime
    rank: int


class Articles(Struct, frozen=True):
    """One page of articles. `next` is the `offset` of the next page, or null on the last."""

    articles: list[Assignment]
    total: int
    next: int | None


class Spell(Struct, frozen=True):
    """One stay on the hot list. It has no end while it lasts."""

    entered_at: datetime
    left_at: datetime | None
    best_rank: int | None


class Outline(Struct, frozen=True, kw_only=True):
    """A topic's whole life up to a time, with those of the topics that it took over."""

    id: str
    spells: list[Spell]
    first_reported_at: datetime | None
    """Null in history that was stored without it."""
    articles: int
    archived: bool
    """The archive has all its articles. If not, those two figures are as they were published."""


class Relative(Struct, frozen=True):
    """A topic that another was merged with, or split from, and when."""

    id: str
    label: str
    at: datetime


class TopicLife(Struct, frozen=True, kw_only=True):
    """A topic up to the tick at `at`: how it stood, each list that it was on, and its alerts."""

    at: datetime
    topic: Topic
    """As it was last published."""
    rank: int | None
    """Its place at `at`, if it was on that list."""
    peak: Topic
    """As it was at its hottest."""
    outline: Outline
    timeline: Timeline
    points: list[TopicPoint]
    alerts: list[Alert]
    merged_into: Relative | None
    merged_from: list[Relative]
    split_from: Relative | None


class Arrival(Struct, frozen=True):
    """A source's first article on a topic, and how many it has had."""

    source: str
    articles: int
    first: Assignment


class Account(Struct, frozen=True):
    """An author's posts on a topic."""

    id: str
    followers: int
    posts: int
    participants: int
    first_at: datetime


class Spread(Struct, frozen=True, kw_only=True):
    """How a topic spread. Participants and followers are the latest that are known."""

    first: Assignment | None
    """The first report, unless the archive does not reach back to it."""
    source_count: int
    sources: list[Arrival]
    """In order of arrival."""
    posts: list[Assignment]
    """Those with the most participants."""
    accounts: list[Account]
    """Those with the most participants, then followers."""


class Standing(Struct, frozen=True):
    """A term's figures at one tick. `rank` is null if it was not on the hot list."""

    at: datetime
    rank: int | None
    term: HotTerm
    window_sizes: list[int]
    examples: list[Sentence]


class Verdict(Struct, frozen=True, kw_only=True):
    """Why a word was, or was not, on the hot list at one tick."""

    word: str
    at: datetime
    rank: int | None
    reason: Reason
    articles: int | None = None
    """Articles of the last 24 hours that hold it."""
    expected: float | None = None
    """How many its history would lead one to expect."""
    estimated: bool = False
    """Whether `expected` is an estimate."""
    from_archive: bool = False
    """Whether only headlines and leads were counted, and not whole texts."""
    topic_id: str | None = None
    """The listed topic that its articles are in."""


class Coverage(Struct, frozen=True, kw_only=True):
    """The archived articles whose headline or lead holds some words."""

    total: int
    timeline: Timeline
    sampled: int
    """How many of the newest articles `sources` and `topics` are counted in."""
    sources: dict[str, int]
    topics: dict[str, int]
    """By topic id."""


class TermLife(Struct, frozen=True, kw_only=True):
    """Any word up to a time: how it stood, each hot list that it was on, and its articles."""

    verdict: Verdict
    standing: Standing | None
    """The detector's figures, at the verdict's tick or else on its last list. Null if neither."""
    points: list[TermPoint]
    topics: list[TopicBrief]
    """Those that it named, and those of its articles; those with the most of them first."""
    coverage: Coverage


class WatchlistLife(Struct, frozen=True, kw_only=True):
    """A watchlist up to a time: how each word stood, and the articles that hold any of them."""

    name: str
    verdicts: list[Verdict]
    topics: list[TopicBrief]
    coverage: Coverage


class Totals(Struct, frozen=True):
    """How many there are on all pages."""

    terms: int
    topics: int
    articles: int


class Matches(Struct, frozen=True):
    """One page of what a search found, newest first; topics that only mention it come last."""

    terms: list[TermBrief]
    topics: list[TopicBrief]
    articles: list[Assignment]
    totals: Totals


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
