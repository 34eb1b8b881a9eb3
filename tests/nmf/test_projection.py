"""nnls() and predict() in the default mode, and RcppML's legacy signatures."""

import numpy as np
import pandas as pd
import pytest
from densities import POWERS, compute_deviance, compute_log_density
from scipy import optimize, sparse
from synthetic_data import LOSSES, relative_error, simulate_data

import rcppml_py as rml

P = np.outer([1, 2, 3], [1, 2, 3, 4]).astype(float)
COUNTS = simulate_data("mse", mean=3)
W = np.random.default_rng(0).gamma(1, size=(60, 3))
MODELS = [
    *({"loss": loss} for loss in LOSSES),
    {"loss": "gp", "dispersion": "none"},
    {"loss": "nb", "dispersion": "per_col", "regularize": False},  # predict has only the mean leverage
    {"loss": "nb", "zi": "row"},
    {"loss": "gp", "zi": "col", "dispersion": "global"},
    {"robust": True},
    {"nonneg": False},
]


def solve_scipy_nnls(w, y):
    return np.transpose([optimize.nnls(w, column, maxiter=10**4)[0] for column in y.T])


@pytest.mark.parametrize("loss", ["mse", "gamma", "tweedie"])
@pytest.mark.parametrize(("missing_value", "mask"), [(np.nan, "NA"), (0, "zeros")])
def test_masked_entry_is_imputed_exactly(loss, missing_value, mask):
    data = P.copy()
    data[1, 2] = missing_value
    np.testing.assert_allclose(rml.nmf(data, 1, loss=loss, mask=mask, seed=1).prod(), P, rtol=1e-6)


def test_predict_reproduces_exact_data_in_any_order_of_rows():
    frame = pd.DataFrame(P, index=list("abc"))
    model = rml.nmf(frame, 1, seed=1)
    np.testing.assert_allclose(model.predict(P).prod(), P)
    with pytest.warns(UserWarning, match="absent features"):
        np.testing.assert_allclose(model.predict(frame.loc[["c", "a"]]).h, model.h)
    with pytest.warns(UserWarning, match="absent features"):
        np.testing.assert_allclose(rml.nnls(w=model.w_frame(), A=frame.loc[["c", "a"]]), model.h * model.d)
    for data in (frame.loc[["c", "a", "b"]], pd.concat([frame.rename(str.upper), frame])):
        np.testing.assert_allclose(model.predict(data).h, model.h)
        np.testing.assert_allclose(rml.nnls(w=model.w_frame(), A=data), model.h * model.d)
    np.testing.assert_allclose(model.predict(frame[2]).h, model.h[:, [2]])


@pytest.mark.parametrize("options", MODELS, ids=str)
def test_predict_returns_training_h_for_any_batch(options):
    y = simulate_data(options.get("loss", "mse"), mean=4)
    model = rml.nmf(y, 3, seed=1, tol=1e-10, maxit=1000, **options)
    projected = model.predict(sparse.csc_array(y))
    assert relative_error(projected.h, model.h) < 5e-3
    assert projected.log_likelihood(y) == pytest.approx(model.log_likelihood(y), rel=1e-4)
    assert relative_error(model.predict(np.c_[y[:, :3], 1000 * y[:, 5]]).h[:, :3], projected.h[:, :3]) < 1e-4


def test_predict_applies_masks_penalties_and_bounds():
    model, mask = rml.nmf(COUNTS, 3, seed=1, L1=(0, 0.5)), np.eye(60, 40, dtype=bool)
    expected = rml.nnls(w=model.w, A=np.where(mask, np.nan, COUNTS), L1=0.5, L2=0.01, mask="NA")
    assert (
        relative_error(model.predict(COUNTS + 99 * mask, mask=mask, L2=0.01).h * model.d[:, None], expected)
        < 1e-9
    )
    assert (model.predict(COUNTS).h == 0).mean() == pytest.approx((model.h == 0).mean(), abs=0.02)
    assert model.predict(COUNTS, upper_bound=0.02).h.max() == 0.02
    square = rml.nmf(COUNTS[:3], 3, seed=1)
    assert square.predict(COUNTS[:3]).evaluate(COUNTS[:3]) <= square.evaluate(COUNTS[:3]) + 1e-12


