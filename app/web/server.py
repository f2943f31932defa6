"""Serves each channel's history while the main thread writes it."""

import logging
import os
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import click
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.log import server_logger

from hotvent.analysis.snapshots import Evidence, Tick
from hotvent.config.channels import WHOLE_STREAM, channel_folder
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.web import WebSettings
from hotvent.history.database import open_for_writing
from hotvent.history.writer import HistoryWriter
from hotvent.streams.open_files import MOST_OPEN_FILES, allow_many_open_files
from hotvent.web.access import check_exposure
from hotvent.web.background import Background
from hotvent.web.feed import ChannelFeed, ServerContext
from hotvent.web.routes import application
from hotvent.web.status import RuntimeState

_QUERY_THREADS = 4


class Server:
    """The main thread's side of a running server: `add` ticks, `commit`, then `run_pending`."""

    def __init__(
        self,
        histories: Mapping[str, HistoryWriter],
        feeds: Mapping[str, ChannelFeed],
        runtime: RuntimeState,
        background: Background,
    ) -> None:
        self.histories, self.runtime, self.background = histories, runtime, background
        self._feeds, self._announced = feeds, dict[str, tuple[int, bool]]()
        self.url = ""

    @property
    def history(self) -> HistoryWriter:
        """That of the default channel."""
        return next(iter(self.histories.values()))

    def add(self, tick: Tick) -> None:
        self.histories[tick.channel].add(tick)

    def commit(self) -> None:
        """Publish the ticks that were added, with no state beside them."""
        for history in self.histories.values():
            history.commit()

    def run_pending(self, wait: float = 0) -> None:
        """Announce new commits, and run the web thread's jobs, waiting a while for one."""
        self.runtime.heartbeat = time.monotonic()
        for name, history in self.histories.items():
            version = history.database.total_changes, history.database.in_transaction
            if self._announced.get(name) != version:
                self._announced[name] = version
                self.background.loop.call_soon_threadsafe(self._feeds[name].announce)
        self.background.run_jobs(wait)

    def set_term_lookup(self, evidence: Callable[[str, str], Evidence]) -> None:
        """Let readers look up a channel's words, by a function that the main thread calls."""
        self.runtime.evidence = partial(self.background.in_main_thread, evidence)

    def serve_forever(self) -> NoReturn:
        """Serve what there is until the process is told to stop."""
        self.runtime.mode = "archive"
        while True:
            self.run_pending(wait=1)


@contextmanager
def serving(
    settings: Settings, folder: Path | None = None, channels: Sequence[str] = ()
) -> Iterator[Server]:
    """Serve the histories in a folder, or else temporary ones that are kept whole.

    The channels are by default those of the settings.
    """
    check_exposure(settings.web)
    allow_many_open_files()
    names = list(channels or settings.channel_names)
    with ExitStack() as stack:
        keep = settings.history if folder else None
        folder = folder or Path(stack.enter_context(TemporaryDirectory(prefix="hotvent-")))
        # The whole stream's history is always opened, since its lock is the whole folder's.
        databases = {
            name: stack.enter_context(open_for_writing(channel_folder(folder, name)))
            for name in dict.fromkeys([WHOLE_STREAM, *names])
        }
        histories = {n: HistoryWriter(databases[n], keep, settings.archive_size) for n in names}
        threads = ThreadPoolExecutor(_QUERY_THREADS, "queries"), ThreadPoolExecutor(1, "index")
        context = ServerContext(settings, names, RuntimeState(), *threads)
        feeds = {
            name: stack.enter_context(
                closing(ChannelFeed(name, channel_folder(folder, name), context))
            )
            for name in names
        }
        for pool in threads:  # they end before the connections that they use are closed
            stack.enter_context(pool)
        server = Server(histories, feeds, context.runtime, stack.enter_context(Background()))
        for feed in feeds.values():
            server.background.start(feed.indexer.run())
        runner = server.background.call(_listen(application(feeds, context), settings.web))
        stack.callback(lambda: server.background.call(runner.cleanup()))
        host, port, *_ = runner.addresses[0]
        server.url = WebSettings(host, port).url
        yield server


@contextmanager
def serving_until_stopped(
    settings: Settings, folder: Path | None = None, channels: Sequence[str] = ()
) -> Iterator[Server]:
    """Serve for a command: print the address, and take Ctrl-C or SIGTERM as the normal end."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(settings, folder, channels) as server:
        click.echo(f"The dashboard is at {server.url} (Ctrl-C stops it)")
        yield server


async def _listen(app: web.Application, settings: WebSettings) -> web.AppRunner:
    server_logger.addFilter(_is_server_error)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=3)
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port, backlog=MOST_OPEN_FILES).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise HotventError(
            f"cannot listen on {settings.host}:{settings.port}: {cause}; "
            "choose another --host or --port (0 picks a free one)"
        ) from None
    return runner


def _is_server_error(record: logging.LogRecord) -> bool:
    """A malformed request gets its 400, and is not logged: the error may quote a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
