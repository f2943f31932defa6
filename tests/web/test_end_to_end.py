"""From the sample's records, through the detector and each command, to the archive's answers."""

import json
from datetime import datetime

import pytest
from playwright.sync_api import expect

from hotvent import sample
from tests.web.made import eventually, request
from tests.web.test_run import append

ROWS = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]


def assert_every_listed_topic_has_its_articles(client, ticks):
    """Compare with a plain reading of the assignments, at every fourth tick."""
    topic_of, successors = {}, {}

    def final(topic_id):
        return final(successors[topic_id]) if topic_id in successors else topic_id

    for number, tick in enumerate(ticks):
        topic_of |= {one.id: one.topic_id for one in tick.assignments}
        successors |= {one.id: one.merged_into for one in tick.topics.ended if one.merged_into}
        for topic in tick.topics.topics if number % 4 == 0 else []:
            found = {one.id for one in client.topic_articles(topic.id, tick.at, 1000).articles}
            assert found == {one for one in topic_of if final(topic_of[one]) == topic.id}
            assert found >= set(topic.article_ids)


@pytest.fixture(params=["run", "serve --from"])
def start(request, hotvent):
    def command(path):
        if request.param == "run":
            return hotvent("run", path, "--every", "6h").ready()
        assert hotvent("replay", path, "--every", "6h", "--out", "out").wait(120) == 0
        return hotvent("serve", "--from", "out").ready()

    return command


@pytest.mark.parametrize("start", ["serve --from"], indirect=True)
def test_the_samples_crash_is_headed_by_its_first_report(start, sample_ticks, visit):
    process = start(sample.PATH)
    assert_every_listed_topic_has_its_articles(process.client, sample_ticks)
    (crash,) = (one for one in sample_ticks[-1].topics.topics if "白鹭大桥" in one.terms)
    page = visit(process, f"/topic/{crash.id}", locale="en-US")
    expect(page.locator(".first")).to_contain_text("First reported 15 Jun 22:25")
    expect(page.locator("#articles .heading")).to_contain_text(f"{crash.total_articles} in all")


def test_a_tombstone_days_later_takes_an_alerts_headline_away(start, sample_ticks, tmp_path):
    label = next(alert.label for tick in sample_ticks for alert in tick.alerts)
    gone = [row for row in ROWS if label in row.get("title", "")]
    resent = [row | {"published_at": "2026-06-16T20:00:00+08:00"} for row in gone]
    assert gone and gone[-1]["published_at"] < "2026-06-14"
    tombstones = [{"id": row["id"], "withdrawn_at": "2026-06-16"} for row in gone]
    append(tmp_path / "news.jsonl", *ROWS, *tombstones, *resent)
    process = start("news.jsonl")
    client = process.client
    eventually(lambda: not client.status().unindexed)
    told = client.alerts(limit=1000)[-1]
    paths = [f"/api/topics?at={hour.at:%Y-%m-%dT%H:%M}" for hour in client.hours()]
    paths += ["/alerts.atom", *(f"/api/topics/{told.topic_id}{end}" for end in ("", "/articles"))]
    served = "".join(request(process.url, path).read().decode() for path in paths)
    assert told.at < datetime.fromisoformat("2026-06-14T00:00+08:00") and told.label in served
    assert not [row for row in gone if row["title"] in served or f'"{row["url"]}"' in served]
    assert not {one.id for one in client.search(label).articles} & {row["id"] for row in gone}
