"""How hot a cluster is."""

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, owners
from hotvent.analysis.terms.table import Table


def heat_of(
    table: Table, vectors: csr_array, rows: Ints, bounds: Ints
) -> tuple[Floats, Floats, Floats]:
    cluster, sizes = owners(bounds), np.diff(bounds)
    attention = (np.bincount(cluster, table.attention.relative[rows]) / sizes) ** 0.3
    heat = sizes * attention * (sizes > 2)
    return heat, heat, attention
