"""What webhooks and e-mail have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.messages import Notification, alerts_message
from hotvent.delivery.replies import SendFailure
from hotvent.delivery.services import Limits
from hotvent.delivery.truncation import fit

TIMEOUT = 15


class Sender(ABC):
    """Makes single attempts. The `Deliverer` decides when."""

    def __init__(self, destination: Destination, settings: Settings, limits: Limits) -> None:
        self._destination, self._most_alerts = destination, limits.most_alerts
        self._max_bytes = destination.max_bytes or limits.max_bytes
        self.zone = ZoneInfo(destination.timezone or settings.timezone)
        # 5% over the limit's interval, since the network may deliver two requests closer together.
        self.spacing = 63 / (destination.per_minute or limits.per_minute)

    def next_message(self, alerts: Sequence[Alert]) -> Sequence[Alert]:
        """Return the first of the alerts, as many as one message can carry."""
        return fit(alerts[: self._most_alerts], lambda some: self.fits(self._message(some)))

    async def post(self, alerts: Sequence[Alert]) -> SendFailure | None:
        return await self.send(self._message(alerts))

    def fits(self, message: Notification) -> bool:
        return self._size(message) <= self._max_bytes

    @abstractmethod
    async def send(self, message: Notification) -> SendFailure | None:
        """Return None if the destination accepted the message."""

    @abstractmethod
    def _size(self, message: Notification) -> int:
        """Return its bytes as it is sent."""

    def _message(self, alerts: Sequence[Alert]) -> Notification:
        return alerts_message(alerts, self._destination.language, self.zone)
