"""Each accepted option has an effect, or is reported."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._fitting.holdout import Holdout

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.gamma(1, 1, (30, 3)) @ RNG.gamma(1, 1, (3, 25))).astype(float)
W_INIT, H_INIT = RNG.random((30, 3)), RNG.random((3, 25))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tweedie_power", {"tweedie_power": 1.2}),
        ("theta_max", {"loss": "nb", "theta_max": 2}),
        ("theta_init", {"loss": "gp", "dispersion": "none", "theta_init": 2}),
        ("nb_size_min", {"loss": "gp", "nb_size_min": 2}),
        ("nb_size_max", {"nb_size_max": 20}),
        ("gamma_phi_max", {"loss": "nb", "gamma_phi_max": 2}),
        ("zi_em_iters", {"loss": "nb", "zi_em_iters": 2}),
        ("irls_tol", {"irls_tol": 0.1}),
        ("cd_maxit", {"cd_maxit": 2}),
        ("cv_k_range", {"cv_k_range": (2, 4)}),
        ("track_train_loss", {"track_train_loss": False}),
        ("graph_lambda", {"graph_lambda": 0.1}),
        ("cholesky", {"solver": "cholesky", "L1": 0.1, "nonneg": False}),
        ("h_init", {"seed": "svd", "h_init": H_INIT}),
        ("w_init", {"seed": "svd", "w_init": W_INIT}),
        ("w_init", {"seed": W_INIT, "w_init": W_INIT}),
    ],
)
def test_option_without_effect_raises(name, options):
    with pytest.raises(ValueError, match=name):
        rml.nmf(COUNTS, 3, **options)


def test_other_functions_report_options_without_effect():
    model = rml.nmf(COUNTS, 3, seed=1)
    for name, call in [
        ("patience", lambda: rml.svd(COUNTS, 2, patience=9)),
        ("knn", lambda: rml.consensus_nmf(COUNTS, 2, knn=3)),
        ("tweedie_power", lambda: model.evaluate(COUNTS, tweedie_power=1.2)),
        ("test_fraction", lambda: model.evaluate(COUNTS, test_fraction=0.1)),
    ]:
        with pytest.raises(ValueError, match=f"{name} .*no effect"):
            call()
    with pytest.warns(UserWarning, match="min_mu has no effect"):
        rml.diagnose_dispersion(COUNTS, model, min_mu=0.1)


@pytest.mark.parametrize(
    ("name", "value"), [("huber_delta", 2), ("convergence", "factor"), ("dispersion", "per_col")]
)
def test_tolerated_option_without_effect_warns(name, value):
    with pytest.warns(UserWarning, match=f"{name} has no effect"):
        rml.nmf(COUNTS, 3, seed=1, **{name: value})


def test_loss_selection_accepts_options_of_any_candidate():
    choice = rml.auto_nmf_distribution(COUNTS, 3, seed=1, maxit=3, nb_size_max=7)
    assert choice.models["nb"].theta.max() == pytest.approx(7)


def test_compat_mode_ignores_options_as_r_does():
    expected = rml.nmf(COUNTS, 3, seed=1, maxit=2, compat="R")
    actual = rml.nmf(COUNTS, 3, seed=1, maxit=2, compat="R", tweedie_power=1.2, huber_delta=2)
    np.testing.assert_array_equal(actual.h, expected.h)


def test_zero_patience_runs_all_iterations_with_holdout():
    assert rml.nmf(COUNTS, 3, seed=1, test_fraction=0.1, patience=0, tol=0.01, maxit=30).iter == 30


def test_svd_seed_is_reproducible():
    first, second = (rml.nmf(COUNTS, 3, seed="svd", test_fraction=0.1) for _ in range(2))
    assert first.test_loss == second.test_loss


def test_zero_factor_warns():
    with pytest.warns(UserWarning, match="of the k=3 factors are 0"):
        rml.nmf(np.outer([1.0, 2, 3], [1, 2, 3, 4]), 3, seed=1)


def test_centred_data_warns():
    with pytest.warns(UserWarning, match="values are negative"):
        rml.nmf(COUNTS - COUNTS.mean(axis=1, keepdims=True), 2, seed=1)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("options", [{}, {"seed": 0}, {"cv_seed": 7}, {"mask": "zeros"}])
def test_evaluate_uses_holdout_of_fit(storage, options, tmp_path):
    rml.nmf(storage(COUNTS), 3, test_fraction=0.15, **({"seed": 3} | options)).save(tmp_path / "model.npz")
    model = rml.load(tmp_path / "model.npz")
    assert model.evaluate(storage(COUNTS), eval_set="test") == pytest.approx(model.test_loss)
    assert model.evaluate(storage(COUNTS), eval_set="train") == pytest.approx(model.train_loss)


def test_evaluate_uses_holdout_of_compat_fit():
    # R rounds the fraction to 1/6, and returns an h that already includes d.
    model = rml.nmf(COUNTS, 3, test_fraction=0.15, seed=1, maxit=1, compat="R")
    rescaled = rml.NMFModel(model.w, np.ones(3), model.h, model.misc)
    assert rescaled.evaluate(COUNTS, eval_set="test") == pytest.approx(model.test_loss)


@pytest.mark.parametrize("fit_loss", ["mse", "nb"])
@pytest.mark.parametrize("loss", ["nb", "gp", "tweedie"])
def test_evaluate_split_matches_explicit_mask(fit_loss, loss):
    model = rml.nmf(COUNTS, 3, loss=fit_loss, test_fraction=0.05, seed=1, maxit=5)
    is_test = Holdout.from_fraction(1, 0.05).contains(*np.indices(COUNTS.shape).reshape(2, -1))
    expected = model.evaluate(COUNTS, ~is_test.reshape(COUNTS.shape), loss=loss)
    assert model.evaluate(COUNTS, eval_set="test", loss=loss) == pytest.approx(expected)


def test_evaluate_split_memory_is_independent_of_shape():
    data = sparse.random_array((3000, 3000), density=1e-3, format="csc", rng=0)
    model = rml.nmf(data, 2, seed=1, maxit=2)
    tracemalloc.start()
    try:
        model.evaluate(data, eval_set="test", test_fraction=0.1, test_seed=1)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 1e6


def test_compat_mode_recovers_factors_that_l1_sets_to_zero():
    rng = np.random.default_rng(0)
    data = rng.gamma(1, 1, (80, 60)) * (rng.random((80, 60)) < 0.1)
    model = rml.nmf(data, 4, L1=(0.5, 0), seed=1, maxit=30, compat="R")
    assert model.d.min() > 1  # RcppML 1.0.0 returns 21.2, 18.4, 17.3 and 10.3