@pytest.mark.parametrize("condition", [1e2, 1e4, 1e6])
@pytest.mark.parametrize("noise", [0, 1e-3, 1])
def test_nnls_matches_scipy_on_ill_conditioned_problems(condition, noise):
    rng = np.random.default_rng(0)
    w = rng.random((80, 1)) + rng.random((80, 12)) * 10 / condition
    y = w @ (rng.random((12, 30)) * (rng.random((12, 30)) < 0.6)) + noise * rng.normal(size=(80, 30))
    assert relative_error(rml.nnls(w=w, A=y), solve_scipy_nnls(w, y)) < 1e-6


def test_nnls_options_have_nmf_semantics():
    h = rml.nnls(w=W, A=COUNTS, L1=0.5, L2=2, upper_bound=1.5, warm_start=np.ones((3, 40)))
    gradient = W.T @ (W @ h - COUNTS) + 0.5 + 2 * h
    assert np.abs(gradient[(h > 0) & (h < 1.5)]).max() < 1e-8
    assert gradient[h == 0].min() > 0 > gradient[h == 1.5].max()
    for small_penalty in ({"L21": 1e-9}, {"angular": 1e-9}, {"target_H": h, "target_lambda": 1e-9}):
        assert relative_error(rml.nnls(w=W, A=COUNTS, **small_penalty), solve_scipy_nnls(W, COUNTS)) < 1e-7
    assert (
        relative_error(
            rml.nnls(h=W.T, A=COUNTS.T, L2=(2, 9), warm_start=h.T), rml.nnls(w=W, A=COUNTS, L2=2).T
        )
        < 1e-9
    )
    assert relative_error(rml.nnls(w=W, A=COUNTS, nonneg=False), np.linalg.lstsq(W, COUNTS)[0]) < 1e-9


@pytest.mark.parametrize("loss", LOSSES[1:])
def test_nnls_reaches_optimum_of_each_loss(loss):
    y = simulate_data(loss, mean=2)[:, :4]

    def compute_loss(h):
        mu = W @ h.reshape(3, 4)
        return (
            compute_deviance(y, mu, POWERS[loss])
            if loss in POWERS
            else -compute_log_density(loss, y, mu, {"gp": 0, "nb": 10}[loss]).sum()
        )

    best = optimize.minimize(compute_loss, np.ones(12), bounds=[(1e-12, None)] * 12, options={"ftol": 1e-14})
    assert compute_loss(np.asarray(rml.nnls(w=W, A=y, loss=loss))) <= best.fun * (1 + 1e-9)


def test_predict_uses_dispersion_bounds_of_fit():
    counts = rml.simulate_counts(60, 20, 2, mean=500, loss="gp", theta=20, seed=1).A
    model = rml.nmf(counts, 2, loss="gp", dispersion="per_col", seed=1, tol=1e-9, maxit=500, regularize=False)
    assert model.misc.theta.min() > 5
    np.testing.assert_allclose(rml.predict(model, counts).misc.theta, model.misc.theta, rtol=0.01)


def test_predict_pairs_mask_by_name_and_warns_in_r_mode():
    frame = pd.DataFrame(P, index=list("abc"))
    model, longer = rml.nmf(frame, 1, seed=1), pd.concat([frame, frame[:1].set_axis(["d"])])
    expected = rml.predict(model, frame, mask=frame > 11).h
    np.testing.assert_allclose(rml.predict(model, longer, mask=(longer > 11)[::-1]).h, expected)
    with pytest.warns(UserWarning, match="paired by position"):
        rml.predict(model, frame[::-1], compat="R")


