"""Every Prometheus metric of a worker."""

import time
from collections.abc import Iterator

from prometheus_client import Counter, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hotvent.agents.vitals import Vitals
from hotvent.streams.kafka.topics import Topics

RECORDS = Counter("hotvent_records_total", "Input records that this worker has read.")
DEAD_LETTERS = Counter("hotvent_dead_letters_total", "Dead letters that this worker has written.")
TICK_SECONDS = Histogram("hotvent_tick_duration_seconds", "The time that a tick took to compute.")
CHECKPOINT_SECONDS = Histogram("hotvent_checkpoint_duration_seconds", "The time of a checkpoint.")
CHECKPOINT_BYTES = Counter("hotvent_checkpoint_bytes_total", "What went to the state topic.")


class Standing(Collector):
    """The metrics that are read off when asked for."""

    def __init__(self, vitals: Vitals, topics: Topics) -> None:
        self._vitals, self._topics = vitals, topics

    def collect(self) -> Iterator[Metric]:
        cursors, progress = self._vitals.cursors, self._vitals.progress
        lag = GaugeMetricFamily(
            "hotvent_lag_records", "Records still to be read.", labels=["topic", "partition"]
        )
        for cursor in cursors:
            if cursor.offset is not None:
                lag.add_metric(list(map(str, cursor.place)), max(0, cursor.end - cursor.offset))
        yield lag
        if progress.closed:
            age = time.time() - progress.closed
            yield GaugeMetricFamily("hotvent_watermark_age_seconds", "Since the clock's time.", age)
        if any(cursor.place.topic == self._topics.rows for cursor in cursors):
            rows = CounterMetricFamily("hotvent_rows", "What became of rows.", labels=["outcome"])
            for outcome, count in progress.tally.items():
                rows.add_metric([outcome], count)
            yield rows
