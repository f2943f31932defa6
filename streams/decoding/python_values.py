"""The values of a Python caller, and above all of a data frame, as a file would hold them."""

import math
from datetime import datetime

_GAPS = ("NAType", "NaTType")  # pandas.NA and pandas.NaT


def as_in_a_file(value: object) -> object:
    """Return None for a gap, and Python's own types for those of NumPy and pandas.

    >>> import numpy as np
    >>> [as_in_a_file(value) for value in (np.nan, np.int64(7), np.array(["甲"]), "\\ud83d")]
    [None, 7, ['甲'], '?']
    """
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # it may hold half of an emoji
    if type(value).__name__ in _GAPS:
        return None
    if isinstance(value, datetime):
        return datetime.combine(value.date(), value.timetz())
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [as_in_a_file(item) if isinstance(item, str) else item for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value
