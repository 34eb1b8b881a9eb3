"""Default fits of real data have plausible means, under every loss that the data supports."""

from functools import cache

import numpy as np
import pytest
from count_tables import READERS, load_count_table
from scipy import sparse
from scipy.special import xlogy

import rcppml_py as rml

pytestmark = pytest.mark.filterwarnings("error::rcppml_py.ConvergenceWarning")

LOSS_OPTIONS = {
    "mse": {},
    "poisson": {"loss": "gp", "dispersion": "none"},
    **{loss: {"loss": loss} for loss in ("gp", "nb", "tweedie", "gamma", "inverse_gaussian")},
}
COUNT_LOSSES = ["mse", "poisson", "gp", "nb", "tweedie"]
NON_NEGATIVE_LOSSES = ["mse", "poisson", "nb", "tweedie"]
POSITIVE_LOSSES = [*NON_NEGATIVE_LOSSES, "gamma", "inverse_gaussian"]
DATA_SET_LOSSES = {
    "pbmc_mini": COUNT_LOSSES,
    "digits": COUNT_LOSSES,
    "hawaiibirds": NON_NEGATIVE_LOSSES,
    "aml": NON_NEGATIVE_LOSSES,
    "olivetti": NON_NEGATIVE_LOSSES,
    "golub": POSITIVE_LOSSES,
    "movielens": POSITIVE_LOSSES,  # its zeros are missing ratings
}
CASES = [
    *((name, loss) for name, losses in DATA_SET_LOSSES.items() for loss in losses),
    *((name, loss) for name in READERS for loss in COUNT_LOSSES),
]
MIN_NONZEROS = 200  # with fewer, sampling noise dominates the comparison with a constant


@cache
def load_entries(name):
    """The dense matrix, with NaN for missing entries."""
    data = load_count_table(name) if name in READERS else rml.data(name)
    matrix = np.array(data.toarray() if sparse.issparse(data) else data, dtype=np.float64)
    if name == "movielens":
        matrix[matrix == 0] = np.nan
    matrix.flags.writeable = False  # shared between tests
    return matrix


def list_ranks_and_seeds(matrix):
    pairs = [(4, 1)] if matrix.size > 1.5e5 else [(2, 1), (3, 2), (5, 3), (8, 4), (4, 5)]
    return [(min(rank, max(min(matrix.shape) // 2, 1)), seed) for rank, seed in pairs]


def compute_error(loss, values, means):
    """Squared error or Poisson deviance: unlike nb's loss, both penalize a mean that is too high."""
    if loss == "mse":
        return np.sum((values - means) ** 2)
    means = 0.99 * means + 0.01 * values.mean()
    return np.sum(xlogy(values, values / means) - values + means)


@pytest.mark.parametrize(("name", "loss"), CASES)
def test_fitted_total_and_max_mean_are_near_the_data(name, loss):
    matrix = load_entries(name)
    is_observed = ~np.isnan(matrix)
    for rank, seed in list_ranks_and_seeds(matrix):
        means = rml.nmf(matrix, rank, seed=seed, mask="NA", **LOSS_OPTIONS[loss]).prod()
        # Least squares is a projection, so its total omits the counts that are orthogonal to its factors.
        assert (0 if loss == "mse" else 1 / 1.5) < means.sum(where=is_observed) / np.nansum(matrix) < 1.5
        assert means.max() < 4 * np.nanmax(matrix)


@pytest.mark.parametrize(("name", "loss"), CASES)
def test_holdout_error_is_below_constant_predictor(name, loss, request):
    matrix, error_ratios = load_entries(name), []
    if np.count_nonzero(matrix) < MIN_NONZEROS or min(matrix.shape) < 5:
        pytest.skip("too small for a holdout")
    if name == "hp.abund.txt":
        pytest.skip("its seven plots share so few species that row means predict worse than a constant")
    if name == "qiime1_otu_table.txt.gz" and loss in ("poisson", "tweedie"):
        request.applymarker(pytest.mark.xfail(reason="a dispersion for each row is needed: use nb or gp"))
    for rank, seed in list_ranks_and_seeds(matrix):
        is_test = (np.random.default_rng(seed).random(matrix.shape) < 0.1) & ~np.isnan(matrix)
        training, values = np.where(is_test, np.nan, matrix), matrix[is_test]
        means = rml.nmf(training, rank, seed=seed, mask="NA", **LOSS_OPTIONS[loss]).prod()[is_test]
        constant = np.full(len(values), np.nanmean(training))
        error_ratios.append(compute_error(loss, values, means) / compute_error(loss, values, constant))
    # In an abundance table, one held-out entry can dominate the error of a split.
    assert np.median(error_ratios) < 1
    assert max(error_ratios) < 2


@pytest.mark.parametrize("loss", ["mse", "poisson", "gp", "nb"])
def test_pbmc3k_total_and_max_mean_are_near_the_data(pbmc3k, loss):
    model = rml.nmf(pbmc3k, 8, seed=1, **LOSS_OPTIONS[loss])
    assert model.d.sum() == pytest.approx(pbmc3k.sum(), rel=0.05)
    assert model.prod().max() < 2 * pbmc3k.max()


def test_pbmc3k_holdout_error_is_below_constant_predictor(pbmc3k):
    mask = sparse.random_array(pbmc3k.shape, density=0.01, rng=0)
    model, values = rml.nmf(pbmc3k, 8, loss="nb", mask=mask, seed=1), pbmc3k.tocsr()[mask.row, mask.col]
    means = np.einsum("ia,a,ai->i", model.w[mask.row], model.d, model.h[:, mask.col])
    assert compute_error("nb", values, means) < compute_error(
        "nb", values, np.full_like(means, values.mean())
    )


@pytest.mark.parametrize("zi", ["row", "col"])
@pytest.mark.parametrize("loss", ["poisson", "gp", "nb"])
def test_zero_inflated_total_and_max_mean_are_near_the_data(loss, zi):
    counts = load_count_table("qiime2_feature-table.tsv")
    model = rml.nmf(counts, 3, zi=zi, seed=1, **LOSS_OPTIONS[loss])
    means = model.prod() * (1 - (model.pi_col if zi == "col" else model.pi_row[:, None]))
    assert 1 / 1.5 < means.sum() / counts.sum() < 1.5
    assert means.max() < 4 * counts.max()
