"""Reading the workers' progress."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog
from kafka.errors import CoordinatorNotAvailableError, GroupIdNotFoundError

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import admin, retried
from hotvent.streams.kafka.messages import Progress, from_json
from hotvent.streams.kafka.reading import Reader, reading
from hotvent.streams.kafka.topics import Topics

PROGRESS_KEY = b"window"


class ProgressWatch:
    """Holds the `latest` progress, which is blank until a worker has run."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        last = reader.last()
        self.latest = from_json(last.value, Progress) if last else Progress()

    def update(self, seconds: float = 1) -> Progress:
        """Wait up to `seconds` for news. A broker that is away raises within seconds more."""
        if messages := self._reader.poll(seconds):
            self.latest = from_json(messages[-1].value, Progress)
        else:
            self._reader.ends(patience=5)
        return self.latest


@contextmanager
def watching_progress(settings: Settings) -> Iterator[ProgressWatch]:
    with reading(settings, Topics(settings).progress) as reader:
        yield ProgressWatch(reader)


@retried
def latest_progress(settings: Settings) -> Progress:
    with watching_progress(settings) as watch:
        return watch.latest


@retried
def count_workers(settings: Settings) -> int:
    group = Topics(settings).group
    no_group_yet = suppress(GroupIdNotFoundError, CoordinatorNotAvailableError)
    with admin(settings) as client, no_group_yet:
        return len(client.describe_groups([group])[group]["members"])
    return 0


class ProgressFollower:
    """Keeps the `latest` progress from a thread, and so also knows if the broker is `reachable`."""

    def __init__(self, settings: Settings, latest: Progress) -> None:
        self.latest, self.reachable, self._closed = latest, True, threading.Event()
        threading.Thread(target=self._follow, args=[settings], daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _follow(self, settings: Settings) -> None:
        log = structlog.get_logger()
        while not self._closed.is_set():
            try:
                with watching_progress(settings) as watch:
                    while not self._closed.is_set():
                        self.latest = watch.update()
                        if not self.reachable:
                            log.info("kafka is back")
                        self.reachable = True
            except HotventError as error:
                if self.reachable:
                    log.error("kafka is away; retrying", cause=str(error))
                self.reachable = False
                self._closed.wait(1)
