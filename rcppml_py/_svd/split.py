"""The training and the test entries of a hold-out."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._svd.operators import StandardizedOperator
from rcppml_py._svd.triplets import Triplets

_CHUNK_SIZE = 1 << 15


@dataclass(frozen=True)
class Split:
    training: Dataset
    holdout: Holdout | None  # the entries that passes over `training` must still exclude
    test: _core.Objective

    @classmethod
    def from_dataset(cls, data: Dataset, seed: int, fraction: float) -> Self:
        holdout, (m, n), loss = Holdout.from_fraction(seed, fraction), data.shape, _core.LossConfig()
        has_zeros = data.is_sparse and data.count > data.stats.stored
        if data.is_in_memory and has_zeros and fraction * m * n <= 2 * data.stats.stored:
            # An explicit mask avoids hashing every index in each pass, and is about as large as the data.
            test_mask = _build_test_mask(holdout, m, n)
            test = _core.Objective(data.select_entries(test_mask).load(), loss)
            return cls(data.apply_mask(Mask(entries=test_mask)), None, test)
        training = data.with_training_set(holdout.to_core(_core.Part.train))
        loss.holdout = holdout.to_core(_core.Part.test)
        return cls(training, holdout, _core.Objective(training.load(), loss))

    def compute_mean_errors(self, x: StandardizedOperator, fitted: Triplets) -> tuple[float, float]:
        """The mean squared and absolute errors of the test entries, centred and scaled as x is."""
        count, squares, abs_sum = _core.svd.compute_errors(self.test, x.build_core_model(fitted)).sum(axis=0)
        if not count:
            raise ValueError("test_fraction leaves no observed entry to score; increase it")
        return squares / count, abs_sum / count


def _build_test_mask(holdout: Holdout, m: int, n: int) -> Any:
    rows, step = np.arange(m), max(1, _CHUNK_SIZE // m)
    flat_indices = [
        start * m + np.flatnonzero(holdout.contains(rows, np.arange(start, min(start + step, n))[:, None]))
        for start in range(0, n, step)
    ]
    columns, rows = np.divmod(np.concatenate(flat_indices), m)
    return build_pattern(rows, columns, (m, n))


def build_pattern(rows: Any, columns: Any, shape: tuple[int, int]) -> sparse.csc_array:
    """A boolean matrix that is True at (rows, columns)."""
    return sparse.csc_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
