"""Two small linear models, whose weights `benchmarks/fitting.py` writes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from hotvent.analysis.arrays import Floats

PATH = Path(__file__).with_name("coefficients.json")


def logits(model: Literal["story", "name"], features: Floats, names: Sequence[str]) -> Floats:
    """Return `intercept + Σ weight × feature` for each row of features."""
    weights = _coefficients()[model]
    result: Floats = (features * [weights[name] for name in names]).sum(axis=1)
    return result + weights.get("intercept", 0)


@cache
def _coefficients() -> dict[str, dict[str, float]]:
    return msgspec.json.decode(PATH.read_bytes(), type=dict[str, dict[str, float]])
