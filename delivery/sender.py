"""What webhooks and e-mail have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.fitting import fit
from hotvent.delivery.messages import Message, alerts_message
from hotvent.delivery.replies import Failure
from hotvent.delivery.services import Limits

TIMEOUT = 15


class Sender(ABC):
    """Makes single attempts; when to make them is the `Courier`'s business."""

    def __init__(self, destination: Destination, settings: Settings, limits: Limits) -> None:
        self._destination, self._most_alerts = destination, limits.most_alerts
        self._max_bytes = destination.max_bytes or limits.max_bytes
        self.zone = ZoneInfo(destination.timezone or settings.timezone)
        # A twentieth more than the limit asks for, lest the network bunch two requests.
        self.spacing = 63 / (destination.per_minute or limits.per_minute)

    def next_message(self, alerts: Sequence[Alert]) -> Sequence[Alert]:
        """Return the first of the alerts, as many as one message can carry."""
        return fit(alerts[: self._most_alerts], lambda some: self.fits(self._message(some)))

    async def post(self, alerts: Sequence[Alert]) -> Failure | None:
        return await self.send(self._message(alerts))

    def fits(self, message: Message) -> bool:
        return self._size(message) <= self._max_bytes

    @abstractmethod
    async def send(self, message: Message) -> Failure | None:
        """Return None if the destination accepted the message."""

    @abstractmethod
    def _size(self, message: Message) -> int:
        """Return its bytes as it is sent."""

    def _message(self, alerts: Sequence[Alert]) -> Message:
        return alerts_message(alerts, self._destination.language, self.zone)
