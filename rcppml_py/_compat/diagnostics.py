"""R's diagnostic statistics."""

from collections.abc import Iterator, Sequence

import numpy as np

from rcppml_py import _core
from rcppml_py._core import AXES
from rcppml_py._data.dataset import Dataset
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._diagnostics.results import (
    DispersionDiagnosis,
    NBDiagnostic,
    ScoreTest,
    ZeroInflationDiagnosis,
)
from rcppml_py._diagnostics.strategy import DiagnosticsStrategy
from rcppml_py._fitting.losses import get_variance_power
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.types import Floats, ZeroInflation

_BLOCK_SIZE = 1 << 18


class RDiagnosticsStrategy(DiagnosticsStrategy):
    """R's functions take no mask. Here, masked entries are skipped."""

    def __init__(self, data: Dataset, model: NMFResult) -> None:
        data.require_finite()
        self._data, self._model = data, model

    def run_score_test(self, powers: Sequence[float], test_nb: bool, min_mu: float) -> ScoreTest:
        sums, count = np.zeros(len(powers) + 1), 0
        for y, mu in self._iterate_scored_entries():
            mu = np.maximum(mu, min_mu)
            squares = (y - mu) ** 2
            sums += [*((squares / mu**power).sum() for power in powers), ((squares - mu) / mu**2).sum()]
            count += len(y)
        means = sums / max(count, 1)
        has_nb = test_nb and not self._data.stats.has_non_integers
        nb = NBDiagnostic.from_statistic(means[-1]) if has_nb else None
        return ScoreTest.from_statistics(powers, means[:-1] - 1, nb_diagnostic=nb)

    def diagnose_zero_inflation(self, threshold: float) -> ZeroInflationDiagnosis:
        context = DiagnosticContext(self._data, self._model, 1)
        poisson, excess = context.build_objective(_core.Family.poisson, 1, 1e-8), []
        for axis in AXES:
            count, nonzeros = context.compute_moments(axis)[:2]
            expected = _core.diagnostics.sum_zero_probabilities(poisson, axis, context.build_mean_model())[
                :, 0
            ]
            excess.append(np.maximum(count - nonzeros - expected, 0) / np.maximum(count, 1))
        rate = float(np.concatenate(excess).mean())
        axis_name: ZeroInflation = "col" if len(excess[1]) > 1 and excess[1].var(ddof=1) > 0.001 else "row"
        return ZeroInflationDiagnosis.from_statistics(rate, threshold, axis_name, *excess)

    def diagnose_dispersion(self, cv_threshold: float, min_mu: float) -> DispersionDiagnosis:
        loss, overall, cvs = self._model.loss_type, _TrimmedMean(), []
        power = 0 if loss == "tweedie" else get_variance_power(loss, None)
        for by_column in (False, True):
            means = []
            for y, mu in self._iterate_blocks(by_column):
                mu = np.maximum(mu, min_mu)
                scaled = np.sort((y - mu) ** 2 / mu**power, axis=1)
                means.append(_compute_trimmed_means(scaled))
                overall.add(scaled[scaled == scaled])
            overall.finish_pass()
            dispersions = np.concatenate(means)
            dispersions = dispersions[dispersions == dispersions]
            has_variance = len(dispersions) > 1 and dispersions.any()
            cvs.append(dispersions.std(ddof=1) / dispersions.mean() if has_variance else 0)
        return DispersionDiagnosis.from_statistics(overall.compute_mean(), cvs[0], cvs[1], cv_threshold)

    def _iterate_blocks(self, by_column: bool) -> Iterator[tuple[Floats, Floats]]:
        """Yields the data and its fitted means in blocks of rows or columns."""
        model, axis = self._model, AXES[by_column]
        major, minor = (model.h.T, (model.w * model.d).T) if by_column else (model.w * model.d, model.h)
        for panel in self._data.iter_panels(axis):
            matrix = panel.matrix.T if by_column else panel.matrix
            matrix = matrix.tocsr() if panel.is_sparse else matrix
            step = max(1, _BLOCK_SIZE // matrix.shape[1])
            for start in range(0, matrix.shape[0], step):
                y = matrix[start : start + step]
                y = np.asarray(y.toarray() if panel.is_sparse else y, dtype=np.float64)
                yield (
                    np.where(y == 0, np.nan, y) if self._data.zeros == _core.ObservedZeros.none else y,
                    major[panel.get_slice(axis)][start : start + step] @ minor,
                )

    def _iterate_scored_entries(self) -> Iterator[tuple[Floats, Floats]]:
        if not self._data.is_sparse:
            yield from ((y[y == y], mu[y == y]) for y, mu in self._iterate_blocks(by_column=False))
            return
        w, ht = np.ascontiguousarray(self._model.w * self._model.d), np.ascontiguousarray(self._model.h.T)
        for rows, columns, values in self._data.iter_nonzeros():
            yield values, np.einsum("ea,ea->e", w[rows], ht[columns])


def _compute_trimmed_means(values: Floats) -> Floats:
    """The 10% trimmed mean of each sorted row, ignoring NaN, which sorts last."""
    counts = np.count_nonzero(values == values, axis=1)[:, None]
    positions = np.arange(values.shape[1])
    is_inner = (positions >= counts // 10) & (positions < counts - counts // 10)
    return np.asarray(
        values.sum(axis=1, where=is_inner) / np.where(counts[:, 0], is_inner.sum(axis=1), np.nan)
    )


class _TrimmedMean:
    """A streaming 10% trimmed mean, accurate to 1e-7.

    The first pass bins the values by their leading bits. The second refines the two bins that contain the
    trim boundaries.
    """

    _BITS = 17

    def __init__(self) -> None:
        self._levels: list[Floats] = [np.zeros((2, 1 << self._BITS))]  # the count and the sum in each bin
        self._trim_bins: list[int] = []

    def add(self, values: Floats) -> None:
        bits = values.view(np.int64) >> (63 - 2 * self._BITS)
        leading = bits >> self._BITS
        if not self._trim_bins:
            self._accumulate(self._levels[0], leading, values)
        for level, trim_bin in zip(self._levels[1:], self._trim_bins, strict=True):
            is_in_bin = leading == trim_bin
            self._accumulate(level, bits[is_in_bin] % (1 << self._BITS), values[is_in_bin])

    def finish_pass(self) -> None:
        if not self._trim_bins:
            self._trim_bins = np.searchsorted(np.cumsum(self._levels[0][0]), self._get_ranks()).tolist()
            self._levels += [np.zeros_like(self._levels[0]) for _ in self._trim_bins]

    def compute_mean(self) -> float:
        sums = []
        for rank, index, (counts, totals) in zip(
            self._get_ranks(), self._trim_bins, self._levels[1:], strict=True
        ):
            below_count, below_sum = self._levels[0][:, :index].sum(axis=1)
            included_counts = np.clip(rank - below_count - (np.cumsum(counts) - counts), 0, counts)
            sums.append(below_sum + included_counts @ (totals / np.maximum(counts, 1)))
        return float((sums[1] - sums[0]) / np.diff(self._get_ranks())[0])

    def _get_ranks(self) -> list[int]:
        count = int(self._levels[0][0].sum())
        return [count // 10, count - count // 10]

    def _accumulate(self, level: Floats, bins: np.ndarray, values: Floats) -> None:
        level += [np.bincount(bins, weights, level.shape[1]) for weights in (None, values)]
