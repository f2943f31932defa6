"""Takes withdrawn articles out of what was published, as it is read. The counts stay."""

import sqlite3

from msgspec.structs import replace

from hotvent.analysis.snapshots import Alert, Sentence, Topic
from hotvent.history.withdrawals import is_withdrawn_text, withdrawn_among


class Redaction:
    """Replaces a withdrawn label with another article's sentence, or else with the terms."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def topics(self, topics: list[Topic]) -> list[Topic]:
        return list(map(self._topic, topics)) if self._is_needed() else topics

    def alerts(self, alerts: list[Alert]) -> list[Alert]:
        return list(map(self._alert, alerts)) if self._is_needed() else alerts

    def sentences(self, sentences: list[Sentence]) -> list[Sentence]:
        gone = withdrawn_among(self._database, [sentence.id for sentence in sentences])
        return [sentence for sentence in sentences if sentence.id not in gone]

    def covers(self, label: str) -> bool:
        return is_withdrawn_text(self._database, label)

    def _is_needed(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM withdrawals").fetchone())

    def _topic(self, topic: Topic) -> Topic:
        ids = set(topic.article_ids).union(*(aspect.article_ids for aspect in topic.aspects))
        gone, summary = withdrawn_among(self._database, ids), self.sentences(topic.summary)
        return replace(
            topic,
            label=self._label(topic.label, summary, topic.terms),
            summary=summary,
            article_ids=[one for one in topic.article_ids if one not in gone],
            aspects=[
                replace(aspect, article_ids=[one for one in aspect.article_ids if one not in gone])
                for aspect in topic.aspects
                if not self.covers(aspect.label)
            ],
        )

    def _alert(self, alert: Alert) -> Alert:
        links = self.sentences(alert.links)
        return replace(alert, label=self._label(alert.label, links, alert.terms), links=links)

    def _label(self, label: str, sentences: list[Sentence], terms: list[str]) -> str:
        if not self.covers(label):
            return label
        return sentences[0].text if sentences else " / ".join(terms)
