"""The default: find the stories first, then let each name itself."""

from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.standing import Placing
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.board import Board
from hotvent.analysis.topics.stories import Story, find_stories
from hotvent.analysis.topics.tracking import Track
from hotvent.config.detection import RankingSettings

# Where places are left, a story with this many times the least heat may take a second.
_SECOND_PLACE = 3


def rank(
    table: Table, board: Board, settings: RankingSettings
) -> tuple[list[Placing], list[Topic]]:
    """Return a term for each of the most urgent stories, and the hottest topics.

    A story that is urgent but not yet among the hottest follows them, so that its term has a topic.
    """
    stories = find_stories(table, settings)
    tracks = board.post(table.now, stories)
    firsts = sorted(zip(stories, tracks, strict=True), key=lambda pair: -pair[0].urgency)
    seconds = [pair for pair in firsts if pair[0].heat >= _SECOND_PLACE * settings.least_heat]
    placings = _place([*firsts, *seconds][: settings.top])
    return placings, [track.topic for track in tracks if track.topic]


def _place(turns: list[tuple[Story, Track]]) -> list[Placing]:
    """Give each story in turn its best name that is still free."""
    placings: list[Placing] = []
    taken: set[object] = set()
    for story, track in turns:
        if name := next((name for name in track.names if taken.isdisjoint(name)), None):
            score = min(story.urgency, placings[-1].score) if placings else story.urgency
            placings.append(Placing(name, score, story.attention, track.id))
            taken.update(name)
    return placings
