"""One destination's address: composes a request, posts it and reads the answer."""

import os
import time

import aiohttp

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.messages import Notification
from hotvent.delivery.replies import TLS_FAILED, UNKNOWN_HOST, SendFailure, failure_in
from hotvent.delivery.sender import TIMEOUT, Sender
from hotvent.delivery.services import SERVICES, Request
from hotvent.streams.http import new_session, read_body

_LONGEST_ANSWER = 1 << 16


class Webhook(Sender):
    def __init__(self, destination: Destination, settings: Settings) -> None:
        self._service = SERVICES[destination.kind]
        super().__init__(destination, settings, self._service.limits)

    async def send(self, message: Notification) -> SendFailure | None:
        # aiohttp's own messages may hold the address, so they are not passed on.
        try:
            return await self._post(self._compose(message))
        except TimeoutError:
            return SendFailure(f"no answer in {TIMEOUT} s")
        except aiohttp.ClientSSLError:
            return TLS_FAILED
        except aiohttp.ClientConnectorDNSError:
            return UNKNOWN_HOST
        except OSError as error:
            return SendFailure(f"cannot connect: {os.strerror(error.errno or 0)}")
        except (aiohttp.ClientError, ValueError) as error:
            return SendFailure(f"the request failed with {type(error).__name__}")

    def _size(self, message: Notification) -> int:
        return len(self._compose(message).body)

    def _compose(self, message: Notification) -> Request:
        return self._service.compose(self._destination, message, time.time())

    async def _post(self, request: Request) -> SendFailure | None:
        # A connection each: alerts are rare, and a reused one may fail with the outcome unknown.
        async with (
            new_session(TIMEOUT) as session,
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
