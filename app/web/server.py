"""Serves a history while the main thread writes it."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import click
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.log import server_logger

from hotvent.analysis.snapshots import Evidence
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.web import WebSettings
from hotvent.history.database import open_for_writing
from hotvent.history.writer import HistoryWriter
from hotvent.web.access import check_exposure
from hotvent.web.background import Background
from hotvent.web.events import Events
from hotvent.web.feed import Feed
from hotvent.web.indexing import Indexer
from hotvent.web.routes import application
from hotvent.web.status import Origin

_CONNECTIONS = 10_000


class Server:
    """The main thread's side of a running server: commit ticks to `history`, then `attend`."""

    def __init__(
        self, history: HistoryWriter, feed: Feed, background: Background, events: Events
    ) -> None:
        self.history, self.origin, self.background = history, feed.origin, background
        self._events, self._indexer = events, feed.indexer
        self.url = ""

    def attend(self, wait: float = 0) -> None:
        """Send subscribers what has been committed, and do errands, waiting a while for one."""
        self.origin.heartbeat = time.monotonic()
        self.background.loop.call_soon_threadsafe(self._events.announce)
        self.background.loop.call_soon_threadsafe(self._indexer.wake)
        self.background.run_errands(wait)

    def explain_with(self, evidence: Callable[[str], Evidence]) -> None:
        """Let readers look up any word by a function that only the main thread may call."""
        self.origin.evidence = partial(self.background.in_main_thread, evidence)

    def rest(self) -> NoReturn:
        """Serve what there is until the process is told to stop."""
        self.origin.mode = "archive"
        while True:
            self.attend(wait=1)


@contextmanager
def serving(settings: Settings, folder: Path | None = None) -> Iterator[Server]:
    """Serve the history in a folder, or else a temporary one that is kept whole."""
    check_exposure(settings.web)
    _allow_many_connections()
    with ExitStack() as stack:
        keep = settings.history if folder else None
        folder = folder or Path(stack.enter_context(TemporaryDirectory(prefix="hotvent-")))
        database = stack.enter_context(open_for_writing(folder))
        history = HistoryWriter(database, keep, settings.archive_size)
        indexer = stack.enter_context(closing(Indexer(folder)))
        feed = stack.enter_context(closing(Feed(settings, folder, Origin(), indexer)))
        events = stack.enter_context(closing(Events(folder)))
        server = Server(history, feed, stack.enter_context(Background()), events)
        server.background.start(indexer.run())
        runner = server.background.call(_listen(application(feed, events), settings.web))
        stack.callback(lambda: server.background.call(runner.cleanup()))
        host, port, *_ = runner.addresses[0]
        server.url = WebSettings(host, port).url
        yield server


@contextmanager
def serving_until_stopped(settings: Settings, folder: Path | None = None) -> Iterator[Server]:
    """Serve for a command: print the address, and take Ctrl-C or SIGTERM as the normal end."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(settings, folder) as server:
        click.echo(f"The dashboard is at {server.url} (Ctrl-C stops it)")
        yield server


async def _listen(app: web.Application, settings: WebSettings) -> web.AppRunner:
    server_logger.addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=3)
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port, backlog=_CONNECTIONS).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise HotventError(
            f"cannot listen on {settings.host}:{settings.port}: {cause}; "
            "choose another --host or --port (0 picks a free one)"
        ) from None
    return runner


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A malformed request gets its 400, and is not logged: the error may quote a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


def _allow_many_connections() -> None:
    """Each subscriber takes a file descriptor, and many systems start a process with 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _CONNECTIONS if hard == resource.RLIM_INFINITY else min(_CONNECTIONS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
