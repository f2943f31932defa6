"""Every setting, in one typed model."""

from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta

from hotvent.config.alerts import AlertSettings, Destination
from hotvent.config.channels import WHOLE_STREAM, Channel, check_channels
from hotvent.config.corrections import CorrectionSettings
from hotvent.config.detection import RankingSettings, TextSettings, WindowSettings
from hotvent.config.feeds import FeedSettings
from hotvent.config.input import InputSettings
from hotvent.config.services import KafkaSettings, RedisSettings
from hotvent.config.values import DAY, HOUR, MINUTE, Duration, Section, check_zone
from hotvent.config.web import WebSettings
from hotvent.config.worker import WorkerSettings


class Settings(Section, frozen=True):
    """Hotvent's settings."""

    every: Duration = Duration(MINUTE)
    """The time between two hot lists, called a tick. It divides an hour, or is whole hours that
    divide a day. On files it is `1h`."""
    lateness: Duration = Duration(30)
    """How long a live tick waits for late records."""
    timezone: str = "Asia/Shanghai"
    """The zone of the ticks' midnight, of the output, and of input times that name none."""
    method: Literal["hotvent", "paper"] = "hotvent"
    """`paper` gives the formulas exactly as published."""
    state_dir: str = ".hotvent"
    """Where a live process keeps its state."""
    history: Duration = Duration(90 * DAY)
    """How long published lists are kept."""
    archive_size: Annotated[int, Meta(ge=0)] = 1_000_000
    """The most articles in the archive; the oldest go first, and 0 keeps none."""
    channels: tuple[Channel, ...] = ()
    """Tables with a `name`, and any of `sections`, `sources` and `words`. There may be 100."""
    whole_stream: bool = True
    """Whether all the articles are ranked together too, as the channel `all`."""

    text: TextSettings = TextSettings()
    windows: WindowSettings = WindowSettings()
    ranking: RankingSettings = RankingSettings()
    corrections: CorrectionSettings = CorrectionSettings()
    input: InputSettings = InputSettings()
    feeds: FeedSettings = FeedSettings()
    kafka: KafkaSettings = KafkaSettings()
    redis: RedisSettings = RedisSettings()
    worker: WorkerSettings = WorkerSettings()
    web: WebSettings = WebSettings()
    alerts: AlertSettings = AlertSettings()

    def __post_init__(self) -> None:
        if not self.every or DAY % self.every or (HOUR % self.every and self.every % HOUR):
            raise ValueError(
                f"every must divide an hour, or be whole hours that divide a day, got {self.every}"
            )
        check_zone(self.timezone)
        check_channels(self.channels, self.whole_stream)
        for destination in self.alerts.destinations:
            if unknown := [name for name in destination.channels if name not in self.channel_names]:
                raise ValueError(
                    f"destination {destination.name} asks for the channel {unknown[0]}; "
                    f"the channels are {', '.join(self.channel_names)}"
                )

    @property
    def channel_names(self) -> tuple[str, ...]:
        """Every channel that is ranked: the whole stream first, unless it is switched off."""
        names = tuple(channel.name for channel in self.channels)
        return (WHOLE_STREAM, *names) if self.whole_stream else names

    def channels_for(self, destination: Destination) -> tuple[str, ...]:
        """Return the channels whose alerts and briefings a destination gets."""
        default = (WHOLE_STREAM,) if self.whole_stream else self.channel_names
        return tuple(dict.fromkeys(destination.channels)) or default

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
