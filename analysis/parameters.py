"""The constants that steer the default method. `docs/method.md` has the formulas that use them.

The few that a user may want to change are settings, under `ranking`. The weights of the two fitted
models are in `coefficients.json`.
"""

from msgspec import Struct

from hotvent.config.values import HOUR


class Parameters(Struct, frozen=True, kw_only=True):
    """Chosen on model-labelled days of five streams. `benchmarks/quality.py` varies them."""

    terms: int = 48
    """The most terms in an article's vector."""
    headline_weight: float = 2
    """A word of the headline counts this many times."""
    one_character_weight: float = 0.3
    idf_smoothing: float = 5
    """Added to every document frequency, so that a typing error is not the weightiest term."""
    full_terms: int = 14
    """A vector of n < `full_terms` terms has length `(n / full_terms) ^ shortness_power`.

    Short texts would otherwise get a high cosine from one word that they share by chance.
    """
    shortness_power: float = 0.4

    query_terms: int = 16
    """The terms with which a new article looks for its neighbours, and is found."""
    least_nearness: float = 0.07
    """The least score of a neighbouring event. It is well below any link that merges."""
    neighbours: int = 2
    """The events near a new article that are clustered again with it."""
    reopened: int = 6
    """A cluster of n articles is split again at one in n / `reopened` of its new neighbours."""
    story_link: float = 1.68
    """Events merge into a story at this multiple of `ranking.link`, in the link below."""
    centroid_power: float = 0.5
    """Where that link lies between average link, 0, and the cosine of centroids, 1."""
    variant_cosine: float = 0.22
    """Stories from different outlets are one if their centroids are this close."""
    subject_share: float = 0.1
    """A story with this share of the day's articles absorbs the stories that have its subject."""
    subject_burst: float = 6
    """A subject is a word that is this many times as frequent as the older windows expect."""
    background: float = 0.008
    """The mean cosine of unrelated news articles. Where it is lower, so is the story link."""
    background_power: float = 0.5

    probability_power: float = 1.2
    """How steeply heat follows the probability that a story is hot."""
    reassessed: float = 0.2
    """The probability and breadth of a story are found anew once this share of it has changed."""
    attention_power: float = 1 / 3
    """Counts spread over many orders of magnitude: eight times the participants, twice the heat."""
    most_attention: float = 300
    """No article counts as more than this many times the typical participants."""
    attention_floor: float = 0.7
    """The highest floor that attention sets under `probability ^ probability_power`."""
    floor_attention: float = 30
    """That floor is reached at about this many times the typical participants."""

    half_life: int = 3 * HOUR
    """The half-life of an article's freshness, in seconds."""
    freshness_weight: float = 3
    """The weight of freshness in a story's urgency, which orders the terms."""
    staying_share: float = 0.3
    """A listed topic stays while it has this share of the heat that it would need to enter."""
    returning_share: float = 0.5
    """A topic that has left the list competes with this share of its heat."""
    anchor_share: float = 0.2
    """A topic keeps its id while this share of its articles hold one of its track's anchors."""
    returning_cosine: float = 0.6
    """A new story takes the id of an ended one whose centroid is this close."""
    turnover: float = 0.3
    """A topic is named and described anew once this share of its articles is new."""
