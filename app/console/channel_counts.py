"""What `hotvent check` shows of sections and channels."""

from collections import Counter

from rich.table import Column

from hotvent.analysis.channels import Router
from hotvent.analysis.records import Article
from hotvent.config.settings import Settings
from hotvent.console.output import plain, table, terminal

_SHOWN = 12


class ChannelCounts:
    """Counts the articles of each section and channel, and finds the rules that match none."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._router = settings, Router(settings)
        self._sections, self._channels = Counter[str](), Counter[str]()
        self._matched = set[tuple[str, str]]()
        self._articles = self._unrouted = 0

    def add(self, article: Article) -> None:
        self._articles += 1
        self._sections.update(article.sections)
        if self._settings.channels:
            matches = set(self._router.matches(article))
            self._matched |= matches
            channels = {channel for channel, _ in matches}
            self._channels.update(channels)
            self._unrouted += not channels

    def show(self) -> None:
        console = terminal()
        if self._sections:
            counts = [f"{name} {count:,}" for name, count in self._sections.most_common()]
            console.print(plain(f"Sections: {_first(counts)}"))
        if not (self._articles and self._settings.channels):
            return
        rows: list[tuple[str, str, str]] = []
        for channel in self._settings.channels:
            rules = (*channel.sections, *channel.sources, *channel.words)
            unused = [rule for rule in rules if (channel.name, rule) not in self._matched]
            rows.append((channel.name, f"{self._channels[channel.name]:,}", _first(unused)))
        rows.append(("(in none)", f"{self._unrouted:,}", ""))
        columns = Column("Channel"), Column("Articles", justify="right"), "Matches no article"
        console.print("", table(columns, rows), sep="\n")


def _first(names: list[str]) -> str:
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more
