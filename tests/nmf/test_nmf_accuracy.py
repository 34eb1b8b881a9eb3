"""Fits against independent references: simulated parameters, SciPy's solvers, and R's random streams."""

import numpy as np
import pytest
from densities import (
    POWERS,
    broadcast_along_axis,
    compute_deviance,
    compute_log_density,
    compute_model_log_likelihood,
)
from scipy import optimize, sparse, stats
from synthetic_data import LOSSES, apply_dropout, draw_values, relative_error, simulate_data, simulate_means

import rcppml_py as rml


def minimize_loss(loss, y, w, h, dispersion=None, dropout=None):
    """The minimum loss that L-BFGS-B reaches from `w` and `h`, with global dispersion and per-row dropout."""
    parts = [w, h, np.log([dispersion] if dispersion else []), np.array([] if dropout is None else dropout)]
    boundaries = np.cumsum([part.size for part in parts])[:-1]
    limits = [(1e-9, None), (1e-9, None), (-4, np.log(5 if loss == "gp" else 1e4)), (0, 0.99)]

    def compute_objective(parameters):
        left, right, log_dispersion, pi = np.split(parameters, boundaries)
        mu = left.reshape(w.shape) @ right.reshape(h.shape)
        if loss in POWERS:
            return compute_deviance(y, mu, POWERS[loss])
        return -compute_log_density(
            loss, y, mu, np.exp(log_dispersion), pi[:, None] if pi.size else None
        ).sum()

    bounds = [limit for part, limit in zip(parts, limits, strict=True) for _ in range(part.size)]
    start = np.concatenate([part.ravel() for part in parts])
    return optimize.minimize(
        compute_objective, start, method="L-BFGS-B", bounds=bounds, options={"maxfun": 10**5}
    ).fun


@pytest.mark.parametrize(("loss", "zi"), [*((loss, "none") for loss in LOSSES), ("gp", "row"), ("nb", "row")])
def test_small_fits_reach_lbfgsb_optimum(loss, zi):
    rng = np.random.default_rng(3)
    w, h = np.kron(np.eye(2), np.ones((4, 1))) * 3 + 0.5, rng.gamma(2, size=(2, 14))
    y = draw_values(
        rng, loss, w @ h, {"nb": 4, "gamma": 0.1, "inverse_gaussian": 0.02, "tweedie": 0.5}.get(loss)
    )
    y = y if zi == "none" else apply_dropout(rng, y, 0, 0.2)[0]
    mode = "none" if loss == "mse" else "global"
    model = rml.nmf(y, 2, loss=loss, zi=zi, dispersion=mode, seed=1, tol=1e-10, maxit=1000, regularize=False)
    dispersion = {"gp": 0.5, "nb": 4}.get(loss)
    assert model.loss <= minimize_loss(loss, y, w, h, dispersion, None if zi == "none" else [0.2] * 8) * (
        1 + 1e-6
    )


# Targets from maximum likelihood: relative error of the means, median dispersion and mean dropout.
@pytest.mark.parametrize(
    ("family", "mean", "true_dispersion", "zi", "error", "dispersion", "dropout"),
    [
        ("poisson", 0.5, None, "none", 0.20, 0, None),
        ("gp", 0.5, 0.5, "none", 0.29, 0.43, None),
        ("gp", 5, 0.5, "none", 0.088, 0.47, None),
        ("nb", 0.5, 2, "none", 0.28, 2.8, None),
        ("nb", 5, 2, "none", 0.15, 2.2, None),
        ("gamma", 5, 0.25, "none", 0.083, 0.24, None),
        ("gamma", 5000, 0.25, "none", 0.085, 0.24, None),
        ("gamma", 0.0005, 0.25, "none", 0.088, 0.24, None),
        ("inverse_gaussian", 5, 0.05, "none", 0.11, 0.048, None),
        ("tweedie", 1, 1.5, "none", 0.20, 1.38, None),
        ("poisson", 5, None, "row", 0.079, 0.02, 0.29),
        ("poisson", 5, None, "col", 0.078, 0.02, 0.30),
        ("nb", 5, 5, "row", 0.14, 5.8, 0.29),
    ],
)
@pytest.mark.parametrize("regularize", [True, False])
def test_true_parameters_are_recovered(
    family, mean, true_dispersion, zi, error, dispersion, dropout, regularize
):
    loss, estimates = "gp" if family == "poisson" else family, []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        mu = simulate_means(rng, mean)
        y = draw_values(rng, family, mu, true_dispersion)
        if zi != "none":
            y, rates = apply_dropout(rng, y, ["row", "col"].index(zi))
        model = rml.nmf(sparse.csc_array(y), 3, loss=loss, zi=zi, seed=seed, regularize=regularize)
        values = model.dispersion if model.theta is None else model.theta
        estimates.append(
            [
                relative_error(model.prod(), mu),
                np.median(values),
                np.mean(model.misc.get(f"pi_{zi}") if dropout else 0),
            ]
        )
        assert zi == "none" or np.corrcoef(model[f"pi_{zi}"], rates)[0, 1] > 0.7
    actual = np.mean(estimates, axis=0)
    # The margins are needed because the targets were computed on different simulated data.
    assert actual[0] < 1.1 * error
    if regularize and zi == "none":  # the Cox-Reid adjustment removes the bias of maximum likelihood
        assert actual[1] == pytest.approx(true_dispersion or 0, rel=0.15, abs=0 if true_dispersion else 0.04)
    else:
        assert actual[1] == pytest.approx(dispersion, rel=0.1, abs=0 if true_dispersion else 0.02)
    assert actual[2] == pytest.approx(dropout or 0, abs=0.02)


