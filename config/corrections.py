"""An editor's corrections."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from hotvent.config.alerts import Word
from hotvent.config.values import Section

AND = " + "
# Without a character of its own, a pattern would match every headline.
Pattern = Annotated[str, Meta(pattern=r"^[^\n]*[^\s*^$][^\n]*$", max_length=200)]
SourceName = Annotated[str, Meta(pattern=r"\S")]


class WordAlias(Section, frozen=True):
    """Words that count as one."""

    name: Word
    """The word that is shown. Choose the commonest."""
    aliases: tuple[Word, ...]
    """The other words or phrases for it."""


class SourceAlias(Section, frozen=True):
    """Sources that count as one."""

    name: SourceName
    """The name that is shown."""
    aliases: tuple[SourceName, ...]
    """The other names that it has in the input."""


class CorrectionSettings(Section, frozen=True):
    """An editor's corrections. They lose no history."""

    block_terms: tuple[Word, ...] = ()
    """Words that are never listed."""
    block_stories: tuple[Word, ...] = ()
    """Words whose stories are never listed. `a + b` needs both in a headline."""
    ignore_sources: tuple[SourceName, ...] = ()
    """Sources whose articles count nowhere."""
    ignore_authors: tuple[SourceName, ...] = ()
    """Authors whose posts count nowhere."""
    ignore_headlines: tuple[Pattern, ...] = ()
    """Headlines whose articles count nowhere. `*` is any text, `^` the start and `$` the end."""
    words: tuple[WordAlias, ...] = ()
    """Tables with a `name` and its `aliases`."""
    sources: tuple[SourceAlias, ...] = ()
    """Tables with a `name` and its `aliases`."""
    join_sources: bool = True
    """Whether two sources that publish the same pages count as one."""

    def __post_init__(self) -> None:
        kinds: list[Sequence[WordAlias | SourceAlias]] = [self.words, self.sources]
        for tables in kinds:
            owners: dict[str, int] = {}
            for number, table in enumerate(tables):
                for name in (table.name, *table.aliases):
                    if owners.setdefault(name.strip().lower(), number) != number:
                        raise ValueError(f"{name} is in two tables of aliases; make them one")

    @property
    def whole_words(self) -> list[str]:
        """The words that must not be cut, so that an alias is found."""
        return [word.strip() for table in self.words for word in (table.name, *table.aliases)]
