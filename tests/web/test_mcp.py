"""`hotvent mcp`, as the SDK's own client sees it."""

import asyncio
import json
import sys

import mcp
from click.testing import CliRunner

from hotvent.analysis.channels import with_channel
from hotvent.cli.assistant import mcp_server
from hotvent.cli.main import hotvent
from hotvent.client import Client
from tests.web import story
from tests.web.made import at, publish, tick


def call(server, tool, **arguments):
    async def ask():
        async with mcp.Client(server) as assistant:
            return await assistant.call_tool(tool, arguments)

    result = asyncio.run(ask())
    (content,) = result.content
    return content.text if result.is_error else json.loads(content.text)


def test_an_assistant_goes_from_what_is_hot_to_an_event_and_its_sources(story_server):
    server = mcp_server(Client(story_server.url))
    hot = call(server, "hot_topics", at=at(3).replace(tzinfo=None).isoformat())
    assert (hot["at"], hot["status"]["mode"]) == (at(3).isoformat(), "archive")
    assert [topic["terms"] for topic in hot["topics"]] == [["大桥"], ["地铁"]]

    topic_id = hot["topics"][0]["id"]
    event = call(server, "event", topic_id=topic_id)
    first = event["sources"][0]
    assert (first["source"], first["url"]) == (story.FIRST.source, story.FIRST.url)
    assert (event["rank"], event["outline"]["articles"]) == (None, len(story.WHOLE_LIFE))
    assert event["leading_posts"][0]["id"] == story.POST.id

    page = call(server, "event_articles", topic_id=topic_id, limit=2, offset=1)
    assert ([each["id"] for each in page["articles"]], page["next"]) == (["post", "rescue"], 3)
    assert [each["id"] for each in call(server, "search", query="Maersk")["articles"]] == ["rescue"]
    assert call(server, "term", word="图书馆")["verdict"]["rank"] is None
    assert [each["kind"] for each in call(server, "alerts", limit=1)] == ["escalation"]


def test_an_assistant_learns_the_channels_and_reads_one(serve):
    feed = serve(channels=[{"name": "财经", "words": ["x"]}])
    publish(feed, *story.TICKS)
    feed.add(with_channel(tick(at(1), "降息"), "财经"))
    feed.commit()
    server = mcp_server(Client(feed.url))
    assert call(server, "hot_topics")["status"]["channels"] == ["all", "财经"]
    assert [one["term"] for one in call(server, "hot_topics", channel="财经")["terms"]] == ["降息"]


def test_a_fault_reaches_the_assistant_with_its_cause(story_server):
    server = mcp_server(Client(story_server.url))
    assert "no topic" in call(server, "event", topic_id="nothing-like-it")
    assert "limit" in call(server, "search", query="大桥", limit=10**6)
    assert "datetime" in call(server, "hot_topics", at="yesterday")
    story_server.stop()
    assert "cannot reach" in call(server, "hot_topics")


def test_the_command_serves_read_only_tools_with_the_token_of_the_settings(serve):
    server = serve(web__token="a-long-enough-token")
    publish(server, *story.TICKS)
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "hotvent", "mcp", server.url],
        env={"HOTVENT_WEB__TOKEN": "a-long-enough-token"},
    )

    async def ask():
        async with mcp.Client(command) as assistant:
            return (await assistant.list_tools()).tools, await assistant.call_tool("hot_topics")

    tools, hot = asyncio.run(ask())
    assert len(tools) == 6
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert json.loads(hot.content[0].text)["at"] == story.TICKS[-1].at.isoformat()


def test_without_the_extra_the_command_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = CliRunner().invoke(hotvent, ["mcp"])
    assert (result.exit_code, "[mcp]" in result.stderr) == (1, True)
