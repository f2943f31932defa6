"""The Prometheus metrics that a worker counts. `health` has those that are read off."""

from prometheus_client import Counter, Histogram

from hotvent.config.channels import WHOLE_STREAM

RECORDS = Counter("hotvent_records_total", "Input records that this worker has read.")
DEAD_LETTERS = Counter("hotvent_dead_letters_total", "Dead letters that this worker has written.")
CHECKPOINT_SECONDS = Histogram("hotvent_checkpoint_duration_seconds", "The time of a checkpoint.")
CHECKPOINT_BYTES = Counter("hotvent_checkpoint_bytes_total", "What went to the state topic.")
RANKING_SECONDS = Counter("hotvent_ranking_cpu_seconds_total", "Of each task.", ["channel"])
_TICK = Histogram("hotvent_tick_duration_seconds", "The time that a tick took to compute.")
_CHANNEL_TICK = Histogram(
    "hotvent_channel_tick_duration_seconds", "That of a channel.", ["channel"]
)


def tick_seconds(channel: str) -> Histogram:
    return _TICK if channel == WHOLE_STREAM else _CHANNEL_TICK.labels(channel)
