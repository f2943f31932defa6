"""Zhu's TA TF-IDF exactly as published (IEEE Access 7, 2019, §III-B), for `method=paper`."""

import numpy as np

from hotvent.analysis.arrays import Floats, Ints

TIME_LIMIT, ATTENTION_LIMIT = 1000, 20_000


def idf(frequencies: Ints, articles: Ints | int) -> Floats:
    """Return `lg(N / (df + 1))`. The paper leaves the smoothing open; this is the usual one."""
    return np.log10(articles / (frequencies + 1))


def adjust_time(window_idf: Floats, beta: float) -> Floats:
    """Equations 1 to 6: the spread of IDF over all windows, over its spread without the last.

    Rows are windows, oldest first. Where neither has any spread, the ratio is taken as 0.

    >>> adjust_time(np.array([[1.0], [3.0], [2.0]]), beta=5).round(3).tolist()
    [0.816]
    """
    if len(window_idf) < 2:
        return np.zeros(window_idf.shape[1])
    # Rounding keeps the noise of floating point from passing for a spread.
    spread, before = window_idf.std(axis=0).round(12), window_idf[:-1].std(axis=0).round(12)
    ratio = np.divide(spread, before, out=np.where(spread > 0, np.inf, 0), where=before > 0)
    scaled = np.log(ratio.clip(1, TIME_LIMIT)) / np.log(TIME_LIMIT) * (beta - 1) + 1
    adjusted: Floats = np.where(ratio <= 1, ratio, scaled)
    return adjusted


def adjust_attention(mean_participants: Floats, beta: float) -> Floats:
    """Equation 9.

    >>> adjust_attention(np.array([0, 20_000**0.5, 1e6]), beta=5).round(3).tolist()
    [0.0, 2.5, 5.0]
    """
    limited = np.where(mean_participants > 0, np.minimum(mean_participants, ATTENTION_LIMIT), 1)
    adjusted: Floats = np.log(limited) / np.log(ATTENTION_LIMIT) * beta
    return adjusted


def adjust_idf(time: Floats, attention: Floats, alpha: float) -> Floats:
    """Equation 10."""
    return alpha * time + (1 - alpha) * attention
