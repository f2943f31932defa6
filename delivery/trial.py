"""The trial message of `hotvent alerts test`."""

import asyncio
import secrets
from collections.abc import Sequence
from datetime import datetime

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.deliverer import sender_for
from hotvent.delivery.replies import SendFailure
from hotvent.delivery.text import TRIAL

_LABELS = {
    "zh": "这是一条测试消息，提醒会发到这里。",
    "en": "This is a trial. Alerts will come here.",
}


def send_trials(
    destinations: Sequence[Destination], settings: Settings
) -> dict[str, SendFailure | None]:
    """Make one attempt at every destination at once, and return how each went."""

    async def send_all() -> list[SendFailure | None]:
        return await asyncio.gather(
            *(sender_for(to, settings).post([_trial(to, settings)]) for to in destinations)
        )

    return dict(zip((to.name for to in destinations), asyncio.run(send_all()), strict=True))


def _trial(destination: Destination, settings: Settings) -> Alert:
    return Alert(
        id=TRIAL + secrets.token_hex(8),
        at=datetime.now(settings.zone).replace(microsecond=0),
        topic_id=None,
        kind="burst",
        label=_LABELS[destination.language],
        terms=[],
        article_count=0,
        links=[],
    )
