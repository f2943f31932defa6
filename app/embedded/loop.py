"""The main loop of `run`: it polls the sources and advances the engine by the wall clock."""

import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

import structlog

from hotvent.agents.logs import log_as_json
from hotvent.analysis.detector import IncompatibleState
from hotvent.analysis.snapshots import Alert, channel_of
from hotvent.config.channels import WHOLE_STREAM, channel_folder, channels_in
from hotvent.config.errors import HotventError
from hotvent.config.loading import SettingsOrigin
from hotvent.config.settings import Settings
from hotvent.delivery.outbox import dispatching
from hotvent.embedded.engine import Engine
from hotvent.embedded.feeds import Feeds
from hotvent.embedded.files import Files
from hotvent.embedded.settings_file import SettingsFile
from hotvent.history.database import open_for_reading
from hotvent.history.redaction import Redaction
from hotvent.streams.feeds.addresses import feed_addresses, feed_titles, is_feed
from hotvent.web.server import serving_until_stopped

_POLL_SECONDS = 0.1
_log = structlog.get_logger("hotvent.run")


def run_embedded(sources: Sequence[str], settings: Settings, origin: SettingsOrigin) -> None:
    """Play the files as history; then, if the stream is live, tick by the wall clock."""
    log_as_json()
    paths = [Path(source) for source in sources if not is_feed(source)]
    for path in set(paths) - {Path("-")}:
        path.stat()  # a misspelt name fails before anything is started
    listed = list(filter(is_feed, sources))
    addresses, titles = feed_addresses(listed), feed_titles(listed)
    folder = Path(settings.state_dir) / "run"
    with (
        serving_until_stopped(settings, folder) as server,
        dispatching(settings, folder / "outbox.sqlite", partial(_redacted, folder)) as submit,
    ):
        try:
            engine = Engine(settings, server, submit)
        except IncompatibleState as error:
            raise HotventError(
                f"{error}; go back to that, or delete {folder} (or set another state_dir) to "
                "rebuild from the sources"
            ) from None
        for name in channels_in(folder, "history.sqlite"):
            if name not in (WHOLE_STREAM, *settings.channel_names):
                kept = str(channel_folder(folder, name))
                _log.warning("a channel was removed; its state is kept", folder=kept)
        files = Files(paths, settings, engine)
        feeds = Feeds(addresses, titles, settings, folder, engine, server)
        files.play()
        feeds.start()
        settings_file = SettingsFile(settings, origin)
        while True:
            if settings_file.has_new_corrections():
                engine.correct(settings_file.settings)
            files.play_changes()
            if live := bool(addresses) or files.recent:
                engine.advance(time.time())
            else:
                engine.show_corrections()
            engine.commit()
            server.runtime.mode = "live" if live else "archive"
            server.runtime.failures = feeds.failures()
            server.runtime.no_input = feeds.all_fail() and not files.recent
            server.run_pending(wait=_POLL_SECONDS)


def _redacted(folder: Path, alerts: list[Alert]) -> list[Alert]:
    """Take out of each alert what its channel's history says was withdrawn."""
    redacted: list[Alert] = []
    for channel, run in groupby(alerts, channel_of):
        with closing(open_for_reading(channel_folder(folder, channel))) as history:
            redacted += Redaction(history).alerts(list(run))
    return redacted
