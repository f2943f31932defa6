"""A temporary history of some ticks, deleted after use."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hotvent.analysis.snapshots import Tick
from hotvent.history.database import open_for_indexing, open_for_writing
from hotvent.history.index import update_index
from hotvent.history.reader import History
from hotvent.history.writer import HistoryWriter


@contextmanager
def history_of(ticks: Iterable[Tick], archive_size: int) -> Iterator[History]:
    """Yield the ticks as a history. Searches find nothing until `fill_index` is called."""
    with (
        TemporaryDirectory(prefix="hotvent-") as name,
        open_for_writing(Path(name)) as database,
    ):
        writer = HistoryWriter(database, archive_size=archive_size)
        for tick in ticks:
            writer.add(tick)
        writer.commit()
        yield History(database)


def fill_index(history: History) -> None:
    folder = Path(history.value("SELECT file FROM pragma_database_list WHERE name = 'main'")).parent
    with closing(open_for_indexing(folder)) as index:
        while update_index(index):
            pass
