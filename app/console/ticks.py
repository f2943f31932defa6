"""A tick's hot list, as a table."""

from rich.console import Group, RenderableType
from rich.table import Column
from rich.text import Text

from hotvent.analysis.snapshots import Tick
from hotvent.analysis.text.shortening import shortened
from hotvent.console.output import counted, plain, table, terminal


def hot_list(tick: Tick) -> RenderableType:
    """Return a tick's hot terms, each beside its story."""
    snapshot, topics = tick.terms, {topic.id: topic for topic in tick.topics.topics}
    day = f"{counted(snapshot.articles, 'article')} in the last 24 hours"
    hot = f"Hot in {plain(snapshot.channel)}" if snapshot.channel else "Hot"
    heading = Text.assemble((f"{hot} at {tick.at:%Y-%m-%d %H:%M %z}", "bold"), f"  {day}")
    if not snapshot.terms:
        return Group(heading, "Nothing stands out: a hot term needs several articles on one story.")
    columns = [
        Column("#", justify="right", style="dim", min_width=2),
        Column("Term", style="bold", overflow="fold"),
        Column("Score", justify="right", min_width=5),
        Column("Articles", justify="right", min_width=8),
        Column("Stage", min_width=9),
        Column("Story", overflow="fold"),
    ]
    rows = []
    for rank, term in enumerate(snapshot.terms, 1):
        topic = topics.get(term.topic_id or "")
        story = (topic.stage, shortened(topic.label, 60)) if topic else ("", "")
        rows.append((rank, term.term, f"{term.score:.2f}", term.articles, *story))
    return Group(heading, table(columns, rows))


def show_hot_list(*ticks: Tick) -> None:
    parts = [part for tick in ticks for part in ("", hot_list(tick))]
    terminal().print(Group(*parts[1:]))
