"""The compose file's commands, environment and health checks, run without Docker."""

import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import yaml

from scripts.cluster import Cluster, eventually
from scripts.services import PROGRAMS, Kafka, Redis, free_port
from tests.services import need

FILE = Path(__file__).parents[2] / "docker-compose.yml"


def on_this_machine(folder):
    """Return the services, with free loopback ports and folders for the containers' own."""
    ports = {port: str(free_port()) for port in ("19092", "9092", "9093", "6379", "8421", "8422")}
    text = re.sub(r"\b(kafka|redis):(?=\d{4})", "127.0.0.1:", FILE.read_text())
    text = re.sub(rf"\b({'|'.join(ports)})\b", lambda port: ports[port[0]], text)
    text = text.replace("://:", "://127.0.0.1:").replace("0.0.0.0", "127.0.0.1")
    return yaml.safe_load(text.replace("/var/lib", str(folder)))["services"], ports


def is_healthy(service):
    command = [sys.executable if w == "python" else w for w in service["healthcheck"]["test"][1:]]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_every_service_restarts_is_checked_and_publishes_on_loopback_only():
    for service in yaml.safe_load(FILE.read_text())["services"].values():
        assert service["restart"] and service["healthcheck"]["test"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))


def test_the_services_work_together(tmp_path, recent_file, recent_sample):
    need(*PROGRAMS)
    services, ports = on_this_machine(tmp_path)
    properties = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): value
        for name, value in services["kafka"]["environment"].items()
    }
    kafka = Kafka(tmp_path / "broker", properties)
    redis = Redis(tmp_path / "redis", services["redis"]["command"][1:], int(ports["6379"]))
    cluster = Cluster(services["worker"]["environment"], tmp_path)
    cluster.configure({"state_dir": tmp_path / "hotvent", "every": "1h"})
    try:
        assert not any(map(is_healthy, services.values()))
        cluster.start(*services["worker"]["command"]).logged("kafka is away; retrying")
        kafka.start()
        redis.start()
        cluster.start(*services["serve"]["command"])
        eventually(lambda: all(map(is_healthy, services.values())))

        cluster.configure({"kafka.bootstrap_servers": f"127.0.0.1:{ports['9092']}"})  # the host's
        cluster.run("send", recent_file, "--wait")
        assert cluster.recorded() == recent_sample
        assert urlopen(f"http://127.0.0.1:{ports['8421']}/").status == 200
    finally:
        cluster.close()
        kafka.stop(signal.SIGKILL)
        redis.stop(signal.SIGKILL)


def test_scripts_services_prints_addresses_that_work_until_down(tmp_path):
    need(*PROGRAMS)
    script = [sys.executable, FILE.with_name("scripts") / "services", "--dir", tmp_path]
    try:
        printed = subprocess.run([*script, "up"], capture_output=True, text=True, check=True).stdout
        env = dict(line.split("=") for line in printed.splitlines())
        assert list(env) == ["HOTVENT_KAFKA__BOOTSTRAP_SERVERS", "HOTVENT_REDIS__URL"]
        assert "holds no tick yet" in Cluster(env, tmp_path).run("status")
    finally:
        subprocess.run([*script, "down"], check=True)
    (error,) = Cluster(env, tmp_path).run("worker", status=1).splitlines()
    assert env["HOTVENT_KAFKA__BOOTSTRAP_SERVERS"] in error
