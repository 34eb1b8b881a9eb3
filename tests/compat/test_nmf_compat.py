"""compat="R" against R's recorded and published results."""

import numpy as np
import pandas as pd
import pytest
import r_reference
from scipy import sparse, stats
from synthetic_data import relative_error, simulate_data

import rcppml_py as rml

REFERENCES = ("nmf", "distributions", "cross-validation")


@pytest.mark.parametrize(
    ("reference", "case"),
    [
        (reference, case["name"])
        for reference in REFERENCES
        for case in r_reference.load_reference(reference)["cases"]
    ],
)
def test_nmf_matches_r_reference(reference, case):
    r_reference.assert_case_matches(reference, case)


def test_hawaiibirds_matches_published_tables(hawaiibirds):
    with rml.options(compat="R"):
        result = rml.auto_nmf_distribution(
            hawaiibirds, k=8, distributions=["mse", "gp", "nb"], criterion="bic", seed=42, maxit=30
        )
        base = rml.nmf(hawaiibirds, k=8, seed=42, tol=1e-3, maxit=30)
    table = result.comparison
    assert result.loss == "mse"
    assert table["df"].tolist() == [10929, 11111, 11111]
    assert (abs(table["nll"] - [-11136.2, 87417.5, 15109.6]) <= [0.3, 1, 0.5]).all()
    assert (abs(table["bic"] - [90687.0, 289675.5, 145059.9]) <= [0.6, 2, 1]).all()
    # The models retain compat="R" outside the options block.
    dispersion = rml.diagnose_dispersion(hawaiibirds, result.models["mse"])
    assert dispersion.mode == "per_row"
    assert [dispersion.global_phi, dispersion.row_cv, dispersion.col_cv] == pytest.approx(
        [0.00036615, 1.9884, 0.8670], rel=1e-4
    )
    scores = rml.score_test_distribution(hawaiibirds, base)
    assert scores.scores["T_stat"].tolist() == pytest.approx(
        [-0.9786, 0.4389, 1.124376e6, 1.115849e12], rel=1e-4
    )
    assert scores.best_distribution == "gp"
    assert all(
        rml.diagnose_zero_inflation(hawaiibirds, model).excess_zero_rate < 0.01
        for model in result.models.values()
    )


def test_pbmc3k_matches_published_zero_inflation(pbmc3k):
    model = rml.nmf(pbmc3k, k=8, loss="gp", seed=42, tol=1e-3, maxit=30, compat="R")
    zeros = rml.diagnose_zero_inflation(pbmc3k, model)
    assert (zeros.excess_zero_rate, zeros.has_zi, zeros.zi_mode) == (
        pytest.approx(0.2287, abs=0.02),
        True,
        "col",
    )


def test_zero_inflated_fit_of_pbmc3k_submatrix_matches_r(pbmc3k):
    submatrix = pbmc3k[:2000, :500]
    model = rml.nmf(submatrix, 8, loss="gp", zi="col", seed=42, tol=1e-3, maxit=30, compat="R")
    assert rml.evaluate(model, submatrix) == pytest.approx(0.9145, rel=0.01)
    assert model.pi_col.mean() == pytest.approx(0.203, abs=0.002)


@pytest.mark.parametrize("loss", ["mse", "gp", "nb"])
def test_float32_matches_float64_and_is_independent_of_thread_count(loss):
    y = sparse.csc_array(simulate_data(loss, shape=(300, 200), mean=5))
    errors = []
    for seed in range(1, 8):
        fits = [
            rml.nmf(y, 3, loss=loss, seed=seed, maxit=2, compat="R", precision=precision, threads=threads)
            for precision, threads in (("float64", 1), ("float32", 1), ("float32", 2))
        ]
        errors.append(relative_error(fits[1].prod(), fits[0].prod()))
        np.testing.assert_array_equal(fits[2].w, fits[1].w)
    # For some seeds, R's nb weights oscillate between passes and amplify rounding errors.
    assert np.median(errors) < 1e-3


def test_global_phi_is_the_trimmed_mean_despite_ties():
    y = sparse.csc_array(simulate_data("gp", shape=(700, 500), mean=0.1))
    model = rml.nmf(y, 2, loss="gp", seed=1, maxit=3, compat="R")
    mu = np.maximum(model.prod(), 1e-6)
    expected = stats.trim_mean((y.toarray() - mu) ** 2 / mu, 0.1, axis=None)
    assert rml.diagnose_dispersion(y, model).global_phi == pytest.approx(expected, rel=1e-6)


def test_compat_mode_reproduces_r_defects():
    y = simulate_data("gp")
    baseline = rml.nmf(y, 3, seed=1, compat="R")
    for ignored in ({"mask": "zeros"}, {"sparse": True}, {"patience": 1}, {"h_init": np.ones((3, 40))}):
        np.testing.assert_array_equal(rml.nmf(y, 3, seed=1, compat="R", **ignored).w, baseline.w)
    with pytest.warns(UserWarning, match="fitted as zeros"):
        np.testing.assert_array_equal(
            rml.nmf(np.where(y == 0, np.nan, y), 3, seed=1, compat="R").w, baseline.w
        )
    assert relative_error(baseline.predict(y).h, baseline.h * baseline.d[:, None]) < 0.05
    assert relative_error(baseline.predict(y, compat="default").h, baseline.h) < 0.05


def test_calls_that_fail_in_r_succeed_or_raise_value_error():
    y = pd.DataFrame(simulate_data("nb"), [f"g{i}" for i in range(60)], [f"c{j}" for j in range(40)])
    with rml.options(compat="R"):
        assert rml.nmf(y, 2, loss="nb", dispersion="per_col", seed=1, maxit=2).theta.index.equals(y.columns)
        model = rml.nmf(y, 1, loss="nb", zi="row", theta_min=0.5, L2=1e-3, seed=[1, 2], maxit=2)
        assert {"theta", "pi_row", "all_inits"} <= set(model.misc)
        assert model.L2 == (1e-3, 1e-3)
        assert np.isfinite(rml.diagnose_dispersion(y, model).row_cv)
        assert rml.nnls(h=model.h, A=y, loss="gp").shape == (60, 1)
        assert rml.nmf(y, 2, test_fraction=0.6, seed=1).train_loss > 0
        with pytest.raises(ValueError, match="Inf"):
            rml.nmf(y + np.inf, 2)
