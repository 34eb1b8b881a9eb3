"""Holdouts and rank selection, in the default mode."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from densities import broadcast_along_axis, compute_log_density
from scipy import sparse
from scipy.optimize import nnls
from synthetic_data import LOSSES, draw_values, relative_error, simulate_data
from trials import assert_min_successes

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.holdout import Holdout


def make_holdout_mask(shape, seed=7, fraction=0.1):
    return Holdout.from_fraction(seed, fraction).contains(*np.indices(shape))


def fit_with_holdout(y, k=3, **options):
    return rml.nmf(y, k, **{"seed": 1, "cv_seed": 7, "test_fraction": 0.1, "mask": "NA", **options})


def simulate_rank_five(seed, family, dispersion):
    rng = np.random.default_rng(seed)
    mu = rng.gamma(0.5, size=(150, 5)) @ rng.gamma(0.5, size=(5, 100))
    return draw_values(rng, family, mu * 5 / mu.mean(), dispersion)


def test_holdout_hash_matches_r_and_fraction_is_exact():
    assert np.argwhere(Holdout(42, (2**64 - 1) // 9).contains(*np.indices((8, 10)))).tolist() == [
        [0, 8],
        [1, 3],
        [5, 0],
        [5, 2],
    ]
    for fraction in (0.1, 0.2, 0.7):
        assert make_holdout_mask((1000, 1000), fraction=fraction).mean() == pytest.approx(fraction, abs=0.001)


@pytest.mark.parametrize("fraction", [0.001, 0.004, 0.01, 0.037, 0.1, 0.123, 1 / 3, 0.495, 0.5])
def test_grouped_fraction_is_close_to_test_fraction(fraction):
    holdout = Holdout.from_fraction(3, fraction)
    assert holdout.kind == "groups"
    is_test = holdout.contains(np.arange(1000)[:, None], np.arange(900))
    assert is_test.mean() == pytest.approx(fraction, rel=0.011 if fraction > 0.01 else 0.06)


@pytest.mark.parametrize("shape", [(12, 9), (40, 30), (300, 131)])
@pytest.mark.parametrize("fraction", [0.1, 0.25, 0.5])
def test_each_row_and_column_loses_nearly_the_fraction(shape, fraction):
    masks = np.array([make_holdout_mask(shape, seed, fraction) for seed in range(1, 21)])
    for axis in (1, 2):
        assert np.abs(masks.sum(axis) - fraction * masks.shape[axis]).max() < 4


def test_entries_are_held_out_with_equal_probability():
    masks = np.array([make_holdout_mask((5, 70), seed, 0.2) for seed in range(1, 1001)])
    assert np.abs(masks.mean(axis=0) - 0.2).max() < 4.5 * np.sqrt(0.2 * 0.8 / 1000)
    # Columns at the period of the stratification are not held out together.
    assert (masks[..., :6] & masks[..., 64:]).mean() < 1.3 * 0.2**2


@pytest.mark.parametrize("fraction", [0.03, 0.4, 0.7])
@pytest.mark.parametrize("loss", ["mse", "poisson"])
@pytest.mark.parametrize(("mean", "missing_fraction"), [(0.1, 0), (0.1, 0.05), (8, 0.1)])
def test_both_parts_are_scored_on_the_expected_entries(fraction, loss, mean, missing_fraction):
    y = simulate_data("gp", shape=(90, 70), mean=mean)
    y[np.random.default_rng(0).random(y.shape) < missing_fraction] = np.nan
    model = fit_with_holdout(sparse.csc_array(y), test_fraction=fraction, loss="poisson", maxit=2)
    is_test = make_holdout_mask(y.shape, fraction=fraction)
    for eval_set, is_excluded in (("train", is_test), ("test", ~is_test)):
        assert model.evaluate(sparse.csc_array(y), loss=loss, eval_set=eval_set) == pytest.approx(
            model.evaluate(np.where(is_excluded, np.nan, y), loss=loss), rel=1e-6
        )


@pytest.mark.parametrize("kind", ["groups", "entries"])
@pytest.mark.parametrize("part", ["train", "test"])
@pytest.mark.parametrize(("density", "missing_fraction"), [(0.1, 0), (0.1, 0.1), (1, 0.1), (1, 0.7)])
def test_least_squares_uses_only_the_observed_entries_of_the_part(kind, part, density, missing_fraction):
    rng = np.random.default_rng(0)
    y, w = rng.random((200, 20)) * (rng.random((200, 20)) < density), rng.random((200, 3))
    y[rng.random(y.shape) < missing_fraction] = np.nan
    holdout, loss, update = Holdout.from_fraction(7, 0.3, kind), _core.LossConfig(), _core.FitOptions()
    loss.holdout = holdout.to_core(_core.Part.__members__[part])
    update.loss = loss
    update.loop.is_one_sided, update.loop.max_iterations = True, 1
    update.loop.first_axis = _core.COLUMNS
    model = _core.Model(w, np.zeros(3), np.ones((20, 3)))
    _core.fit_model(Dataset.from_matrix(sparse.csc_array(y), 1).load(), model, update)
    is_used = (holdout.contains(*np.indices(y.shape)) == (part == "test")) & (y == y)
    expected = [nnls(w[rows], column[rows])[0] for rows, column in zip(is_used.T, y.T, strict=True)]
    np.testing.assert_allclose(model.get_factor(_core.COLUMNS) * model.d, expected, atol=1e-8)


def test_model_without_a_recorded_kind_is_scored_on_the_split_by_entries():
    y = simulate_data("mse")
    model = fit_with_holdout(y)
    assert model.misc.holdout_kind == "groups"
    assert fit_with_holdout(y, compat="R", mask=None).misc.holdout_kind == "entries"
    released = replace(model, misc=replace(model.misc, test_fraction=None, cv_seed=None, holdout_kind=None))
    is_test = Holdout(7, int(0.1 * 2**64)).contains(*np.indices(y.shape))
    assert released.evaluate(y, eval_set="test", test_fraction=0.1, test_seed=7) == pytest.approx(
        np.mean((y - model.prod())[is_test] ** 2)
    )


def test_rank_list_warns_only_if_the_highest_rank_is_best():
    y = simulate_rank_five(0, "mse", 0.09)
    with pytest.warns(UserWarning, match="highest rank tried, 4.*add higher ranks"):
        rml.nmf(y, [4, 2], seed=1)
    assert rml.nmf(y, [4, 5, 8], seed=1).best_k == 5
    assert rml.nmf(y, [4, 2], seed=1, compat="R").best_k == 4


def test_squared_error_on_pbmc3k_improves_beyond_low_ranks(pbmc3k):
    assert (
        fit_with_holdout(pbmc3k, 10, maxit=40, patience=1).test_loss
        < fit_with_holdout(pbmc3k, 2, maxit=40, patience=1).test_loss
    )


@pytest.mark.parametrize("instruction_set", ["baseline", "avx2", "avx512"])
def test_kernels_hold_out_exactly_the_hashes_below_the_threshold(instruction_set, use_instruction_set):
    def compute_splitmix(row, column):
        z = (7 + row * 0x9E3779B97F4A7C15 + column * 0x6C62272E07BB0142) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    use_instruction_set(instruction_set)
    hashes = np.array([[compute_splitmix(i, j) for j in range(150)] for i in range(70)], np.uint64)
    loaded_data = Dataset.from_matrix(np.ones(hashes.shape), 1).load()
    near_thresholds = [
        int(value) + offset for value in np.sort(hashes.ravel())[::700] for offset in (-1, 0, 1)
    ]
    for threshold in [1, 2**40, 2**52, 2**63, 2**64 - 2**40, 2**64 - 1, *near_thresholds]:
        loss = _core.LossConfig()
        loss.holdout = Holdout(7, threshold).to_core(_core.Part.train)
        training_counts = _core.svd.compute_row_moments(_core.Objective(loaded_data, loss))[:, 0]
        np.testing.assert_array_equal(training_counts, np.sum(hashes >= np.uint64(threshold), axis=1))


@pytest.mark.parametrize(
    ("family", "loss", "dispersion"), [("mse", "mse", 0.09), ("poisson", "gp", None), ("nb", "nb", 3)]
)
def test_true_rank_is_selected(family, loss, dispersion):
    @cache
    def search_rank(seed):
        return rml.nmf(simulate_rank_five(seed, family, dispersion), "auto", loss=loss, seed=1)

    def get_single_holdout_table(seed):
        return search_rank(seed).rank_search.table.query("rep == 0 and 3 <= k <= 7").reset_index(drop=True)

    # The first replicate of the search repeats the fits of k=range(3, 8), so the other seeds reuse them.
    table = rml.nmf(simulate_rank_five(300, family, dispersion), range(3, 8), loss=loss, seed=1)
    pd.testing.assert_frame_equal(table, get_single_holdout_table(300), check_exact=True)
    assert_min_successes((get_single_holdout_table(seed).best_k == 5 for seed in range(300, 310)), 9)
    assert_min_successes((search_rank(seed).dim[2] == 5 for seed in range(300, 310)), 9)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("mean", "missing_fraction"), [(0.15, 0), (0.15, 0.1), (8, 0.1), (3, 0.7)])
def test_holdout_equals_explicit_mask(loss, mean, missing_fraction):
    y = simulate_data(loss, shape=(150, 70), mean=mean)
    y[np.random.default_rng(0).random(y.shape) < missing_fraction] = np.nan
    model = fit_with_holdout(sparse.csr_array(y), loss=loss, maxit=1)
    assert (
        relative_error(
            model.prod(),
            rml.nmf(y, 3, loss=loss, seed=1, maxit=1, mask=["NA", make_holdout_mask(y.shape)]).prod(),
        )
        < 1e-8
    )


@pytest.mark.parametrize(
    "options",
    [
        *({"loss": loss} for loss in LOSSES),
        {"seed": "svd"},
        {"projective": True},
        {"loss": "nb", "zi": "row"},
        {"robust": True},
    ],
)
def test_holdout_values_do_not_affect_iterates(options):
    y = simulate_data(options.get("loss", "mse"), mean=1.5)
    iterates = [[], []]
    for data, train_losses in zip((y, y + 50 * make_holdout_mask(y.shape)), iterates, strict=True):
        fit_with_holdout(
            data,
            tol=0,
            patience=0,
            maxit=6,
            on_iteration=lambda _, train, test, train_losses=train_losses: train_losses.append(train),
            **options,
        )
    assert len(iterates[0]) == 6
    assert iterates[0] == iterates[1]


@pytest.mark.parametrize("track", [True, False])
@pytest.mark.parametrize(("loss", "mask"), [("mse", "NA"), ("mse", "zeros"), ("gp", "NA"), ("nb", "NA")])
def test_best_iteration_is_returned_with_its_losses(loss, mask, track):
    y = simulate_data(loss, mean=3)
    y[::5, ::3] = np.nan
    model = fit_with_holdout(y, 8, loss=loss, mask=["NA", mask], track_train_loss=track, tol=0)
    is_observed, is_test = (y == y) & ((y != 0) | (mask == "NA")), make_holdout_mask(y.shape)
    if loss == "mse":
        losses = (y - model.prod()) ** 2
    else:
        losses = -compute_log_density(
            loss,
            y,
            0.99 * model.prod() + 0.01 * y[is_observed & ~is_test].mean(),
            broadcast_along_axis(model.theta, "per_row"),
        )
    assert model.test_loss == pytest.approx(losses[is_observed & is_test].mean())
    assert model.train_loss == pytest.approx(losses[is_observed & ~is_test].mean())
    assert model.best_iter == np.argmin(model.test_loss_history) + 1 == model.iter - 5


def test_table_has_a_row_for_each_replicate_and_rank():
    y, calls = simulate_data("nb", mean=3), []
    table = fit_with_holdout(
        y, [4, 2], loss="nb", cv_seed=[7, 8, 9], on_iteration=lambda *call: calls.append(call)
    )
    assert table[["rep", "k"]].to_numpy().tolist() == [[rep, k] for rep in range(3) for k in (4, 2)]
    assert table["test_mse"][1] == fit_with_holdout(y, 2, loss="nb").test_loss
    assert table["test_mse"][1] != fit_with_holdout(y, [4, 2], loss="nb", seed=2)["test_mse"][1]
    assert len(calls) == table["total_iter"].sum()
    assert set(table["loss_type"]) == {"nb"}
    assert table.by_rank.loc[2, "sd"] == pytest.approx(table["rank_loss"][1::2].std())
    assert repr(table).endswith(f"best_k: {table.best_k}")


def test_auto_refits_full_data_and_warns_at_max_rank():
    y = simulate_rank_five(0, "mse", 0.09)
    model = rml.nmf(y, "auto", seed=1, L2=1e-6)
    np.testing.assert_array_equal(model.w, rml.nmf(y, 5, seed=1, L2=1e-6).w)
    assert model.rank_search.table["k"].unique().tolist() == list(range(1, 9))
    with pytest.warns(UserWarning, match="highest rank"):
        assert not rml.nmf(y, "auto", seed=1, cv_k_range=(2, 4)).rank_search.overfitting_detected


def test_coordinate_descent_is_accurate_for_small_values():
    y = simulate_rank_five(0, "mse", 0.09)
    assert fit_with_holdout(y * 1e-3, 5, solver="cd").test_loss * 1e6 == pytest.approx(
        fit_with_holdout(y, 5).test_loss, rel=0.01
    )


def test_holdout_losses_are_finite_on_pbmc3k(pbmc3k):
    with pytest.warns(UserWarning, match="highest rank tried, 4"):
        table = rml.nmf(pbmc3k, [2, 4], loss="nb", seed=1, maxit=2)
    assert np.isfinite(table[["train_mse", "test_mse", "rank_loss"]].to_numpy()).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_fraction": 1}, "test_fraction"),
        ({"test_fraction": 1e-9}, "0 to score"),
        ({"seed": [1, 2]}, "one seed"),
        ({"cv_seed": [1, 2]}, "one cv_seed"),
        ({"k": "auto", "cv_k_range": (6, 3)}, "must be increasing"),
        ({"k": [2, 3], "w_init": np.ones((60, 2))}, "single rank"),
        ({"k": []}, "k must"),
    ],
)
def test_invalid_options_raise(options, message):
    with pytest.raises(ValueError, match=message):
        fit_with_holdout(simulate_data("mse"), **options)
