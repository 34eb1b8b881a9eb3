"""Penalties, bounds, tied factors and initialization, in the default mode."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import laplacian
from synthetic_data import LOSSES, draw_values, relative_error, simulate_data

import rcppml_py as rml

COUNTS = simulate_data("mse", mean=3, rank=4)
MASK = np.random.default_rng(0).random((60, 40)) < 0.2
CHAIN = laplacian(sparse.diags_array([np.ones(39)] * 2, offsets=[-1, 1]))


def fit(data=COUNTS, k=4, **options):
    return rml.nmf(data, k, **{"seed": 1, **options})


def compute_roughness(h):
    return np.trace(h @ CHAIN @ h.T) / (h**2).sum()


def test_auto_solver_has_lower_loss_than_clipped_cholesky_and_matches_cd():
    exact, clipped, descent = (fit(k=15, maxit=30, solver=solver) for solver in ("auto", "cholesky", "cd"))
    assert exact.loss < 0.9 * clipped.loss
    assert clipped.loss == pytest.approx(((COUNTS - clipped.prod()) ** 2).sum())
    assert descent.loss == pytest.approx(exact.loss, rel=0.03)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("options", [{}, {"norm": "none"}])
def test_masked_coordinate_descent_is_accurate_for_small_values(storage, options):
    model = fit(storage(COUNTS * 1e-4), mask=MASK, solver="cd", **options)
    assert model.loss * 1e8 == pytest.approx(fit(mask=MASK, **options).loss, rel=0.01)


@pytest.mark.parametrize("loss", ["mse", "nb"])
@pytest.mark.parametrize(("norm", "bound"), [("L1", 0.035), ("L2", 0.2), ("none", 1.5)])
def test_factors_satisfy_upper_bound(loss, norm, bound):
    unbounded, bounded = (fit(loss=loss, norm=norm, upper_bound=u) for u in (0, bound))
    assert min(unbounded.w.max(), unbounded.h.max()) > bound or norm == "none"
    assert max(bounded.w.max(), bounded.h.max()) <= bound * (1 + 1e-12)
    assert bounded.evaluate(COUNTS) < COUNTS.var()
    np.testing.assert_array_equal(
        fit(loss=loss, norm=norm, upper_bound=(unbounded.w.max(), unbounded.h.max())).w, unbounded.w
    )


@pytest.mark.parametrize(("loss", "strength"), [("mse", 0.02), ("gp", 0.005)])
@pytest.mark.parametrize("mask", [None, MASK])
def test_graph_smooths_along_its_edges(loss, strength, mask):
    rng = np.random.default_rng(0)
    h = 1.1 + np.sin(np.arange(40) / 6 + np.arange(2)[:, None] * 2)
    mu = rng.gamma(0.5, size=(60, 2)) @ h
    y = draw_values(rng, "poisson", mu)
    fits = [
        fit(y, 2, loss=loss, mask=mask, **options)
        for options in (
            {},
            *({"graph_H": CHAIN, "graph_lambda": strength * multiplier} for multiplier in (1, 10)),
        )
    ]
    assert (
        compute_roughness(fits[0].h) > 1.5 * compute_roughness(fits[1].h) > 1.5 * compute_roughness(fits[2].h)
    )
    assert relative_error(fits[1].prod(), mu) < relative_error(fits[0].prod(), mu)


def test_graph_half_step_solves_its_linear_system():
    model = fit(COUNTS.T, 2, graph_W=CHAIN, graph_lambda=0.1, maxit=20, tol=0)
    w, h = model.w * model.d, model.h
    gradient = (w @ h - COUNTS.T) @ h.T + 0.1 * CHAIN @ w
    assert np.linalg.norm(gradient[w > 0]) < 5e-3 * np.linalg.norm(COUNTS.T @ h.T)


@pytest.mark.parametrize("mask", [None, MASK])
def test_l21_is_a_group_lasso_on_the_unscaled_factor(mask):
    model = fit(L21=(1, 0), mask=mask, maxit=300, tol=1e-9, regularize=False)
    w, h = model.w * model.d, model.h
    residuals = (w @ h - COUNTS) * (1 if mask is None else ~mask)
    # The penalty uses the norms from before the last half-step, which differ by a few percent.
    assert relative_error((residuals @ h.T)[w > 0], -(w / np.linalg.norm(w, axis=0))[w > 0]) < 0.1
    assert model.prod().sum() > 0.9 * COUNTS.sum()


def test_l21_removes_a_weak_factor():
    y = np.kron(np.diag([10, 10, 0.5]), np.ones((20, 20)))
    assert fit(y, 3, seed="svd").w.any(axis=0).all()
    assert fit(y, 3, seed="svd", L21=(3, 0)).w.any(axis=0).tolist() == [True, True, False]


@pytest.mark.parametrize("loss", ["mse", "nb"])
@pytest.mark.parametrize("options", [{}, {"mask": MASK}, {"test_fraction": 0.1}])
def test_target_penalty_aligns_h_with_target(loss, options):
    target = np.random.default_rng(0).gamma(1, 50, (4, 40))
    model = fit(loss=loss, target_H=target, target_lambda=1e4, sort_model=False, **options)
    assert np.diag(rml.cosine(model.h.T, target.T)).min() > 0.99


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_angular_decorrelates_factors(loss):
    baseline, decorrelated = (rml.cosine(fit(loss=loss, angular=(a, 0)).w).mean() for a in (0, 0.05))
    assert decorrelated < baseline - 0.02
    assert fit(angular=0.05, nonneg=False).w.min() < 0


@pytest.mark.parametrize("loss", LOSSES)
def test_projective_h_is_the_projection(loss):
    y = simulate_data(loss, mean=3)
    before, model = (
        fit(y, loss=loss, projective=True, sort_model=False, maxit=maxit, tol=0) for maxit in (9, 10)
    )
    projection = before.w.T @ y
    assert relative_error(model.h, projection / projection.sum(axis=1, keepdims=True)) < 1e-9


@pytest.mark.parametrize("norm", ["L1", "none"])
@pytest.mark.parametrize("masked_fraction", [0, 0.2])
def test_symmetric_fit_converges_and_reports_its_squared_error(norm, masked_fraction):
    rng = np.random.default_rng(0)
    u = rng.gamma(0.5, size=(40, 4))
    exact, mask = u @ u.T, rng.random((40, 40)) < masked_fraction
    model = fit(exact + 99 * mask, symmetric=True, norm=norm, mask=mask, maxit=300)
    np.testing.assert_allclose(model.w, model.h.T)
    assert model.loss == pytest.approx(((exact - model.prod())[~mask] ** 2).sum(), abs=1e-8)
    assert relative_error(model.prod(), exact) < 0.01
    assert (np.diff(model.loss_history) <= 1e-9).all()


def test_multiple_seeds_return_the_minimum_loss_model():
    calls = []
    model = fit(loss="nb", L2=1e-6, seed=[3, 1, 2], maxit=3, on_iteration=lambda *call: calls.append(call))
    singles = [fit(loss="nb", L2=1e-6, seed=seed, maxit=3) for seed in (3, 1, 2)]
    assert model.all_inits["loss"].tolist() == [single.loss for single in singles]
    np.testing.assert_array_equal(model.theta, singles[model.all_inits["selected"].argmax()].theta)
    assert (len(calls), model.L2) == (9, (1e-6, 1e-6))


def test_matrix_seed_is_accepted_in_any_format():
    w = np.random.default_rng(0).random((60, 4))
    for seed in ([w], sparse.csc_array(w), [w, w]):
        np.testing.assert_array_equal(fit(seed=seed).w, fit(seed=w).w)


@pytest.mark.parametrize("k", [3, 45])
def test_svd_initialization_equals_absolute_singular_vectors(k):
    u, s, _ = np.linalg.svd(COUNTS)
    model = fit(sparse.csc_array(COUNTS), k, seed="lanczos", maxit=1)
    expected = fit(k=3, seed=abs(u[:, :3]) * np.sqrt(s[:3]), maxit=1)
    assert model.loss == pytest.approx(expected.loss) if k == 3 else model.loss < expected.loss


def test_profile_sums_to_runtime():
    model = fit(profile=True)
    assert len(model.profile) > 1
    assert min(model.profile.values()) >= 0
    assert sum(model.profile.values()) == pytest.approx(model.runtime)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"upper_bound": 0.02}, "at least 0.025"),
        ({"graph_H": np.eye(60), "graph_lambda": 1}, "40 x 40"),
        ({"graph_H": abs(CHAIN - sparse.diags_array(CHAIN.diagonal())), "graph_lambda": 1}, "Laplacian"),
        ({"target_H": np.ones((40, 4)), "target_lambda": 1}, "4 x 40"),
        ({"target_H": np.ones((4, 40)), "target_lambda": (1, 1)}, "for h only"),
        ({"target_H": np.ones((4, 40)), "target_lambda": -1, "mask": MASK}, "negative target_lambda"),
        ({"symmetric": True}, "square"),
        ({"data": np.eye(5), "symmetric": True, "loss": "gp"}, "symmetric needs"),
        ({"symmetric": True, "projective": True}, "both"),
        ({"projective": True, "L1": (0, 0.1)}, "no separate penalty"),
        ({"solver": "cholesky", "loss": "nb"}, "cholesky"),
        ({"seed": [1, 2], "w_init": np.ones((60, 4))}, "several seeds"),
        ({"seed": "nndsvd"}, "nndsvd"),
        ({"data": [COUNTS, COUNTS]}, "multi-modal"),
    ],
)
def test_invalid_options_raise(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(**options)


@pytest.mark.parametrize("loss", ["nb", "tweedie"])
@pytest.mark.parametrize("angular", [0.01, 0.1])
def test_angular_with_skewed_loss_does_not_diverge(pbmc_mini, loss, angular):
    model = rml.nmf(pbmc_mini, 5, loss=loss, angular=angular, seed=1, maxit=50)
    assert model.d.sum() == pytest.approx(pbmc_mini.sum(), rel=0.3)


def test_signed_masked_fit_reports_its_squared_error():
    rng = np.random.default_rng(0)
    ratings = rng.integers(1, 6, (150, 80)) * (rng.random((150, 80)) < 0.05)
    model = fit(sparse.csc_array(ratings), 5, mask="zeros", nonneg=False)
    assert model.loss == pytest.approx(np.sum((model.prod() - ratings)[ratings != 0] ** 2))
    assert np.abs(model.prod()).max() < 8


@pytest.mark.parametrize("robust", [False, 1e6])  # a threshold that gives all entries the same weight
def test_signed_l1_meets_lasso_optimality_conditions(robust):
    data = np.random.default_rng(3).normal(size=(60, 40))
    model = fit(data, nonneg=False, L1=(0.1, 0), robust=robust, cd_maxit=2000)
    w = model.w * model.d
    gradient = (w @ model.h - data) @ model.h.T
    np.testing.assert_allclose(gradient[w != 0], -0.1 * np.sign(w[w != 0]), atol=1e-5)
    assert np.abs(gradient[w == 0]).max() <= 0.1


@pytest.mark.parametrize("maxit", [1, 2, 100])
def test_l1_that_zeroes_h_gives_the_zero_model(maxit):
    with pytest.warns(UserWarning, match="L1 set 4"):
        assert not fit(COUNTS / COUNTS.sum(axis=0), L1=(0, 0.9), maxit=maxit, tol=0).prod().any()


@pytest.mark.parametrize("loss", ["mse", "nb"])
@pytest.mark.filterwarnings("ignore:every factor is 0")
def test_l21_on_h_shrinks_the_fit(loss):
    totals = [fit(loss=loss, L21=(0, strength)).prod().sum() / COUNTS.sum() for strength in (0, 3, 1e12)]
    assert totals[2] < 0.01 < totals[1] < 0.99 * totals[0]


def simulate_batches():
    rng, index = np.random.default_rng(0), np.arange(600)
    classes, batches = index % 3, index // 3 % 2
    scores = rng.gamma(2, 0.25, (4, 600))
    scores[classes, index] += 2
    scores[3] = 2 * batches
    return rng.poisson(rng.gamma(0.5, 1, (200, 4)) @ scores).astype(float), classes, np.eye(2)[:, batches]


def test_negative_target_lambda_removes_batch_and_preserves_classes():
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score

    counts, classes, indicators = simulate_batches()
    dense, from_sparse = (
        fit(data, target_H=indicators, target_lambda=-1) for data in (counts, sparse.csc_array(counts))
    )
    assert relative_error(from_sparse.prod(), dense.prod()) < 1e-3
    scores = dense.h.T / dense.h.std(axis=1)
    assert cross_val_score(LogisticRegression(), scores, classes).mean() >= 0.97
    assert cross_val_score(LogisticRegression(), scores, indicators[0]).mean() <= 0.55


@pytest.mark.parametrize("options", [{}, {"L21": 0.1}])
def test_negative_target_lambda_fits_the_corrected_data(options):
    counts, _, indicators = simulate_batches()
    batch_means = counts @ indicators.T / indicators.sum(axis=1) @ indicators
    corrected = counts - 0.6 * (batch_means - counts.mean(axis=1, keepdims=True))
    options = options | {"tol": 0, "maxit": 10, "precision": "float64"}
    model, expected = (
        fit(counts, target_H=indicators, target_lambda=-0.6, **options),
        fit(corrected, **options),
    )
    assert relative_error(model.prod(), expected.prod()) < 1e-8
    assert model.loss == pytest.approx(expected.loss)
    projected = rml.nnls(w=model.w, A=counts, target_H=indicators, target_lambda=-0.6)
    assert relative_error(projected, np.asarray(rml.nnls(w=model.w, A=corrected))) < 1e-8
    with pytest.raises(ValueError, match="minimum is -1"):
        fit(counts, target_H=indicators, target_lambda=-1.5)
