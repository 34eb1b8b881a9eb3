"""The test set of R's `evaluate`."""

from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._utils.random import create_r_stream


def draw_r_test_entries(shape: tuple[int, int], fraction: float, seed: int) -> Any:
    """A sparse boolean matrix of the column-major indices that R's `sample` draws from `seed`."""
    size = shape[0] * shape[1]
    indices = create_r_stream(seed).sample_without_replacement(size, round(fraction * size))
    columns, rows = np.divmod(indices, shape[0])
    return sparse.csc_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=shape)
