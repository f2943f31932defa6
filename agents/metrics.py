"""Every Prometheus metric of a worker."""

import time
from collections.abc import Iterator

from prometheus_client import Counter, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hotvent.agents.progress import ProgressFollower
from hotvent.agents.vitals import Vitals
from hotvent.streams.kafka.topics import Topics

RECORDS = Counter("hotvent_records_total", "Input records that this worker has read.")
DEAD_LETTERS = Counter("hotvent_dead_letters_total", "Dead letters that this worker has written.")
TICK_SECONDS = Histogram("hotvent_tick_duration_seconds", "The time that a tick took to compute.")
CHECKPOINT_SECONDS = Histogram("hotvent_checkpoint_duration_seconds", "The time of a checkpoint.")
CHECKPOINT_BYTES = Counter("hotvent_checkpoint_bytes_total", "What went to the state topic.")


class Standing(Collector):
    """The metrics that are read off when asked for."""

    def __init__(self, vitals: Vitals, progress: ProgressFollower, topics: Topics) -> None:
        self._vitals, self._progress, self._topics = vitals, progress, topics

    def collect(self) -> Iterator[Metric]:
        positions, progress = self._vitals.positions, self._progress.latest
        lag = GaugeMetricFamily(
            "hotvent_lag_records", "Records still to be read.", labels=["topic", "partition"]
        )
        for position in positions:
            lag.add_metric([*map(str, position.partition)], max(0, position.end - position.offset))
        yield lag
        if progress.closed:
            age = time.time() - progress.closed
            yield GaugeMetricFamily("hotvent_watermark_age_seconds", "Since the clock's time.", age)
        if any(position.partition.topic == self._topics.rows for position in positions):
            rows = CounterMetricFamily("hotvent_rows", "What became of rows.", labels=["outcome"])
            for outcome, count in progress.tally.items():
                rows.add_metric([outcome], count)
            yield rows
