"""Corrects the rows on their way into the day, and the day itself when the rules change."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from hotvent.analysis.corrections.ignoring import IgnoredRows, IgnoreRules, name_key
from hotvent.analysis.corrections.outlets import Outlet, Outlets, with_repeats_marked
from hotvent.analysis.corrections.words import WordAliases, without_aliases
from hotvent.analysis.parts import Part, pack
from hotvent.analysis.records import Row, TermRow, Tombstone
from hotvent.analysis.windows.store import Update, WindowStore
from hotvent.config.corrections import CorrectionSettings
from hotvent.config.settings import Settings
from hotvent.config.values import DAY


class CorrectionState(Struct):
    rules: str = ""
    """A hash of the corrections at the last tick, or nothing if there were none."""
    outlets: dict[str, Outlet] = {}
    next_serial: int = 0


class _Corrected(NamedTuple):
    """What a tick takes in."""

    arrived: list[Row]
    """The tick's own rows, but for those that are ignored."""
    recalled: list[str]
    """The ids of the articles that must leave the day, to be ignored or `revised`."""
    revised: list[TermRow]
    """Earlier articles that enter the day anew."""


class Corrector:
    def __init__(
        self,
        settings: Settings,
        state: CorrectionState,
        parts: Mapping[str, bytes],
        words: WordAliases,
        store: WindowStore,
    ) -> None:
        rules = settings.corrections
        self._state, self._words, self._store = state, words, store
        self._hash = "" if rules == CorrectionSettings() else xxh3_64_hexdigest(pack(rules))
        self._rules, self._ignored = IgnoreRules(rules), IgnoredRows(parts)
        self._joins = rules.join_sources
        self._outlets = Outlets(state.outlets, settings.windows.total)
        self._sources = {
            name_key(alias): table.name.strip()
            for table in rules.sources
            for alias in (table.name, *table.aliases)
        }

    @property
    def is_due(self) -> bool:
        """Whether the corrections have changed since the last tick."""
        return self._state.rules != self._hash

    def update(
        self, now: int, rows: list[Row], waiting: Iterable[TermRow]
    ) -> tuple[Update, list[Row]]:
        """Move the windows on by a tick's rows. Return the update, and the corrected rows."""
        arrived, recalled, revised = self._correct(now, rows)
        by_id = self._store.day.by_id
        before = [by_id[article_id].row for article_id in recalled]
        update = self._store.update(now, [*revised, *arrived], recalled, waiting)
        if not before:
            return update, arrived
        # An article that is now ignored is published once more, with no topic.
        gone = {row.id for row in revised} | {each.id for each in update.withdrawals}
        ignored = [row for row in before if row.id not in gone and row.id not in by_id]
        return update._replace(overdue=[*update.overdue, *ignored]), arrived

    def parts(self) -> Iterator[Part]:
        return self._ignored.parts()

    def _correct(self, now: int, rows: list[Row]) -> _Corrected:
        day = self._store.day
        self._ignored.expire(now - DAY)
        new = [row for row in rows if isinstance(row, TermRow) and not self._rules.match(row)]
        twins = day.with_headlines({row.headline for row in new if row.url})
        joined = self._joins and self._outlets.learn(now, new, twins, (entry.row for entry in day))
        present, recalled, revised = twins, list[str](), list[TermRow]()
        if joined or self.is_due:
            self._state.rules, present = self._hash, self._present(now)
            recalled, revised = self._differences(now, present)
        kept: list[Row] = []
        for row in rows:
            if not isinstance(row, TermRow):
                kept.append(row)
            elif admitted := self._admitted(row):
                kept.append(admitted)
            elif row.id in day.by_id and row.url == day.by_id[row.id].row.url:
                recalled.append(row.id)  # an edit has made it one to ignore
        self._ignored.withdraw(row.id for row in rows if isinstance(row, Tombstone))
        marked = iter(self._marked([row for row in kept if isinstance(row, TermRow)], present))
        arrived = [next(marked) if isinstance(row, TermRow) else row for row in kept]
        return _Corrected(arrived, list(dict.fromkeys(recalled)), revised)

    def _differences(self, now: int, present: list[TermRow]) -> tuple[list[str], list[TermRow]]:
        """Return the ids to recall and the rows to add, so that the day becomes `present`."""
        day = self._store.day
        same = {r.id for r in present if r.id in day.by_id and day.by_id[r.id].row == r}
        staying = (entry.row for entry in day if entry.row.time >= now - DAY)
        recalled = [row.id for row in staying if row.id not in same]
        return recalled, [row for row in present if row.id not in same]

    def _present(self, now: int) -> list[TermRow]:
        """Return the day's articles, and those that were ignored, as the rules have them now."""
        totals, rows = self._store.state.participants, []
        for row in [*(entry.row for entry in self._store.day), *self._ignored.rows()]:
            if row.time >= now - DAY:
                given = replace(
                    without_aliases(row),
                    source=row.given_source,
                    renamed_from=None,
                    repeats_page=False,
                )
                if admitted := self._admitted(given):
                    rows.append(admitted)
                elif (total := totals.total(row.id)) is not None:
                    self._hold(replace(given, participants=total))
        return self._marked(rows, [])

    def _admitted(self, row: TermRow) -> TermRow | None:
        if self._rules.match(named := self._named(row)):
            self._hold(row)
            return None
        self._ignored.release(row.id)
        return self._words.applied(named)

    def _marked(self, new: list[TermRow], day: list[TermRow]) -> list[TermRow]:
        return with_repeats_marked(new, day) if self._joins else new

    def _hold(self, row: TermRow) -> None:
        self._ignored.hold(row, self._state.next_serial)
        self._state.next_serial += 1

    def _named(self, row: TermRow) -> TermRow:
        name = self._outlets.name_of(row) if self._joins else row.source
        if aliases := self._sources:
            name = aliases.get(name_key(row.source)) or aliases.get(name_key(name), name)
        return row if name == row.source else replace(row, source=name, renamed_from=row.source)
