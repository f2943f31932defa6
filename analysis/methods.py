"""The two ways from the day's articles to a hot list: the default, and the paper's."""

from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.standing import Placing
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.board import Board
from hotvent.analysis.topics.stories import find_stories, vectors_of
from hotvent.analysis.windows.memory import Memory
from hotvent.config.settings import Settings


def rank(settings: Settings, memory: Memory, board: Board) -> tuple[list[Placing], list[Topic]]:
    table = Table(memory)
    vectors = vectors_of(table)
    stories = find_stories(table, vectors)[: settings.ranking.top]
    tracks = board.post(table, vectors, stories)
    placings = [
        Placing(track.names[0], story.urgency, story.attention, track.id)
        for story, track in zip(stories, tracks, strict=True)
        if track.names
    ]
    return placings, [track.topic for track in tracks if track.topic]
