"""The default: find the stories first, then let each name itself."""

from itertools import islice

from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.standing import Placing
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.board import Board
from hotvent.analysis.topics.stories import find_stories, vectors_of
from hotvent.config.detection import RankingSettings


def rank(
    table: Table, board: Board, settings: RankingSettings
) -> tuple[list[Placing], list[Topic]]:
    """Return one term for each of the most urgent stories, and the hottest topics.

    A story that is urgent but not yet among the hottest follows them, so that its term has a topic.
    """
    vectors = vectors_of(table)
    stories = find_stories(table, vectors, settings)
    urgent = sorted(range(len(stories)), key=lambda index: -stories[index].urgency)[: settings.top]
    listed = sorted({*islice(range(len(stories)), settings.top), *urgent})
    tracks = dict(
        zip(listed, board.post(table, vectors, [stories[i] for i in listed]), strict=True)
    )
    placings: dict[int, Placing] = {}
    for index in urgent:
        story, track = stories[index], tracks[index]
        taken = {placing.name.text for placing in placings.values()}
        for name in track.names:
            if name.key not in placings and name.text not in taken:
                placings[name.key] = Placing(name, story.urgency, story.attention, track.id)
                break
    return list(placings.values()), [track.topic for track in tracks.values() if track.topic]
