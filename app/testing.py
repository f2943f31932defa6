"""Hotvent in a test: no broker, and a clock that moves only when it is told to."""

from datetime import datetime
from typing import Literal

import msgspec

from hotvent.analysis.detector import Detector
from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Record, Watermark
from hotvent.analysis.snapshots import Alert, Tick, Topic, detached
from hotvent.api.arguments import Input, Item, Options, parts_of, settings_from
from hotvent.api.replaying import open_input
from hotvent.batch.pipeline import new_detectors, play_channels
from hotvent.config.channels import choose_channel
from hotvent.config.values import Duration
from hotvent.streams.decoding import Decoder, fields_of
from hotvent.streams.decoding.dates import read_date

_START = "2026-01-01 00:00"  # where time stands for undated articles, if nothing has set it
_DATES = {"published_at", "observed_at", "withdrawn_at"}


class ChannelOutput:
    """All that one channel, or the whole stream, has published."""

    def __init__(self) -> None:
        self.ticks: list[Tick] = []

    @property
    def terms(self) -> list[str]:
        """The hot terms of the latest tick, hottest first."""
        return [term.term for term in self.ticks[-1].terms.terms] if self.ticks else []

    @property
    def topics(self) -> list[Topic]:
        """The hot topics of the latest tick, hottest first."""
        return self.ticks[-1].topics.topics if self.ticks else []

    @property
    def alerts(self) -> list[Alert]:
        """Every alert so far."""
        return [alert for tick in self.ticks for alert in tick.alerts]

    def topic(self, word: str) -> Topic:
        """Return the hottest topic with a word in its terms or label, or fail the test."""
        for topic in self.topics:
            if any(word in name for name in (*topic.terms, topic.label)):
                return topic
        labels = [topic.label for topic in self.topics]
        when = f"at {self.ticks[-1].at}" if self.ticks else "before the first tick"
        raise AssertionError(f"no hot topic is about {word!r} {when}; they are {labels}")

    def messages(self, topic: Literal["hot-terms", "hot-topics", "alerts"]) -> list[bytes]:
        """Return the values that a consumer of an output topic would have received."""
        published: dict[str, list[object]] = {
            "hot-terms": [tick.terms for tick in self.ticks],
            "hot-topics": [tick.topics for tick in self.ticks],
            "alerts": [*self.alerts],
        }
        return [msgspec.json.encode(value) for value in published[topic]]


class Player(ChannelOutput):
    """Feeds articles to the real detector, and keeps all that it publishes.

    Its own ticks are those of the whole stream, or of the first channel if that is switched off.

    >>> player = Player()
    >>> player.add({"title": "大桥封闭", "published_at": "2026-06-01 09:05"})
    >>> [str(tick.at) for tick in player.advance("2h")]
    ['2026-06-01 10:00:00+08:00', '2026-06-01 11:00:00+08:00']
    """

    def __init__(self, settings: Options = None) -> None:
        super().__init__()
        self._options, self.settings = settings, settings_from(settings)
        self._detectors: dict[str, Detector] = {}
        first, *others = self.settings.channel_names
        self._outputs = {first: self, **{name: ChannelOutput() for name in others}}
        self._waiting: list[Record] = []
        self._now = 0

    def channel(self, name: str) -> ChannelOutput:
        """Return a channel's `ticks`, `terms`, `topics`, `alerts`, `topic` and `messages`."""
        return self._outputs[choose_channel(name, self.settings.channel_names)]

    def play(self, source: Input) -> list[Tick]:
        """Play files, a recording or a list of articles to their end. Return the new ticks."""
        options = self.settings if self._detectors else self._options
        self.settings, items = open_input(source, options)
        return self._run([*items])

    def add(self, *records: Item) -> None:
        """Let records arrive. An article with no date is dated `now`; a past one is late.

        The first record that a player gets sets its clock. No tick closes until time is moved.
        """
        decoder = Decoder(self.settings)
        for fields in map(fields_of, parts_of(records)):
            if not decoder.layout(fields).places.keys() & _DATES:
                fields[self.settings.input.fields.published_at or "published_at"] = self.now
            self._waiting.append(decoder.record(fields))
            self._now = self._now or self._waiting[-1].time

    def advance(self, duration: str | None = None) -> list[Tick]:
        """Move time on by a duration such as `90m`, or else to the end of this tick."""
        now = int(self.now.timestamp())
        if duration:
            return self._run([Watermark(now + Duration.parse(duration))])
        return self._run([Watermark(tick_after(now, self.settings.every, self.settings.zone))])

    def advance_to(self, moment: datetime | str) -> list[Tick]:
        """Move time on to a moment. One with no zone is in the settings' `timezone`."""
        time = int(read_date(moment, self.settings.zone, self.settings.input).timestamp())
        if time < self._now:
            raise ValueError(f"time cannot go back from {self.now} to {moment}")
        return self._run([Watermark(time)])

    @property
    def now(self) -> datetime:
        return read_date(self._now or _START, self.settings.zone, self.settings.input)

    def _run(self, items: list[Record | Watermark]) -> list[Tick]:
        self._detectors = self._detectors or new_detectors(self.settings, self._outputs)
        times = [item.time for item in items if isinstance(item, Watermark)]
        if not times:
            return []
        before = len(self.ticks)
        for tick in play_channels([*self._waiting, *items], self.settings, self._detectors):
            self._outputs[tick.channel].ticks.append(detached(tick))
        self._waiting, self._now = [], max(self._now, *times)
        return self.ticks[before:]
