"""Fits the story model and the name model on the labelled days, and checks them on unseen streams.

Each stream is played twice: as it is, and as bare titles with no sources and no history.

--write  replace analysis/coefficients.json with the weights fitted on all streams
"""

import json
from bisect import bisect_left
from datetime import datetime
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import labelled
from benchmarks.measuring import parser
from hotvent import Article, load_settings
from hotvent.analysis import models
from hotvent.analysis.events import features
from hotvent.analysis.events.clusters import Clusterer
from hotvent.analysis.events.story import Story
from hotvent.analysis.events.vectors import TfIdf
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.terms import candidates
from hotvent.analysis.text.lexicon import bundled_lexicon
from hotvent.analysis.windows.admission import WindowState
from hotvent.analysis.windows.store import WindowStore
from hotvent.config.values import DAY, HOUR

THICK_DAY = 700
"""From so many articles, only a day's 30 biggest stories are labelled."""
NAMED_STORIES, BARE_WEIGHT, STORY_WEIGHT = 20, 0.4, 500


class Samples(NamedTuple):
    """Rows of features, and whether each is a hot story, or a good name."""

    features: np.ndarray
    right: np.ndarray
    weights: np.ndarray


def clustered_days(stream, bare):
    """Yield each labelled day, its last `Update`, and the articles of each of its clusters."""
    settings, parameters = load_settings(), Parameters()
    articles = [
        Article(
            id=row["id"],
            title=row["title"],
            text="" if bare else row["text"],
            source="" if bare else row.get("source", ""),
            published_at=datetime.fromisoformat(row["published_at"]),
        )
        for row in stream.articles
    ]
    rows = sorted(Segmenter(settings).rows(articles), key=lambda row: (row.time, row.id))
    times, store = [row.time for row in rows], None

    def update(start, end):
        return store.update(end, rows[bisect_left(times, start) : bisect_left(times, end)])

    for day in sorted(stream.days + stream.further_days, key=lambda day: day.start):
        start = int(day.start.timestamp())
        if bare or not store:
            lexicon = bundled_lexicon()
            store = WindowStore(settings, lexicon, WindowState(), TfIdf(parameters), True)
        since = start if bare else store.state.now or start - settings.windows.total
        for midnight in range(since, start, DAY):
            update(midnight, midnight + DAY)
        clusterer = Clusterer(settings.ranking, parameters, {})
        for hour in range(start, start + DAY, 2 * HOUR):
            stories = clusterer.update(last := update(hour, hour + 2 * HOUR))
        yield day, last, list(stories.members.values())


def story_samples(day, update, clusters):
    """A cluster is right if it matches a hot story, or is a piece of one."""
    is_thick = len(update.day) >= THICK_DAY and len(day.stories[-1]) > 3
    clusters = [c for c in clusters if len(c) >= (len(day.stories[-1]) + 1 if is_thick else 3)]
    sizes = np.array(list(map(len, clusters)))
    shared = np.array([[held(cluster, ids) for cluster in clusters] for ids in day.stories])
    f1 = 2 * shared / (sizes + np.array([len(s) for s in day.stories])[:, None])
    right = (f1.max(axis=0) > 0.5) | (shared.max(axis=0) >= 0.7 * sizes)
    assessed = features.assess(clusters, sizes.tolist(), update.frequencies, update.day)
    return Samples(np.array([each.features for each in assessed]), right, np.sqrt(sizes))


def held(cluster, ids):
    return sum(entry.row.id in ids for entry in cluster)


def name_samples(day, update, clusters, is_name):
    """Yield the candidates of each cluster that is mostly one hot story."""
    for ids, label in list(zip(day.stories, day.labels, strict=True))[:NAMED_STORIES]:
        cluster = max(clusters, key=lambda cluster: held(cluster, ids))
        if len(cluster) >= 3 and held(cluster, ids) >= 0.5 * len(cluster):
            found = candidates.candidates_of(Story(cluster, update.frequencies), bundled_lexicon())
            right = np.array([is_name(each.text, label) for each in found])
            if found:
                yield Samples(np.array([each.features for each in found]), right, np.ones(1))


def joined(samples):
    return Samples(*map(np.concatenate, zip(*samples, strict=True)))


def fit_stories(samples):
    """Logistic regression with a unit Gaussian prior on the weights. The intercept comes last."""
    table, right, weights = joined(samples)
    table = np.column_stack([table, np.ones(len(table))])

    def loss(w):
        logits, prior = table @ w, np.append(w[:-1], 0)
        value = weights @ (np.logaddexp(0, logits) - right * logits) + prior @ prior / 2
        return value, table.T @ (weights * (expit(logits) - right)) + prior

    return minimize(loss, np.zeros(table.shape[1]), jac=True).x


def fit_names(samples):
    """Conditional logit: the softmax over a story's candidates should fall on its good names."""
    samples = [each for each in samples if each.right.any()]
    table, right, _ = joined(samples)
    story = np.arange(len(samples)).repeat([len(each.right) for each in samples])

    def loss(w):
        odds = np.exp(table @ w)
        total, good = np.bincount(story, odds), np.bincount(story, odds * right)
        gradient = table.T @ (odds / total[story] - odds * right / good[story]) + 2 * w
        return np.log(total / good).sum() + w @ w, gradient

    return minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x


def accuracies(story_weights, name_weights, stories, names):
    table, right, weights = stories
    verdicts = table @ story_weights[:-1] + story_weights[-1] > 0
    named = np.mean([each.right[(each.features @ name_weights).argmax()] for each in names])
    return f"{np.average(verdicts == right, weights=weights):.2f} | {named:.2f}"


def main():
    options = parser(__doc__)
    options.add_argument("--write", action="store_true")
    arguments = options.parse_args()
    is_name, stories, names = labelled.tool(arguments.shared, "score").is_name, {}, {}
    for name in labelled.STREAMS:
        stream = labelled.stream(arguments.shared, name)
        for bare in (False, True):
            found, names[name, bare] = [], []
            for day in clustered_days(stream, bare):
                found.append(story_samples(*day))
                names[name, bare] += name_samples(*day, is_name)
            table, right, weights = joined(found)
            total = STORY_WEIGHT * (BARE_WEIGHT if bare else 1)
            stories[name, bare] = Samples(table, right, weights * total / weights.sum())

    def fit(without=""):
        keys = [key for key in stories if key[0] != without]
        return fit_stories(map(stories.get, keys)), fit_names(s for k in keys for s in names[k])

    story_weights, name_weights = fit()
    print("| stream | clusters right | names right | left out of the fit: clusters | names |")
    for name in labelled.STREAMS:
        own = stories[name, False], names[name, False]
        fitted, unseen = accuracies(story_weights, name_weights, *own), accuracies(*fit(name), *own)
        print(f"| {name} | {fitted} | {unseen} |")
    if arguments.write:
        story_names = [*features.StoryFeatures._fields, "intercept"]
        coefficients = {
            "story": dict(zip(story_names, story_weights.round(3), strict=True)),
            "name": dict(zip(candidates.NameFeatures._fields, name_weights.round(3), strict=True)),
        }
        models.PATH.write_text(json.dumps(coefficients, indent=2) + "\n")


if __name__ == "__main__":
    main()
