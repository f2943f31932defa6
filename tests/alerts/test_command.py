import json

import pytest
from click.testing import CliRunner

from hotvent.cli.main import hotvent
from tests.alerts.receivers import KINDS, SECRETS, TOKEN

SLACK = {"name": "desk", "kind": "slack", "url": f"http://127.0.0.1/{TOKEN}"}


def try_out(tmp_path, destinations, *names):
    tables = (
        "[[alerts.destinations]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items())
        for table in destinations
    )
    (tmp_path / "hotvent.toml").write_text("".join(tables))
    return CliRunner().invoke(
        hotvent, ["alerts", "test", *names, "--config", str(tmp_path / "hotvent.toml")]
    )


def test_a_trial_reaches_every_destination(receiver, tmp_path):
    services = [receiver(kind) for kind in KINDS]
    result = try_out(tmp_path, [each.destination(quiet_hours="0:00-23:59") for each in services])
    assert (result.exit_code, result.output) == (0, "".join(f"{kind}: sent\n" for kind in KINDS))
    assert all("测试" in each.texts[0] for each in services)
    assert json.loads(services[-1].attempts[0][1])["type"] == "alert.test"


def test_a_refusal_under_http_200_fails_the_trial(receiver, tmp_path):
    feishu, slack = receiver("feishu"), receiver("slack")
    result = try_out(tmp_path, [feishu.destination(secret="wrong"), slack.destination()], "feishu")
    assert result.exit_code == 1
    assert "19021" in result.output and not slack.attempts


@pytest.mark.parametrize(
    ("destinations", "names", "advice"),
    [
        ([], [], "add [[alerts.destinations]]"),
        ([SLACK], ["dsk"], "choose from desk"),
        ([SLACK, SLACK], [], "used twice"),
        ([SLACK | {"url": f"example.org/{TOKEN}"}], [], "starts with https://"),
        ([SLACK | {"secret": SECRETS["standard"]}], [], "leave secret out"),
        ([SLACK | {"kind": "standard", "secret": f"{TOKEN}!"}], [], "whsec_"),
        ([SLACK | {"quiet_hours": "night"}], [], "23:00-07:00"),
        ([SLACK | {"timezone": "Beijing"}], [], "Asia/Shanghai"),
        ([SLACK | {"watchlists": ["cars"]}], [], "not in alerts.watchlists"),
    ],
)
def test_bad_settings_name_the_way_out_and_no_secret(tmp_path, destinations, names, advice):
    result = try_out(tmp_path, destinations, *names)
    assert result.exit_code == 1
    assert advice in result.output
    assert TOKEN not in result.output and SECRETS["standard"] not in result.output
