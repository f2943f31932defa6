"""Makes the topics ready for a worker, and checks that it can carry on from what they hold."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import structlog

from hotvent.analysis.detector import state_fingerprint
from hotvent.config.settings import Settings
from hotvent.streams.kafka.channel_partitions import register_channels
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.messages import NeedsRebuild, Progress
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.topic_configs import align_configs
from hotvent.streams.kafka.topic_ids import TopicWatch, watching_topics
from hotvent.streams.kafka.topics import Topics, ensure_topics, layout


@contextmanager
def prepare_topics(
    settings: Settings, wait: bool
) -> Iterator[tuple[TopicWatch, dict[str, int], Progress]]:
    """Give a watch on the topics that are read by offset, the channels' partitions and the latest
    progress. With `wait`, retry while the broker is away.
    """
    topics = Topics(settings)
    read_by_offset = [*topics.inputs, topics.rows, topics.state, topics.progress]
    with ExitStack() as stack:
        while True:
            try:
                ensure_topics(settings, {*topics.inputs, *layout(settings)})
                progress = latest_progress(settings)
                for name, value in state_fingerprint(settings).items():
                    if (stored := progress.meaning.get(name, value)) != value:
                        raise NeedsRebuild(f"the state was built with {name}={stored}, not {value}")
                align_configs(settings)
                channels = register_channels(settings)
                watch = stack.enter_context(watching_topics(settings, read_by_offset))
                break
            except KafkaFailure as error:
                if not wait:
                    raise
                structlog.get_logger().error("kafka is away; retrying", cause=str(error))
                time.sleep(2)
        yield watch, channels, progress