def test_factors_do_not_fit_dropouts():
    rng = np.random.default_rng(0)
    mu = simulate_means(rng, 100, rank=10)
    y, _ = apply_dropout(rng, draw_values(rng, "nb", mu, 10), 0)
    assert relative_error(rml.nmf(y, 10, loss="nb", zi="row", seed=1).prod(), mu) < 0.16


@pytest.mark.parametrize("loss", ["gp", "nb"])
@pytest.mark.parametrize("mode", ["per_row", "per_col", "global"])
@pytest.mark.parametrize("mean", [0.5, 300])
def test_dispersion_maximizes_likelihood(loss, mode, mean):
    y = simulate_data(loss, shape=(30, 25), mean=mean)
    model = rml.nmf(y, 2, loss=loss, dispersion=mode, seed=1, tol=1e-9, maxit=300, regularize=False)
    axis = {"per_row": 1, "per_col": 0, "global": None}[mode]
    grid = np.geomspace(0.01, 1e6, 150) if loss == "nb" else np.linspace(0, 5, 150)
    best = np.max([compute_log_density(loss, y, model.prod(), value).sum(axis) for value in grid], axis=0)
    assert np.all(
        compute_log_density(loss, y, model.prod(), broadcast_along_axis(model.theta, mode)).sum(axis)
        > best - 1e-4
    )
    assert len(model.theta) == (25 if mode == "per_col" else 30)


@pytest.mark.parametrize("loss", ["gp", "nb"])
@pytest.mark.parametrize("zi", ["row", "col"])
@pytest.mark.parametrize("maxit", [1, 30])
def test_zero_inflated_loss_is_not_above_uninflated_loss(pbmc_mini, loss, zi, maxit):
    baseline, inflated = (
        rml.nmf(pbmc_mini, 4, loss=loss, zi=mode, seed=1, maxit=maxit, regularize=False)
        for mode in ("none", zi)
    )
    assert inflated.loss <= baseline.loss
    assert inflated.loss == pytest.approx(
        -compute_model_log_likelihood(inflated, pbmc_mini.toarray()), rel=1e-6
    )


def test_poisson_fit_of_pbmc3k_reaches_target_loss(pbmc3k):
    model = rml.nmf(pbmc3k, 8, loss="gp", dispersion="none", seed=42)
    total = model.w.sum(axis=0) * model.d @ model.h.sum(axis=1)
    entries = pbmc3k.tocoo()
    mu = np.einsum("ik,ik->i", (model.w * model.d)[entries.row], model.h.T[entries.col])
    assert model.loss == pytest.approx(
        total - mu.sum() - stats.poisson.logpmf(entries.data, mu).sum(), rel=1e-6
    )
    assert model.loss < 7_655_200
    assert total == pytest.approx(pbmc3k.sum(), rel=1e-3)
    assert model.converged


@pytest.mark.parametrize(
    ("seed", "first"),
    [
        (1, [0.2655086631, 0.3721238996, 0.5728533634]),
        (42.9, [0.9148060435]),
        (0, [0.8966972001]),
        (-3, [0.7705233425]),
    ],
)
def test_integer_seed_matches_r_initialization(seed, first):
    model = rml.nmf(simulate_data("mse"), 2, seed=seed, maxit=1)
    np.testing.assert_allclose(model.w_init[: len(first), 0], first, atol=1e-10)


