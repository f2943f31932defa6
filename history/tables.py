"""The tables of the history and of its search index.

`time`, `since` and `until` are epoch seconds. `at`, `day` and `hour` keep the zone that the tick
was published in.
"""

FORMAT_VERSION, INDEX_VERSION = 2, 1

KEY_BITS = 20
"""An article's key is its time of publication, shifted by this, plus a serial number. So the search
index, which knows only keys, can order and count its matches by time."""

# Endings and alerts have no foreign key to `ticks`, so they remain when a tick is thinned out.
_FORMAT_1 = """
CREATE TABLE ticks (time INTEGER PRIMARY KEY, at TEXT, day TEXT, hour INT, articles INT, heat REAL);
CREATE INDEX ticks_by_hour ON ticks (hour);
CREATE TABLE snapshots (time INTEGER PRIMARY KEY REFERENCES ticks ON DELETE CASCADE,
    terms BLOB, topics BLOB);
CREATE TABLE term_points (time INT REFERENCES ticks ON DELETE CASCADE, rank INT,
    folded TEXT, term TEXT, score REAL, articles INT, topic_id TEXT,
    PRIMARY KEY (time, rank)) WITHOUT ROWID;
CREATE INDEX term_points_by_term ON term_points (folded, time);
CREATE TABLE topic_points (time INT REFERENCES ticks ON DELETE CASCADE, rank INT,
    id TEXT, label TEXT, heat REAL, article_count INT, stage TEXT,
    PRIMARY KEY (time, rank)) WITHOUT ROWID;
CREATE INDEX topic_points_by_topic ON topic_points (id, time);
CREATE TABLE topics (id TEXT PRIMARY KEY, time INT, topic BLOB);
CREATE INDEX topics_by_time ON topics (time);
CREATE TABLE endings (time INT, topic BLOB);
CREATE INDEX endings_by_time ON endings (time);
CREATE TABLE alerts (id TEXT PRIMARY KEY, time INT, topic_id TEXT, alert BLOB);
CREATE INDEX alerts_by_time ON alerts (time);
CREATE TABLE progress (name TEXT PRIMARY KEY, content BLOB);
CREATE TABLE receipts (time INT, digest INT, PRIMARY KEY (time, digest)) WITHOUT ROWID;
"""

# `words` are in the form of `words.normalized`, and `watchlists` and `terms` are JSON arrays.
_TOPICS = """
ALTER TABLE term_points ADD words TEXT;
ALTER TABLE endings ADD id TEXT;
CREATE INDEX endings_by_topic ON endings (id, time);
ALTER TABLE alerts ADD kind TEXT;
ALTER TABLE alerts ADD watchlists TEXT;
ALTER TABLE alerts ADD terms TEXT;
CREATE INDEX alerts_by_topic ON alerts (topic_id, time);
CREATE TABLE phrases (id TEXT REFERENCES topics ON DELETE CASCADE, naming INT, words TEXT,
    text INT, PRIMARY KEY (id, naming, words)) WITHOUT ROWID;
CREATE INDEX phrases_by_text ON phrases (text);
CREATE TABLE spells (id TEXT, since INT, until INT, entered_at TEXT, left_at TEXT, best_rank INT,
    PRIMARY KEY (id, since)) WITHOUT ROWID;
CREATE INDEX spells_by_end ON spells (until);
CREATE TABLE merges (id TEXT PRIMARY KEY, successor TEXT, time INT, at TEXT);
CREATE INDEX merges_by_successor ON merges (successor);
"""

# Article ids and texts are stored as digests, since an id may be a link.
_WITHDRAWALS = """
CREATE TABLE withdrawals (article INTEGER PRIMARY KEY, time INT);
CREATE INDEX withdrawals_by_time ON withdrawals (time);
CREATE TABLE texts (text INTEGER PRIMARY KEY, time INT, withdrawn INT, holder TEXT);
CREATE INDEX texts_by_time ON texts (time);
CREATE TABLE quotations (article INT, text INT REFERENCES texts ON DELETE CASCADE,
    PRIMARY KEY (article, text)) WITHOUT ROWID;
CREATE INDEX quotations_by_text ON quotations (text);
"""

# `archive` has one row: the archive is complete from `since` on, and holds `size` articles.
# `unindexed` is the log of changes that the search index follows.
_ARCHIVE = """
CREATE TABLE archive (since INT, size INT);
INSERT INTO archive VALUES (NULL, 0);
CREATE TABLE articles (key INTEGER PRIMARY KEY, id TEXT UNIQUE, published_at TEXT, source TEXT,
    author TEXT, followers INT, participants INT, url TEXT, title TEXT, lead TEXT);
CREATE INDEX article_figures ON articles (key, source, author, followers, participants);
CREATE TABLE memberships (key INT REFERENCES articles ON DELETE CASCADE ON UPDATE CASCADE,
    since INT, until INT, topic_id TEXT, PRIMARY KEY (key, since)) WITHOUT ROWID;
CREATE INDEX memberships_by_topic ON memberships (topic_id, key, since, until);
CREATE TABLE unindexed (serial INTEGER PRIMARY KEY AUTOINCREMENT, key INT, added INT,
    title TEXT, lead TEXT);
CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN
    UPDATE archive SET size = size + 1;
    INSERT INTO unindexed VALUES (NULL, new.key, 1, new.title, new.lead);
END;
CREATE TRIGGER article_removed AFTER DELETE ON articles BEGIN
    UPDATE archive SET size = size - 1;
    INSERT INTO unindexed VALUES (NULL, old.key, 0, old.title, old.lead);
END;
CREATE TRIGGER article_changed AFTER UPDATE ON articles
WHEN (old.key, old.title, old.lead) != (new.key, new.title, new.lead) BEGIN
    INSERT INTO unindexed VALUES (NULL, old.key, 0, old.title, old.lead),
        (NULL, new.key, 1, new.title, new.lead);
END;
"""

_SINCE_FORMAT_1 = _TOPICS + _WITHDRAWALS + _ARCHIVE
TABLES = _FORMAT_1 + _SINCE_FORMAT_1
# `migration.py` fills the new tables, and then drops `format_1_phrases`.
UPGRADES = {
    1: "CREATE TABLE format_1_phrases AS SELECT * FROM phrases; DROP TABLE phrases;"
    + _SINCE_FORMAT_1
}

# `position` is the last serial of `unindexed` that the index has taken in. A removed article takes
# space until its segment is merged, and at FTS5's default `automerge` the file grows sixfold.
# At the default `hashsize` of 1 MB, a batch is written as many small segments, often merged.
INDEX_TABLES = """
CREATE VIRTUAL TABLE tokens USING fts5 (title, lead,
    content = '', columnsize = 0, prefix = 1, tokenize = "ascii tokenchars '+'");
INSERT INTO tokens (tokens, rank) VALUES ('automerge', 2);
INSERT INTO tokens (tokens, rank) VALUES ('hashsize', 16777216);
CREATE TABLE position (serial INT);
INSERT INTO position VALUES (0);
"""
