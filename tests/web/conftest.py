import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from hotvent import sample
from hotvent.batch.pipeline import play
from hotvent.client import Client
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_stream
from hotvent.web.server import serving
from tests.web import story
from tests.web.browsing import browser, visit  # noqa: F401
from tests.web.made import eventually, indexed, publish, request


@pytest.fixture
def serve(tmp_path):
    """Start a server in this process; `web__token="x"` sets `web.token`."""
    with ExitStack() as stack:

        def start(**changes):
            named = {name.replace("__", "."): value for name, value in changes.items()}
            settings = load_settings(overrides={"web.port": 0} | named)
            server = stack.enter_context(serving(settings, tmp_path / "history"))
            server.runtime.mode, server.stop = "archive", stack.close
            return server

        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def client(server):
    return Client(server.url)


@pytest.fixture
def story_server(serve):
    server = serve(alerts__watchlists=story.WATCHLISTS)
    publish(server, *story.TICKS)
    indexed(server)
    return server


@pytest.fixture(scope="session")
def sample_ticks():
    settings = load_settings(overrides={"every": "6h"})
    return list(play(read_stream([sample.PATH], settings, pytest.fail), settings))


class Command(subprocess.Popen):
    def listening(self):
        line = self.stdout.readline()
        assert "http://" in line, self.stderr.read()
        self.url = re.search(r"http://\S+", line)[0]
        self.client = Client(self.url)
        return self

    def ready(self):
        self.listening()
        eventually(lambda: request(self.url, "/readyz").status == 200)
        return self

    def stop(self):
        """`kill -9`."""
        self.kill()
        self.wait()

    def failure(self):
        """Return the one line with which it must fail."""
        _, errors = self.communicate(timeout=90)
        assert (self.returncode, len(errors.splitlines())) == (1, 1), errors
        return errors


@pytest.fixture
def hotvent(tmp_path):
    """Start a command in a scratch folder, and kill it after the test."""
    with ExitStack() as stack:

        def start(*arguments, env={}, **streams):  # noqa: B006
            process = Command(
                [sys.executable, "-m", "hotvent", *map(str, arguments)],
                cwd=tmp_path,
                env=os.environ | {"HOTVENT_WEB__PORT": "0"} | env,
                text=True,
                **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start
