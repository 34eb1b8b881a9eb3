"""A parametric bootstrap: counts without dropout, simulated at a model's means and refitted."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._nmf.scoring import get_model_power

_MAX_ENTRY_COUNT = 1 << 15
_MIN_LENGTH_PER_FACTOR = 10


class Bootstrap:
    """Large data is represented by a random submatrix, so the cost does not grow with the data.

    Attributes:
        bias_ratio: The ratio of parameters per entry in the data to that in the submatrix. The bias from
            overfitting is proportional to it.
    """

    def __init__(self, context: DiagnosticContext) -> None:
        self._model = model = context.model
        self._threads = context.data.threads
        self._rng = np.random.default_rng(0)
        shape, rank = context.data.shape, len(model.d)
        # A short axis causes most of the overfitting, so it is retained in full.
        max_length = max(
            _MAX_ENTRY_COUNT // min(*shape, math.isqrt(_MAX_ENTRY_COUNT)), _MIN_LENGTH_PER_FACTOR * rank
        )
        rows, columns = (
            np.sort(self._rng.choice(length, min(length, max_length), replace=False)) for length in shape
        )
        self.bias_ratio = (1 / shape[0] + 1 / shape[1]) / (1 / len(rows) + 1 / len(columns))
        # A mean above every count comes from a diverged fit, and could overflow the sampler.
        means = (model.w[rows] * model.d) @ model.h[:, columns]
        self._means = means.clip(0, context.data.stats.max_abs)
        self._is_missing = np.zeros(means.shape, dtype=bool)
        if context.data.stats.missing_count:
            for index, is_missing in context.data.map(partial(_find_missing_values, rows, columns)):
                self._is_missing[index] = is_missing

    def fit_replicate(self, alpha: float) -> DiagnosticContext | None:
        """Simulates counts of variance mu + alpha mu^2 and fits them. None if all of them are 0."""
        rates = self._means * self._rng.gamma(1 / alpha, alpha, self._means.shape)
        counts = np.where(self._is_missing, np.nan, self._rng.poisson(rates))
        data, model = Dataset.from_matrix(counts, self._threads), self._model
        if not data.stats.nonzeros:
            return None
        return DiagnosticContext.from_refit(
            data,
            min(len(model.d), *data.shape),
            loss=model.misc.loss_type if get_model_power(model) < 2 else "nb",  # higher powers admit no zeros
            dispersion=model.misc.dispersion_mode or "per_row",
            tweedie_power=model.misc.tweedie_power,
        )


def _find_missing_values(
    rows: NDArray[np.intp], columns: NDArray[np.intp], panel: Panel
) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
    """Returns the panel's slices in the submatrix of sorted `rows` and `columns`, and its NaN mask."""
    row_span, column_span = (
        slice(*np.searchsorted(indices, [span.start, span.stop]))
        for indices, span in ((rows, panel.get_slice(ROWS)), (columns, panel.get_slice(COLUMNS)))
    )
    values = panel.matrix[np.ix_(rows[row_span] - panel.offset[0], columns[column_span] - panel.offset[1])]
    return (row_span, column_span), np.isnan(values.toarray() if panel.is_sparse else values)
