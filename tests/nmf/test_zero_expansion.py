"""Single-precision fits expand their zero terms; double precision and `log_likelihood` sum them exactly."""

from functools import cache

import numpy as np
import pytest
from scipy import sparse, stats

import rcppml_py as rml

SHAPE, RANK = (1500, 1200), 3  # more zeros than the minimum for an expansion
CASES = [
    {"loss": "nb"},
    {"loss": "nb", "dispersion": "per_col"},
    {"loss": "nb", "zi": "row"},
    {"loss": "nb", "zi": "col"},
    {"loss": "gp", "zi": "row"},
    {"loss": "gp", "zi": "col"},
]


@cache
def simulate_counts(zi=None):
    """Heavy-tailed row means and column depths, so that some of each fail the error bound."""
    rng = np.random.default_rng(1)
    w = rng.lognormal(-3.5, 1.3, (SHAPE[0], 1)) * rng.gamma(1, 1, (SHAPE[0], RANK))
    h = rng.lognormal(0, 0.5, SHAPE[1]) * rng.dirichlet(np.full(RANK, 0.5), SHAPE[1]).T
    counts = rng.poisson(2 * w @ h * rng.gamma(1, 1, SHAPE))
    if zi:
        counts *= rng.random(SHAPE) > rng.uniform(0.1, 0.4, (SHAPE[0], 1) if zi == "row" else SHAPE[1])
    return sparse.csc_array(counts.astype(float)), w + 1e-4, h


def fit_counts(counts=None, **options):
    complete, w, h = simulate_counts(options.get("zi"))
    options = {"w_init": w, "h_init": h, "tol": 0, "maxit": 2, "threads": 1} | options
    return rml.nmf(complete if counts is None else counts, RANK, **options)


def get_relative_error(actual, expected):
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("options", CASES, ids=lambda options: "-".join(options.values()))
def test_expanded_fit_matches_exact_fit(options):
    expanded, exact = (fit_counts(precision=precision, **options) for precision in ("float32", "float64"))
    axis = 0 if options.get("zi") == "col" else 1
    differences, means = expanded.prod() - exact.prod(), exact.prod()
    errors = np.linalg.norm(differences, axis=axis) / (np.linalg.norm(means, axis=axis) + 1e-30)
    # Rounding decides some dropout steps, whose rows or columns differ with exact sums too.
    assert np.quantile(errors, 0.5 if "zi" in options else 0.99) < 1e-4
    assert expanded.misc.loss == pytest.approx(exact.misc.loss, rel=2e-6)
    counts = simulate_counts(options.get("zi"))[0]
    assert expanded.misc.loss == pytest.approx(-expanded.log_likelihood(counts), rel=2e-6)


def test_expanded_loss_with_missing_values_matches_scipy():
    counts = simulate_counts()[0].toarray()
    counts[::7, ::11] = np.nan
    model = fit_counts(sparse.csc_array(counts), loss="nb", mask="NA")
    size = np.asarray(model.misc.theta)[:, None]
    expected = np.nansum(stats.nbinom.logpmf(counts, size, size / (size + model.prod())))
    assert model.misc.loss == pytest.approx(-expected, rel=2e-6)
    assert model.log_likelihood(sparse.csc_array(counts)) == pytest.approx(expected, rel=1e-9)


def test_expansion_does_not_depend_on_threads_or_storage(tmp_path):
    expected = fit_counts(loss="nb")
    np.testing.assert_array_equal(fit_counts(loss="nb", threads=3).w, expected.w)
    counts, path = simulate_counts()[0], tmp_path / "counts.spz"
    rml.st_write(counts, path)
    for model in (fit_counts(counts.toarray(), loss="nb"), fit_counts(path, loss="nb", streaming=True)):
        assert get_relative_error(model.prod(), expected.prod()) < 1e-4
