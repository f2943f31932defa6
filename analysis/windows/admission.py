"""Decides what each row is: a new article, a repeat, an edit, a count or a withdrawal."""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.analysis.records import Engagement, Row, TermRow
from hotvent.analysis.windows.entries import Entry, serial_of
from hotvent.analysis.windows.expiring import ExpiringMap
from hotvent.analysis.windows.identities import fingerprint_of, given_id, resolve
from hotvent.analysis.windows.participants import EarlyCounts, Participants
from hotvent.config.values import DAY, HOUR


class Tally(Struct):
    """What became of the rows so far."""

    articles: int = 0
    repeats: int = 0
    """Articles that were sent again unchanged, or after their withdrawal."""
    edits: int = 0
    withdrawals: int = 0
    too_old: int = 0
    counts: int = 0
    unmatched: int = 0
    """Counts whose article is unknown or over 24 hours old, and tombstones for unknown ones."""


class WindowState(Struct):
    """The small part of the windows' state, which is stored whole each time."""

    now: int = 0
    next_serial: int = 0
    participants: Participants = field(default_factory=Participants)
    aliases: dict[str, str] = {}
    """For an id that several of the day's articles came with, the id made for the latest."""
    tally: Tally = field(default_factory=Tally)


class Admission:
    """Keeps a fingerprint for every id of the last TW, and `by_id` for the day's articles."""

    def __init__(self, state: WindowState, by_id: dict[str, Entry], history: int) -> None:
        self._state, self._by_id, self._history = state, by_id, history
        self._first_hour = 0
        self.counted: list[str] = []
        """The ids of the articles that got a count in the last `take`."""
        self.early_counts = EarlyCounts()
        self._fingerprints, self._withdrawn = ExpiringMap("ids"), ExpiringMap("withdrawn")
        self.maps = self.early_counts, self._fingerprints, self._withdrawn

    def advance(self, first_hour: int) -> None:
        """Forget the ids from before the windows' first hour, and the oldest withdrawals."""
        self._first_hour = first_hour
        self._fingerprints.expire(first_hour)
        self._withdrawn.expire((self._state.now - self._history) // DAY)

    def take(self, rows: list[Row], entries: list[Entry], recalled: Sequence[str]) -> set[Entry]:
        """Apply rows in order, given their articles' entries. Return the entries to discard.

        Those are the new ones that were refused, and the ones that were replaced or withdrawn.
        The `recalled` articles are first forgotten, so that the rows may bring them anew.
        """
        self.counted = []
        arrivals, dropped = iter(entries), list(map(self._recall, recalled))
        for row in rows:
            if isinstance(row, TermRow):
                dropped.append(self._take_article(next(arrivals)))
            elif isinstance(row, Engagement):
                self._take_count(row)
            else:
                dropped += self._withdraw(row.id)
        for article_id in recalled:
            if article_id in self._by_id:
                self._state.tally.articles -= 1  # it was counted when it first came
            else:
                self._state.participants.end(article_id)
        return set(filter(None, dropped))

    def expire(self, expired: list[Entry]) -> None:
        """Forget the counts and aliases of articles that have left the day."""
        state = self._state
        state.tally.unmatched += self.early_counts.drop(state.now - DAY)
        for entry in expired:
            state.participants.end(entry.row.id)
        state.aliases = {id_: to for id_, to in state.aliases.items() if to in self._by_id}

    def _take_article(self, entry: Entry) -> Entry | None:
        """Register an arrival. Return it if it is refused, or the entry that it replaces."""
        row, state, tally = entry.row, self._state, self._state.tally
        if row.time // HOUR < self._first_hour:
            tally.too_old += 1
            return entry
        fingerprint = fingerprint_of(row, entry.signature)
        article_id = resolve(self._fingerprints, row.id, fingerprint, state.aliases.get(row.id))
        if row.id in self._withdrawn or article_id in self._withdrawn:
            tally.repeats += 1
            return entry
        if article_id != row.id:
            row = replace(row, id=article_id)
        if row.participants is not None:
            self.counted.append(article_id)
        if (known := self._by_id.get(article_id)) is not None:
            state.participants.resend(article_id, row.time, row.participants)
            row = replace(row, time=known.row.time, participants=known.row.participants)
        if (known.row == row) if known else (article_id in self._fingerprints):
            tally.repeats += 1
            return entry
        if known:
            tally.edits += 1
        else:
            tally.articles += 1
            state.participants.begin(article_id, row.time, row.participants)
            if early := self.early_counts.pop(article_id, state.now):
                state.participants.observe(article_id, *early)
        entry.row, self._by_id[article_id] = row, entry
        self._fingerprints.put(article_id, fingerprint, row.time // HOUR, state.now)
        if (given := given_id(article_id)) != article_id:
            self._keep_latest(given, entry)
        return known

    def _keep_latest(self, given: str, entry: Entry) -> None:
        """Point a shared id at its latest article, which is the last of them to expire."""
        latest = self._by_id.get(self._state.aliases.get(given, ""))
        if not latest or latest.row.time <= entry.row.time:
            self._state.aliases[given] = entry.row.id

    def _recall(self, article_id: str) -> Entry | None:
        if entry := self._remove(article_id):
            self._fingerprints.remove(article_id, entry.row.time // HOUR, self._state.now)
        return entry

    def _take_count(self, count: Engagement) -> None:
        self._state.tally.counts += 1
        article_id = self._state.aliases.get(count.id) or count.id
        if article_id in self._by_id:
            self.counted.append(article_id)
            self._state.participants.observe(article_id, count.time, count.participants)
        elif count.id in self._fingerprints:
            self._state.tally.unmatched += 1
        else:
            self.early_counts.hold(count.id, count.time, count.participants, self._state.now)

    def _withdraw(self, article_id: str) -> list[Entry]:
        """Bar an id, and return the entries of its article and of any that were made from it."""
        state, ids = self._state, [article_id]
        if article_id in self._fingerprints:
            state.tally.withdrawals += 1
        else:
            state.tally.unmatched += 1
        if article_id not in self._withdrawn:
            self._withdrawn.put(article_id, b"", state.now // DAY, state.now)
        if article_id in state.aliases:
            ids = self._sharing(article_id)
        for each in ids:
            state.participants.end(each)
        return list(filter(None, map(self._remove, ids)))

    def _sharing(self, given: str) -> list[str]:
        """Return the ids of the day's articles that came with one id."""
        return [each for each in self._by_id if each.startswith(given) and given_id(each) == given]

    def _remove(self, article_id: str) -> Entry | None:
        """Take an article out of `by_id`. A shared id that meant it passes to the next latest."""
        entry, aliases = self._by_id.pop(article_id, None), self._state.aliases
        if aliases.get(given := given_id(article_id)) == article_id:
            del aliases[given]
            others = [self._by_id[each] for each in self._sharing(given) if each != given]
            for other in sorted(others, key=serial_of):
                self._keep_latest(given, other)
        return entry