def test_factor_with_underflowing_square_raises():
    with pytest.raises(ValueError, match="too small to be squared"):
        rml.nnls(w=W * [1, 1e-170, 1], A=COUNTS)


@pytest.mark.parametrize("loss", ["gamma", "inverse_gaussian", "tweedie"])
def test_unnormalized_factors_are_scale_equivariant(loss):
    y, scale = simulate_data(loss), 1e-30
    np.testing.assert_allclose(
        rml.nnls(w=W, A=y * scale, loss=loss) / scale, rml.nnls(w=W, A=y, loss=loss), atol=1e-6
    )
    tiny, baseline = (rml.nmf(data, 3, loss=loss, norm="none", seed=1).prod() for data in (y * scale, y))
    assert relative_error(tiny / scale, baseline) < 1e-6


def test_one_sample_can_be_streamed():
    streamed = rml.nnls(w=W, A=COUNTS[:, 0], streaming=True)
    np.testing.assert_allclose(streamed, solve_scipy_nnls(W, COUNTS[:, :1]), atol=1e-9)


def test_unmatched_features_raise_or_warn():
    w = pd.DataFrame(np.eye(3, 2), index=list("abc"))
    for rows, message in (("xyz", "share no name"), ("aab", "'a' is repeated")):
        with pytest.raises(ValueError, match=message):
            rml.nnls(w=w, A=pd.DataFrame(P, index=list(rows)))
    with pytest.raises(ValueError, match="3 features and the data 60"):
        rml.nnls(w=w, A=COUNTS)
    with pytest.warns(UserWarning, match="the 2 features common"):
        assert rml.nnls(w=w, A=pd.DataFrame(P, index=list("bax"))).tolist() == P[[1, 0]].tolist()


def test_legacy_nmf_and_nnls_calls():
    np.testing.assert_array_equal(
        rml.nmf(A=COUNTS, k=2, mask_zeros=True, diag=True, seed=1).w,
        rml.nmf(COUNTS, 2, mask="zeros", seed=1).w,
    )
    expected = solve_scipy_nnls(W, COUNTS)
    assert relative_error(rml.nnls(a=W.T @ W, b=W.T @ COUNTS), expected) < 1e-9
    with pytest.warns(DeprecationWarning, match="deprecated"):
        assert relative_error(rml.nnls(W, COUNTS), expected) < 1e-9
    with pytest.raises(TypeError, match="Gram matrix or a factor"):
        rml.nnls(W.T @ W, W.T @ COUNTS)
    with pytest.warns(UserWarning, match="highest rank"):
        table = rml.crossValidate(COUNTS, [2, 3], reps=2, seed=1)
    assert table["value"].tolist() == table["test_mse"].tolist()
    assert len(table) == 4


def test_legacy_argument_orders_resolve_or_raise():
    model, stored = rml.nmf(COUNTS, 3, seed=1), sparse.csc_array(COUNTS)
    w, d, h, expected = model.w, model.d, model.h, solve_scipy_nnls(model.w, COUNTS)
    for actual in (
        rml.project(stored, w),
        rml.project(w, stored),
        rml.project(COUNTS, w=w),
        rml.project(w, data=COUNTS),
    ):
        assert relative_error(actual, expected) < 1e-9
    assert relative_error(rml.project(COUNTS, None, h), solve_scipy_nnls(h.T, COUNTS.T)) < 1e-9
    with pytest.raises(TypeError, match="is ambiguous"):
        rml.project(COUNTS, w)
    for actual in (
        rml.mse(COUNTS, w, d, h),
        rml.mse(w, d, h, COUNTS),
        rml.mse(COUNTS, w=w * d, h=h),
        rml.mse(w, d, h, data=stored),
    ):
        assert actual == pytest.approx(model.loss / COUNTS.size)
    with pytest.raises(TypeError, match="order"):
        rml.mse(COUNTS, w, h)
