"""Fills the tables that format 2 added from what format 1 stored."""

import sqlite3
from collections import defaultdict

from hotvent.analysis.snapshots import Alert, Topic
from hotvent.history.alerts import filter_columns
from hotvent.history.database import unpack
from hotvent.history.listings import add_listings
from hotvent.history.phrases import Phrase, add_phrases, phrases_in, words_in
from hotvent.history.reader import History
from hotvent.history.withdrawals import Withdrawals


def finish_migration(database: sqlite3.Connection, withdrawals: Withdrawals) -> None:
    """Do nothing unless the history has just been given its new tables. It is one transaction."""
    if not database.execute(
        "SELECT 1 FROM sqlite_master WHERE name = 'format_1_phrases'"
    ).fetchone():
        return
    with database:
        _fill_columns(database)
        _read_ticks_again(database, withdrawals)
        withdrawals.flush()
        database.execute("DROP TABLE format_1_phrases")


def _fill_columns(database: sqlite3.Connection) -> None:
    database.create_function("words_in", 1, words_in)
    database.execute("UPDATE term_points SET words = words_in(term)")
    for row, content in database.execute("SELECT rowid, topic FROM endings").fetchall():
        topic = unpack(content, Topic)
        database.execute("UPDATE endings SET id = ? WHERE rowid = ?", (topic.id, row))
    for (content,) in database.execute("SELECT alert FROM alerts").fetchall():
        alert = unpack(content, Alert)
        query = "UPDATE alerts SET kind = ?, watchlists = ?, terms = ? WHERE id = ?"
        database.execute(query, (*filter_columns(alert), alert.id))


def _read_ticks_again(database: sqlite3.Connection, withdrawals: Withdrawals) -> None:
    history, phrases, previous = History(database), set[Phrase](), 0
    article_ids = defaultdict[str, set[str]](set)

    def note(time: int, topic: Topic) -> None:
        withdrawals.trace_topic(time, topic)
        phrases.update(phrases_in(topic))
        article_ids[topic.id].update(topic.article_ids)

    alerts = []
    while time := history.after(previous):
        tick = history.tick(time, since=previous)
        add_listings(database, tick.topics, previous)
        for topic in (*tick.topics.topics, *tick.topics.ended):
            note(time, topic)
        alerts += [(time, alert) for alert in tick.alerts]
        previous = time
    for topic in history.topics_from("SELECT topic FROM topics"):
        note(previous, topic)
    # The tick of an alert, or of a phrase, may have been thinned out, with the ids that it had.
    for time, alert in alerts:
        ids = list(article_ids[alert.topic_id or ""])
        withdrawals.trace(time, alert.label, alert.links, article_ids=ids)
    known = {(phrase.topic_id, words_in(phrase.text)) for phrase in phrases}
    for topic_id, naming, text in database.execute("SELECT * FROM format_1_phrases").fetchall():
        if (topic_id, words_in(text)) not in known:
            withdrawals.trace(previous, text, article_ids=list(article_ids[topic_id]))
            phrases.add(Phrase(topic_id, naming, text, text))
    add_phrases(database, phrases)
