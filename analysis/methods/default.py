"""The default method: cluster the articles into stories first, and take the terms from those."""

from collections.abc import Iterator, Mapping

from hotvent.analysis.events.clusters import Clusterer
from hotvent.analysis.events.heat import Score, Scorer, urgency_of
from hotvent.analysis.events.vectors import TfIdf
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.parts import Part
from hotvent.analysis.summaries.story import choose_summary
from hotvent.analysis.terms.hot_terms import RankedName
from hotvent.analysis.topics.listing import Listing, Ranking
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.store import Update
from hotvent.config.detection import RankingSettings

# Where places are left, a topic with this many times the least heat gets a second term.
_SECOND_PLACE = 3


class DefaultMethod:
    discounts_copies = True
    summarize = staticmethod(choose_summary)

    def __init__(
        self, settings: RankingSettings, parameters: Parameters, parts: Mapping[str, bytes]
    ) -> None:
        self._settings, self._parameters = settings, parameters
        self.vectorizer = TfIdf(parameters)
        self._clusterer = Clusterer(settings, parameters, parts)
        self._scorer = Scorer(parameters.staying_share * settings.least_heat, parameters, parts)
        self._scores = self._scorer.scores
        self._urgencies: dict[int, float] = {}

    def restore(self, day: Day) -> None:
        self._clusterer.restore(day)

    def rank(self, update: Update) -> Ranking:
        stories = self._clusterer.update(update)
        self._scorer.update(update, stories)
        return Ranking(stories, self._scores)

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        """List the hottest and the most urgent stories, and keep those that have not fallen far.

        A story that has left must be clearly hotter to return. Without these margins, the stories
        near the last place would come and go all day.
        """
        top, parameters = self._settings.top, self._parameters
        heat, urgency, self._urgencies = {}, {}, {}
        for label, score in sorted(self._contenders(listed, blocked)):
            is_listed = listed.get(label)
            share = parameters.returning_share if is_listed is False else 1
            if (
                is_listed or share * score.heat >= self._settings.least_heat
            ) and label not in blocked:
                self._urgencies[label] = urgency_of(score, now, parameters)
                heat[label], urgency[label] = share * score.heat, share * self._urgencies[label]
        chosen: set[int] = set()
        staying: set[int] = set()
        for values in (heat, urgency):
            if best := sorted(values, key=values.__getitem__, reverse=True)[:top]:
                least = parameters.staying_share * values[best[-1]]
                chosen.update(best)
                staying.update(
                    [n for n, value in values.items() if value >= least and listed.get(n)]
                )
        hottest = sorted(chosen | staying, key=lambda label: (-self._scores[label].heat, label))
        dropped = [label for label in hottest if label not in chosen][2 * top - len(chosen) :]
        return [label for label in hottest if label not in dropped]

    def _contenders(self, listed: Mapping[int, bool], blocked: set[int]) -> list[tuple[int, Score]]:
        """Leave out the stories that even the greatest freshness would not bring to the list."""
        scores, rivals = self._scores, self._settings.top + len(listed) + len(blocked)
        if len(scores) <= 2 * rivals:
            return list(scores.items())
        least = sorted([score.heat for score in scores.values()])[-rivals]
        least /= 1 + self._parameters.freshness_weight
        return [pair for pair in scores.items() if pair[1].heat >= least or pair[0] in listed]

    def rank_terms(self, listings: list[Listing]) -> list[RankedName]:
        """Give each story, the most urgent first, its best name that is still free."""
        firsts = sorted(listings, key=lambda listing: -self._urgencies[listing.story])
        least = _SECOND_PLACE * self._settings.least_heat
        seconds = [listing for listing in firsts if listing.topic.heat >= least]
        ranked: list[RankedName] = []
        taken: set[object] = set()
        for label, topic, names in [*firsts, *seconds][: self._settings.top]:
            if name := next((name for name in names if taken.isdisjoint(name)), None):
                score = self._urgencies[label]
                score = min(score, ranked[-1].score) if ranked else score
                ranked.append(RankedName(name, score, self._scores[label].attention, topic.id))
                taken.update(name)
        return ranked

    def parts(self) -> Iterator[Part]:
        yield from self._clusterer.parts()
        yield from self._scorer.parts()
