import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hotvent import HotventError, Settings, load_settings, sample
from hotvent.cli.main import hotvent
from hotvent.config.printing import as_toml

HOTVENT = [sys.executable, "-m", "hotvent"]


def test_the_file_then_the_environment_then_overrides(tmp_path):
    file = tmp_path / "hotvent.toml"
    file.write_text('\ufeffevery = "5m"\n[ranking]\ntop = 3\nnominees = 2\nlink = 0.2', "utf-8")
    environ = {"HOTVENT_RANKING__TOP": "4", "HOTVENT_RANKING__LINK": "0.3"}
    settings = load_settings(file, {"ranking.top": "5"}, {"every": "1h"}, environ)
    ranking = settings.ranking
    assert (settings.every, ranking.nominees, ranking.link, ranking.top) == (300, 2, 0.3, 5)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("ranking.tpo", "3", "did you mean ranking.top"),
        ("ranking.top", "many", "bad setting ranking.top"),
        ("every", "7m", "must divide an hour"),
        ("every", "60", "such as 30s"),
        ("timezone", "Mars/Base", "Asia/Shanghai"),
        ("windows.total", "10d", "a multiple"),
    ],
)
def test_a_bad_setting_is_one_line_that_names_it(name, value, message):
    with pytest.raises(HotventError, match=message):
        load_settings(overrides={name: value})
    result = CliRunner().invoke(hotvent, ["config", "--set", f"{name}={value}"])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)


def test_printed_settings_read_back(tmp_path):
    changed = load_settings(overrides={"every": "5m", "text.words": '["a \\"b\\"", "*ST舜船"]'})
    for settings in (Settings(), changed):
        (tmp_path / "printed.toml").write_text(as_toml(settings), encoding="utf-8")
        assert load_settings(tmp_path / "printed.toml") == settings


def test_secrets_are_masked():
    destination = '[{name = "desk", kind = "slack", url = "https://example.org/hunter2"}]'
    settings = load_settings(
        overrides={"redis.url": "redis://:hunter2@localhost", "alerts.destinations": destination}
    )
    assert "desk" in as_toml(settings)
    assert "hunter2" not in as_toml(settings) + repr(settings)


def test_a_missing_file_is_one_line():
    result = CliRunner().invoke(hotvent, ["replay", "nowhere.jsonl"])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "nowhere.jsonl" in result.stderr


@pytest.mark.parametrize(
    ("act", "status", "line"),
    [
        (lambda process: process.stdout.close(), 141, b"hotvent: the output was closed\n"),
        (lambda process: process.send_signal(signal.SIGINT), 130, b"hotvent: interrupted\n"),
    ],
)
def test_a_closed_pipe_and_ctrl_c_are_one_line(act, status, line):
    command = [*HOTVENT, "keywords", "--json", *[sample.PATH] * 3]  # more than a pipe holds
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        act(process)
        assert (process.communicate()[1], process.returncode) == (line, status)


def test_help_needs_no_heavy_library():
    listing = subprocess.run(
        [sys.executable, "-X", "importtime", *HOTVENT[1:], "--help"], capture_output=True, text=True
    )
    assert "replay" in listing.stdout
    assert not [name for name in ("numpy", "aiohttp", "faust", "rich") if name in listing.stderr]


@pytest.mark.parametrize("service", ["HOTVENT", "HOTVENT_WEB", "HOTVENT_REDIS"])
def test_the_variables_of_a_kubernetes_service_are_no_settings(service):
    links = {
        "SERVICE_HOST": "10.0.0.11",
        "SERVICE_PORT": "80",
        "SERVICE_PORT_HTTP_METRICS": "80",
        "PORT": "tcp://10.0.0.11:80",
        "PORT_80_TCP": "tcp://10.0.0.11:80",
        "PORT_80_TCP_PROTO": "tcp",
        "PORT_80_TCP_PORT": "80",
        "PORT_53_UDP_ADDR": "10.0.0.11",
    }
    environ = {f"{service}_{name}": value for name, value in links.items()}
    assert load_settings(environ=environ | {"HOTVENT_WEB__PORT": "81"}).web.port == 81
    with pytest.raises(HotventError, match="there is no setting"):
        load_settings(environ={f"{service}_PORT": "80"})
