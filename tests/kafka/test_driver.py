"""What Hotvent needs of Faust beyond its public API, and what it does about Faust's gaps."""

import asyncio
import inspect

import pytest
from aiokafka import TopicPartition
from faust.transport.consumer import ThreadDelegateConsumer
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread

from hotvent.agents.positions import GapReader, Position
from tests.kafka.helpers import create_topics, messages, producer


@pytest.mark.parametrize(
    ("owner", "caller", "hook", "parameters"),
    [
        (ThreadDelegateConsumer, "__init__", "_new_consumer_thread", ["self"]),
        (
            AIOKafkaConsumerThread,
            "_create_consumer",
            "_create_worker_consumer",
            ["self", "transport"],
        ),
    ],
)
def test_faust_still_calls_the_hook(owner, caller, hook, parameters):
    assert hook in getattr(owner, caller).__code__.co_names
    assert list(inspect.signature(getattr(owner, hook)).parameters) == parameters


def test_records_that_faust_drops_or_repeats_come_once_and_in_order(cluster):
    create_topics(cluster)
    with producer(cluster) as client:
        for number in range(6):
            client.send(cluster.topics.rows, b"%d" % number)
    stored = messages(cluster, cluster.topics.rows)

    async def values(*deliveries):
        reader, position = GapReader(cluster.settings), Position(TopicPartition(*stored[0][:2]), 0)
        found = []
        for offsets in deliveries:
            fetch = await reader.next(position, [stored[offset] for offset in offsets])
            found += [int(record.value) for record in fetch.records]
            position.offset = fetch.end
        return found

    assert asyncio.run(values([0, 1], [1, 2], [4], [5])) == list(range(6))