@pytest.mark.parametrize("k", [3, 15, 30])
@pytest.mark.parametrize("missing_fraction", [0, 0.15])
def test_each_half_step_matches_scipy_nnls(k, missing_fraction):
    y = simulate_data("mse", shape=(80, 70), mean=1)
    y[np.random.default_rng(0).random(y.shape) < missing_fraction] = np.nan
    model = rml.nmf(y, k, seed=1, maxit=1, mask="NA", norm="none", sort_model=False, regularize=False)

    def solve_nnls(factor, data):
        return np.array(
            [optimize.nnls(factor[column == column], column[column == column])[0] for column in data.T]
        )

    assert relative_error(model.h.T, solve_nnls(model.w_init, y)) < 1e-8
    assert relative_error(model.w, solve_nnls(model.h.T, y.T)) < 1e-7


@pytest.mark.parametrize("solver", ["auto", "cd"])
def test_penalized_least_squares_meets_optimality_conditions(solver):
    y = simulate_data("mse", mean=4)
    solver_options = {"solver": solver, "cd_maxit": 5000} if solver == "cd" else {"solver": solver}
    model = rml.nmf(y, 4, L1=(0.3, 0.1), L2=(0.002, 0.001), seed=1, maxit=5, **solver_options)
    w, h = model.w * model.d, model.h
    gradient = (w @ h - y) @ h.T + 0.3 + 0.002 * w
    assert np.abs(gradient[w > 0]).max() < 1e-6
    assert gradient[w == 0].min() > 0


@pytest.mark.parametrize("loss", LOSSES)
def test_l1_makes_factors_sparser_and_l2_shrinks_the_fit(loss):
    y = simulate_data(loss, shape=(100, 80), mean=4)
    baseline, for_w, for_h = (rml.nmf(y, 4, loss=loss, L1=l1, seed=1) for l1 in (0, (0.5, 0), (0, 0.5)))
    assert (for_w.w == 0).mean() > (baseline.w == 0).mean() + 0.03
    assert (for_h.h == 0).mean() > (baseline.h == 0).mean() + 0.03
    assert loss == "mse" or for_h.prod().sum() == pytest.approx(baseline.prod().sum(), rel=0.1)
    assert rml.nmf(y, 4, loss=loss, L2=0.01, seed=1).prod().sum() < 0.95 * baseline.prod().sum()


@pytest.mark.parametrize("loss", LOSSES)
def test_robust_fit_ignores_outliers(loss):
    rng = np.random.default_rng(0)
    mu = simulate_means(rng, 20, (120, 90))
    y = draw_values(
        rng, "poisson" if loss in ("gp", "nb") else loss, mu, {"inverse_gaussian": 0.001}.get(loss, 0.05)
    )
    y[rng.random(y.shape) < 0.03] += 300
    baseline, robust = (rml.nmf(y, 3, loss=loss, robust=is_robust, seed=1) for is_robust in (False, True))
    assert relative_error(robust.prod(), mu) < min(0.1, relative_error(baseline.prod(), mu) / 2)
    if loss == "gp":
        assert np.median(robust.theta) < 0.05
    elif loss in ("gamma", "tweedie"):
        assert np.median(robust.dispersion) == pytest.approx(0.05, rel=0.15)


def test_robust_fit_of_sparse_counts_does_not_collapse(pbmc_mini):
    model = rml.nmf(pbmc_mini, 4, loss="nb", robust=True, seed=1, maxit=30)
    assert 0.8 < model.prod().sum() / pbmc_mini.sum() < 1.1


@pytest.mark.parametrize("shape", [(30, 20), (400, 300)])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("loss", ["mse", "gamma", "tweedie"])
def test_exact_data_is_fitted_exactly_even_above_its_rank(shape, k, loss):
    y = simulate_means(np.random.default_rng(0), 3, shape, rank=1)
    model = rml.nmf(y, k, loss=loss, seed=1)
    assert relative_error(model.prod(), y) < 1e-6
    assert 0 <= model.loss < 1e-11 * (y**2).sum()


def test_small_noise_on_a_large_offset_is_resolved():
    y = 1000 + np.random.default_rng(0).normal(size=(400, 300))
    model = rml.nmf(y, 2, seed=1)
    assert model.loss == pytest.approx(((y - model.prod()) ** 2).sum(), rel=1e-7)


def test_non_integer_data_uses_poisson_limit_of_gp_with_one_warning():
    loss, y = "gp", simulate_data("tweedie")
    with pytest.warns(UserWarning, match="Poisson limit") as caught:
        model = rml.nmf(y, 3, loss=loss, zi="row", seed=1)
    assert len(caught) == 1
    assert model.loss == pytest.approx(compute_deviance(y, model.prod(), 1))
    assert set(model.theta) == {0}
    assert not model.pi_row.any()
    assert relative_error(rml.nmf(y * 7.7, 3, loss=loss, dispersion="none", seed=1).d, model.d * 7.7) < 1e-6
