"""A channel's share of a release."""

from collections.abc import Iterator

from msgspec.structs import replace

from hotvent.streams.kafka.messages import BATCH_BYTES, Release, Released, Route


def share_of(release: Release, partition: int) -> Release:
    """Return the release with only the entries of a partition's channel.

    If an article was segmented by a worker that did not know the channel, leave a gap in place of
    the entries: the channel then reads them from the input.
    """
    routes = [one.entry.route(partition) for one in release.entries]
    if Route.UNKNOWN in routes:
        return replace(release, start=release.end, entries=[])
    pairs = zip(release.entries, routes, strict=True)
    return replace(release, entries=[one for one, route in pairs if route == Route.TAKE])


def in_batches(release: Release) -> Iterator[Release]:
    """Split a release so that each piece fits in a Kafka record. Only the last closes ticks."""
    start, size, entries = release.start, 0, list[Released]()
    for one in release.entries:
        if size > BATCH_BYTES:
            end = start | {each.partition: each.entry.offset + 1 for each in entries}
            yield replace(release, start=start, end=end, entries=entries, until=release.closed)
            start, size, entries = end, 0, []
        entries.append(one)
        size += one.entry.size
    yield replace(release, start=start, entries=entries)
