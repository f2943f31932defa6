"""The default: find the stories first, then let each name itself."""

from collections.abc import Iterator, Mapping
from functools import partial

from hotvent.analysis.arrays import Ints
from hotvent.analysis.events.clusters import Clusterer
from hotvent.analysis.events.heat import Score, scores_of, urgency_of
from hotvent.analysis.events.vectors import tf_idf
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import Part, named_by_content, pack, part_of, unpack
from hotvent.analysis.summaries.story import choose_summary
from hotvent.analysis.terms.standing import Placing
from hotvent.analysis.topics.board import Listing, Ranking
from hotvent.analysis.windows.memory import Update
from hotvent.config.detection import RankingSettings

# Where places are left, a story with this many times the least heat may take a second.
_SECOND_PLACE = 3


class DefaultMethod:
    discounts_copies = True
    summarize = staticmethod(choose_summary)

    def __init__(
        self, settings: RankingSettings, parameters: Parameters, parts: Mapping[str, bytes]
    ) -> None:
        self._settings, self._parameters = settings, parameters
        self.vectorize = partial(tf_idf, parameters)
        self._clusterer = Clusterer(settings, parameters, parts)
        stored = part_of("scores", parts)
        self._scores = unpack(stored, dict[int, Score]) if stored else {}
        """By label, for the stories that are hot enough to stay listed."""

    def rank(self, update: Update) -> Ranking:
        stories = self._clusterer.update(update)
        for label in stories.changed:
            self._scores.pop(label, None)
        least = self._parameters.staying_share * self._settings.least_heat
        scores = scores_of(update, stories, self._parameters)
        self._scores |= {label: score for label, score in scores if score.heat >= least}
        return Ranking(update.day, stories, self._scores)

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        """List the hottest and the most urgent stories, and keep those that have not fallen far.

        A story that has left must be clearly hotter to return. Without these margins, the stories
        near the last place would come and go all day.
        """
        top, parameters = self._settings.top, self._parameters
        heat, urgency = {}, {}
        for label, score in sorted(self._scores.items()):
            if label in blocked:
                continue
            share = 1 if listed.get(label, True) else parameters.returning_share
            if share * score.heat >= self._settings.least_heat or listed.get(label):
                heat[label] = share * score.heat
                urgency[label] = share * urgency_of(score, now, parameters)
        chosen: set[int] = set()
        staying: set[int] = set()
        for values in (heat, urgency):
            if best := sorted(values, key=values.__getitem__, reverse=True)[:top]:
                least = parameters.staying_share * values[best[-1]]
                chosen.update(best)
                staying.update(
                    n for n, stays in listed.items() if stays and values.get(n, 0) >= least
                )
        hottest = sorted(chosen | staying, key=lambda label: (-self._scores[label].heat, label))
        dropped = [label for label in hottest if label not in chosen][2 * top - len(chosen) :]
        return [label for label in hottest if label not in dropped]

    def place_terms(self, now: int, listings: list[Listing]) -> list[Placing]:
        """Give each story, the most urgent first, its best name that is still free."""
        firsts = sorted(listings, key=lambda listing: -self._urgency(listing.label, now))
        least = _SECOND_PLACE * self._settings.least_heat
        seconds = [listing for listing in firsts if listing.topic.heat >= least]
        placings: list[Placing] = []
        taken: set[object] = set()
        for label, topic, names in [*firsts, *seconds][: self._settings.top]:
            if name := next((name for name in names if taken.isdisjoint(name)), None):
                score = self._urgency(label, now)
                score = min(score, placings[-1].score) if placings else score
                placings.append(Placing(name, score, self._scores[label].attention, topic.id))
                taken.update(name)
        return placings

    def parts(self, serials: Ints) -> Iterator[Part]:
        yield from self._clusterer.parts(serials)
        yield named_by_content("scores", pack(self._scores))

    def _urgency(self, label: int, now: int) -> float:
        return urgency_of(self._scores[label], now, self._parameters)
