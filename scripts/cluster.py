"""Hotvent's commands as real processes, for the tests, the soak run and the Kafka benchmark."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import msgspec

from hotvent.config.channels import Channel
from hotvent.config.loading import load_settings
from hotvent.streams.files.writing import OUTPUTS
from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.recorder import record_outputs
from hotvent.streams.kafka.topics import Topics

HOTVENT = [sys.executable, "-m", "hotvent"]
T = TypeVar("T")


def eventually(condition: Callable[[], T], seconds: float = 180) -> T:
    """Return the first true result of `condition`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {seconds} s")
        time.sleep(0.1)
    return result


def damage(folder: str | Path) -> None:
    """Garble every file in a folder."""
    for path in Path(folder).rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes()[::-1])


def lines_in(folder: Path) -> dict[str, list[bytes]]:
    """Return the lines of each result file, by names such as `alerts` and `channels/a/alerts`."""
    paths = (path for name in OUTPUTS for path in folder.rglob(f"{name}.jsonl"))
    return {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_bytes().splitlines()
        for path in paths
    }


class Process(subprocess.Popen[bytes]):
    """A command in the background, with its standard error in a file."""

    def __init__(self, arguments: list[str], env: Mapping[str, str], log: Path) -> None:
        self.log = log
        with log.open("wb") as file:
            super().__init__([*HOTVENT, *arguments], env=env, stdout=file, stderr=file)

    def events(self, name: str) -> list[dict[str, Any]]:
        lines = [line for line in self.log.read_text().split("\n")[:-1] if line.startswith("{")]
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def logged(self, name: str) -> dict[str, Any]:
        """Wait for a worker to log an event, and return the last of that name."""
        eventually(lambda: self.events(name) or self.poll() is not None)
        assert self.events(name), self.log.read_text()
        return self.events(name)[-1]

    def url(self) -> str:
        """Wait for `serve` or `run` to name its dashboard."""
        return str(eventually(lambda: re.findall(r"http://\S+", self.log.read_text()))[0])

    def get(self, path: str) -> tuple[int, str]:
        address = self.logged("worker started")["health"] + path
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                address
            ) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def end(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.send_signal(how)
        return self.wait(60)


class Cluster:
    """Runs commands with one set of settings. `close` ends whatever it started."""

    def __init__(self, env: Mapping[str, str], folder: Path) -> None:
        self.env, self.folder = dict(env), folder
        self.processes: list[Process] = []
        self._numbers = count(1)

    @property
    def settings(self) -> Any:
        return load_settings(environ=self.env)

    @property
    def topics(self) -> Topics:
        return Topics(self.settings)

    def configure(self, settings: Mapping[str, object]) -> None:
        for name, value in settings.items():
            self.env[f"HOTVENT_{name.upper().replace('.', '__')}"] = str(value)

    def set_channels(self, channels: Iterable[Channel]) -> None:
        """Write a settings file with these channels, for the commands that start from now on."""
        lines = []
        for table in map(msgspec.to_builtins, channels):
            lines += ["[[channels]]", *(f"{key} = {json.dumps(table[key])}" for key in table)]
        (file := self.folder / f"channels-{next(self._numbers)}.toml").write_text("\n".join(lines))
        self.configure({"config": file})

    def start(self, *arguments: object) -> Process:
        log = self.folder / f"{arguments[0]}-{next(self._numbers)}.log"
        self.processes.append(Process(list(map(str, arguments)), os.environ | self.env, log))
        return self.processes[-1]

    def run(self, *arguments: object, status: int = 0, seconds: float = 240) -> str:
        """Run a command to its end, and return all that it printed."""
        running = [other for other in self.processes if other.poll() is None]
        process, deadline = self.start(*arguments), time.monotonic() + seconds
        while process.poll() is None:
            for other in running:  # it would wait in vain for a worker that has failed
                assert other.poll() != 1, other.log.read_text()
            assert time.monotonic() < deadline, process.log.read_text()
            time.sleep(0.02)
        assert process.returncode == status, process.log.read_text()
        return process.log.read_text()

    def recorded(self) -> dict[str, list[bytes]]:
        """Return the lines of the output topics, as the last record of each key."""
        (stop := Event()).set()
        record_outputs(self.settings, out := self.folder / f"out-{next(self._numbers)}", stop)
        return lines_in(out)

    def replayed(self, *arguments: object, status: int = 0) -> dict[str, list[bytes]]:
        out = self.folder / f"out-{next(self._numbers)}"
        self.run("replay", *arguments, "--out", out, status=status, seconds=1800)
        return lines_in(out)

    def recreate(self, topic: str, partitions: int) -> None:
        """Delete a topic and make it anew, as an administrator would."""
        with admin(self.settings) as client:
            client.delete_topics([topic])
            eventually(lambda: topic not in client.list_topics())
            plan = {"num_partitions": partitions, "configs": {"max.message.bytes": str(2**22)}}
            plan["replication_factor"] = self.settings.kafka.replicas or -1
            client.create_topics({topic: plan}, wait_for_metadata=True)

    def close(self) -> None:
        for process in self.processes:
            process.end(signal.SIGKILL)
