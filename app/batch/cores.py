"""Segmenting on the other cores, while this one closes ticks."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice

from hotvent.analysis.records import Record, Row, Watermark
from hotvent.analysis.segmenter import Segmenter
from hotvent.batch.pipeline import Batch, Segmented, Segmenting, in_turn
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings

# Segmenting is at most two thirds of the work, so more processes would only wait.
_MOST_PROCESSES = 2
_BATCHES_QUEUED, _BATCHES_AHEAD = 5, 12

_segmenter: Segmenter


@contextmanager
def spare_cores(settings: Settings) -> Iterator[Segmenting]:
    """Segment later batches meanwhile. Enter this before any thread starts, as it forks.

    The ticks are the same, but each waits for later input, so that must all be there already.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1  # forks are safe there
    if not (spare := min(cores - 1, _MOST_PROCESSES)):
        yield partial(_in_stretches, in_turn(settings))
        return
    fork, segmenter = multiprocessing.get_context("fork"), Segmenter(settings)
    pool = ProcessPoolExecutor(spare, fork, _start, (segmenter,))
    try:
        pool.submit(int)  # forks now, while this process is small
        yield partial(_ahead, pool, segmenter)
    except BrokenProcessPool:
        raise HotventError("a segmenting process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _in_stretches(segmenting: Segmenting, batches: Iterable[Batch]) -> Iterator[Segmented]:
    """Taking turns seldom, jieba and the ticks push each other out of the cache less."""
    segmented = iter(segmenting(batches))
    while stretch := list(islice(segmented, _BATCHES_AHEAD)):
        yield from stretch


def _ahead(pool: Executor, segmenter: Segmenter, batches: Iterable[Batch]) -> Iterator[Segmented]:
    """Keep the pool's queue full. Rather than wait for it, segment a later batch here."""
    pending: deque[tuple[Future[list[Row]], Watermark]] = deque()
    for records, watermark in batches:
        if sum(not rows.done() for rows, _ in pending) < _BATCHES_QUEUED:
            pending.append((pool.submit(_rows, records), watermark))
        else:
            pending.append((Future(), watermark))
            pending[-1][0].set_result(segmenter.rows(records))
        if len(pending) > (_BATCHES_QUEUED if pending[0][0].done() else _BATCHES_AHEAD):
            rows, watermark = pending.popleft()
            yield rows.result(), watermark
    for rows, watermark in pending:
        yield rows.result(), watermark


def _start(segmenter: Segmenter) -> None:
    global _segmenter
    _segmenter = segmenter
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _rows(records: list[Record]) -> list[Row]:
    return _segmenter.rows(records)
