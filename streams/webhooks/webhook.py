"""One destination's address: composes a request, posts it and reads the answer."""

import os
import time
from collections.abc import Sequence
from zoneinfo import ZoneInfo

import aiohttp

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.streams.http import new_session, read_body
from hotvent.streams.webhooks.fitting import fit
from hotvent.streams.webhooks.replies import Failure, failure_in
from hotvent.streams.webhooks.services import SERVICES, Request

_TIMEOUT = 15
_LONGEST_ANSWER = 1 << 16


class Webhook:
    """Makes single attempts; when to make them is the `Courier`'s business."""

    def __init__(self, destination: Destination, settings: Settings) -> None:
        self._destination, self._service = destination, SERVICES[destination.kind]
        self._max_bytes = destination.max_bytes or self._service.max_bytes
        self.zone = ZoneInfo(destination.timezone or settings.timezone)
        # A twentieth more than the limit asks for, lest the network bunch two requests.
        self.spacing = 63 / (destination.per_minute or self._service.per_minute)

    def next_message(self, alerts: Sequence[Alert]) -> Sequence[Alert]:
        """Return the first of the alerts, as many as one request can carry."""
        return fit(
            alerts[: self._service.most_alerts],
            lambda some: len(self._compose(some).body) <= self._max_bytes,
        )

    async def post(self, alerts: Sequence[Alert]) -> Failure | None:
        """Return None if the destination accepted the alerts."""
        # aiohttp's own messages may hold the address, so they are not passed on.
        try:
            return await self._post(self._compose(alerts))
        except TimeoutError:
            return Failure(f"no answer in {_TIMEOUT} s")
        except aiohttp.ClientSSLError:
            return Failure("TLS failed; check url, or name your own authority in SSL_CERT_FILE")
        except aiohttp.ClientConnectorDNSError:
            return Failure("the host's name was not found; check url")
        except OSError as error:
            return Failure(f"cannot connect: {os.strerror(error.errno or 0)}")
        except (aiohttp.ClientError, ValueError) as error:
            return Failure(f"the request failed with {type(error).__name__}")

    def _compose(self, alerts: Sequence[Alert]) -> Request:
        return self._service.compose(self._destination, alerts, self.zone, time.time())

    async def _post(self, request: Request) -> Failure | None:
        # A connection each: alerts are rare, and a reused one may fail with the outcome unknown.
        async with (
            new_session(_TIMEOUT) as session,
            session.post(
                self._destination.url.reveal(),
                params=request.query,
                data=request.body,
                headers=[("Content-Type", "application/json; charset=utf-8"), *request.headers],
                allow_redirects=False,
            ) as response,
        ):
            body = await read_body(response, _LONGEST_ANSWER)
        retry_after = response.headers.get("Retry-After", "")
        return failure_in(self._destination.kind, response.status, retry_after, body)
