"""Two small linear models, whose weights `benchmarks/fitting.py` writes."""

from functools import cache
from operator import mul
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

PATH = Path(__file__).with_name("coefficients.json")


def logit(model: Literal["story", "name"], features: NamedTuple) -> float:
    """Return `intercept + Σ weight × feature`."""
    intercept, weights = _weights(model, features._fields)
    return intercept + float(sum(map(mul, weights, features)))


@cache
def _weights(model: str, names: tuple[str, ...]) -> tuple[float, list[float]]:
    weights = msgspec.json.decode(PATH.read_bytes(), type=dict[str, dict[str, float]])[model]
    return weights.get("intercept", 0), [weights[name] for name in names]
