#!/usr/bin/env python3
"""Run Apache Kafka and Redis on free loopback ports, without Docker.

`up` prints their addresses as Hotvent's environment variables; `down` stops them and deletes
their data. It needs java (17 or later), mvn and redis-server.
"""

import argparse
import base64
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KAFKA_VERSION = "4.4.0"
HOME = Path(__file__).resolve().parents[1] / ".services"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hotvent"
PROGRAMS = ("java", "mvn", "redis-server")
_PATIENCE = 180

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>hotvent</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j-impl</artifactId>
      <version>2.25.5</version>
    </dependency>
  </dependencies>
</project>"""


class ServiceError(Exception):
    """A server that could not be fetched or started."""


class Daemon:
    """A background process with a folder of its own. It can be stopped and started again."""

    def __init__(self, folder: Path, port: int = 0) -> None:
        self.folder, self._wanted_port = folder.resolve(), port

    @property
    def port(self) -> int:
        return int((self.folder / "port").read_text())

    @property
    def pid(self) -> int | None:
        """The id of the process, if it runs: for so long it holds a lock on its pid file."""
        try:
            with (self.folder / "pid").open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int((self.folder / "pid").read_text())
        except FileNotFoundError:
            pass
        return None

    def start(self) -> None:
        if self.pid:
            return
        if not (self.folder / "port").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            self._prepare(port := self._wanted_port or free_port())
            (self.folder / "port").write_text(str(port))
        command = self._command()
        with (self.folder / "log").open("wb") as log, (self.folder / "pid").open("w") as pid:
            fcntl.flock(pid, fcntl.LOCK_EX)
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, **streams, pass_fds=[pid.fileno()], process_group=0)
            pid.write(str(process.pid))
        deadline = time.monotonic() + _PATIENCE
        while self._ready_line() not in (self.folder / "log").read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                process.kill()
                raise ServiceError(f"{type(self).__name__} did not start; see {self.folder}/log")
            time.sleep(0.05)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if pid := self.pid:
            os.kill(pid, how)
            while self.pid or _listens(self.port):
                time.sleep(0.05)

    def _prepare(self, port: int) -> None:
        """Fill the folder before the first start."""

    def _command(self) -> list[str]:
        raise NotImplementedError

    def _ready_line(self) -> str:
        raise NotImplementedError


class Kafka(Daemon):
    """One node, broker and controller at once. `{port}` in `properties` is its plain port."""

    def __init__(self, folder: Path, properties: Mapping[str, str] = {}, cluster: str = "") -> None:
        super().__init__(folder)
        self._cluster = cluster or _cluster_id()
        self._properties, self._file = properties, self.folder / "server.properties"

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def _prepare(self, port: int) -> None:
        properties = {
            "process.roles": "broker,controller",
            "node.id": "1",
            "listeners": "PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": "1@127.0.0.1:{controller}",
            "log.dirs": str(self.folder / "data"),
            "offsets.topic.replication.factor": "1",
            "offsets.topic.num.partitions": "1",
            "transaction.state.log.replication.factor": "1",
            "transaction.state.log.min.isr": "1",
            "transaction.state.log.num.partitions": "1",
            "group.initial.rebalance.delay.ms": "0",
            "auto.create.topics.enable": "false",
            "log.cleaner.dedupe.buffer.size": "16777216",
            **self._properties,
        }
        text = "".join(f"{name}={value}\n" for name, value in properties.items())
        text = text.replace("{port}", str(port)).replace("{controller}", str(free_port()))
        self._file.write_text(text)
        arguments = ["format", f"-t={self._cluster}", f"-c={self._file}"]
        _run([*_java(), "kafka.tools.StorageTool", *arguments])

    def _command(self) -> list[str]:
        return [*_java(), "kafka.Kafka", str(self._file)]

    def _ready_line(self) -> str:
        return "Kafka Server started"


class KafkaCluster:
    """Several nodes. With three or more, every partition has three replicas and needs two."""

    def __init__(self, folder: Path, count: int, properties: Mapping[str, str] = {}) -> None:
        controllers = {n: f"127.0.0.1:{free_port()}" for n in range(1, count + 1)}
        replicas, cluster = min(count, 3), _cluster_id()
        shared = {
            "controller.quorum.voters": ",".join(f"{n}@{at}" for n, at in controllers.items()),
            "default.replication.factor": str(replicas),
            "offsets.topic.replication.factor": str(replicas),
            "min.insync.replicas": str(replicas // 2 + 1),
            **properties,
        }
        self.nodes = []
        for number, at in controllers.items():
            own = {
                "node.id": str(number),
                "listeners": f"PLAINTEXT://127.0.0.1:{{port}},CONTROLLER://{at}",
            }
            self.nodes.append(Kafka(folder / str(number), shared | own, cluster))

    @property
    def address(self) -> str:
        return ",".join(node.address for node in self.nodes)

    def start(self) -> None:
        with ThreadPoolExecutor(len(self.nodes)) as pool:  # none is ready without a quorum
            list(pool.map(Kafka.start, self.nodes))

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        for node in self.nodes:
            node.stop(how)


class Redis(Daemon):
    """A Redis that stores nothing on disk: Hotvent rebuilds what it keeps there."""

    def __init__(self, folder: Path, arguments: Sequence[str] = (), port: int = 0) -> None:
        super().__init__(folder, port)
        self._arguments = arguments

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def _command(self) -> list[str]:
        place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.folder)]
        return ["redis-server", *place, "--save", "", *self._arguments]

    def _ready_line(self) -> str:
        return "Ready to accept connections"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _cluster_id() -> str:
    return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def _java() -> list[str]:
    light = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    return ["java", *light, "-Dlog4j2.level=INFO", "-cp", f"{_kafka_jars()}/*"]


def _kafka_jars() -> Path:
    """Return the folder of Kafka's jars, fetching them from Maven Central the first time."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parallel tests must not run Maven at once
        if not (jars := CACHE / f"kafka-{KAFKA_VERSION}").exists():
            print(f"Fetching Apache Kafka {KAFKA_VERSION} into {jars}", file=sys.stderr)
            (pom := Path(scratch, "pom.xml")).write_text(_POM)
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            _run(["mvn", "-q", "-B", "-f", str(pom), goal, "-DincludeScope=runtime"])
            Path(scratch, "target/dependency").rename(jars)
    return jars


def _run(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise ServiceError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["up", "down"])
    parser.add_argument("--dir", type=Path, default=HOME, help="where their data and logs go")
    arguments = parser.parse_args()
    kafka, redis = Kafka(arguments.dir / "kafka"), Redis(arguments.dir / "redis")
    if arguments.action == "down":
        for server in (kafka, redis):
            server.stop(signal.SIGKILL)
            shutil.rmtree(server.folder, ignore_errors=True)
        return
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"services: install {', '.join(missing)} first; scripts/system-programs does that")
    try:
        kafka.start()
        redis.start()
    except ServiceError as error:
        sys.exit(f"services: {error}")
    print(f"HOTVENT_KAFKA__BOOTSTRAP_SERVERS={kafka.address}")
    print(f"HOTVENT_REDIS__URL={redis.url}")


if __name__ == "__main__":
    main()
