"""The algorithms and the `Detector`. Nothing here has a clock or does I/O.

Its words, each with one meaning:

- row: a segmented article, a count or a withdrawal, as the `Detector` takes it.
- day: the articles of the last 24 hours. An entry is one of them, with its vector.
- serial: an entry's number, in order of arrival.
- key, slot, dimension: a word's 64-bit hash, its row in the count arrays, its stem's hash.
- copy: a near-duplicate of an earlier article. It is listed, but adds to no document frequency.
- event: a tight cluster of the day's articles.
- story: a cluster of events. Events and stories are known by integer labels.
- topic: a story that has been listed, and so has an id. Its `label` is a headline.
- track: the tracker's record of a topic.
- TW, AD: the whole span of the counts (`windows.total`), and one window of it (`windows.active`).
"""
