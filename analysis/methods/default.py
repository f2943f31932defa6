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

    def select(self, now: int, listed: set[int]) -> list[int]:
        """List the hottest and the most urgent stories, and keep those that have not fallen far.

        Without that margin, the stories near the last place would leave and return all day.
        """
        top, least, scores = self._settings.top, self._settings.least_heat, self._scores
        ranked = sorted(
            [(-s.heat, label) for label, s in scores.items() if s.heat >= least or label in listed]
        )
        urgency = {label: urgency_of(scores[label], now, self._parameters) for _, label in ranked}
        hottest, urgent = list(urgency), sorted(urgency, key=urgency.__getitem__, reverse=True)
        chosen = {*hottest[:top], *urgent[:top]}
        if len(hottest) > top:
            share = self._parameters.staying_share
            last_heat, last_urgency = scores[hottest[top - 1]].heat, urgency[urgent[top - 1]]
            staying = [
                label
                for label in hottest
                if label in listed and label not in chosen
                if scores[label].heat >= share * last_heat or urgency[label] >= share * last_urgency
            ]
            chosen.update(staying[: 2 * top - len(chosen)])
        return [label for label in hottest if label in chosen]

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
