"""The window agent's progress, by which every worker keeps its lanes in step."""

import time
from typing import NoReturn

import structlog

from hotvent.agents.vitals import Vitals
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.messages import Progress
from hotvent.streams.kafka.progress import watching_progress

_log = structlog.get_logger()


class ProgressFollower:
    """One thread runs `follow`, and any may read `latest`."""

    def __init__(self) -> None:
        self.latest = Progress()

    def follow(self, settings: Settings, vitals: Vitals) -> NoReturn:
        """This also shows whether the broker is there."""
        while True:
            try:
                with watching_progress(settings) as watch:
                    while True:
                        self.latest = watch.update()
                        if not vitals.kafka_reachable:
                            _log.info("kafka is back")
                        vitals.kafka_reachable = True
            except HotventError as error:
                if vitals.kafka_reachable:
                    _log.error("kafka is away; retrying", cause=str(error))
                vitals.kafka_reachable = False
                time.sleep(1)
