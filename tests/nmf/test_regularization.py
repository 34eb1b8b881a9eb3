"""The default estimates against simulated ground truth, where unregularized maximum likelihood fails."""

import numpy as np
import pytest
from scipy import sparse
from synthetic_data import draw_values, relative_error, simulate_data, simulate_means

import rcppml_py as rml


def simulate_counts_and_means(*shape, seed=1, **options):
    """The counts, and their true means."""
    truth = rml.simulate_counts(*shape, seed=seed, **options)
    return truth.A.toarray(), truth.w * truth.d @ truth.h


def mask_entries(matrix, fraction, seed=0):
    return np.where(np.random.default_rng(seed).random(matrix.shape) < fraction, np.nan, matrix)


@pytest.mark.parametrize("seed", range(1, 6))
def test_nb_means_stay_near_real_counts(pbmc_mini, seed):
    counts, fitted = pbmc_mini.toarray(), rml.nmf(pbmc_mini, 5, loss="nb", seed=seed).prod()
    assert fitted.max() <= 2 * counts.max()
    assert (fitted.sum(axis=1) <= 4 * counts.sum(axis=1)).all()
    assert np.mean((fitted - counts) ** 2) <= 16


def test_regularization_changes_loss_only_slightly(pbmc_mini):
    default, unregularized = (
        rml.nmf(pbmc_mini, 5, loss="nb", seed=1, regularize=flag) for flag in (True, False)
    )
    assert unregularized.loss < default.loss < 1.003 * unregularized.loss
    assert default.loss == pytest.approx(-default.log_likelihood(pbmc_mini), rel=1e-6)


@pytest.mark.parametrize("options", [{}, {"loss": "gp", "dispersion": "none"}])
def test_complete_least_squares_and_poisson_fits_are_not_regularized(options):
    default, unregularized = (
        rml.nmf(simulate_data("mse"), 3, seed=1, regularize=flag, **options) for flag in (True, False)
    )
    np.testing.assert_array_equal(default.w, unregularized.w)


@pytest.mark.parametrize(
    ("function", "options"),
    [(rml.nmf, {}), (rml.nmf, {"nonneg": False}), (rml.svd, {}), (rml.svd, {"nonneg": True})],
)
def test_masked_fits_predict_ratings(function, options):
    ratings = sparse.coo_array(rml.data("movielens"))
    is_test = np.random.default_rng(1).random(ratings.nnz) < 0.1
    training = sparse.csc_array((ratings.data * ~is_test, ratings.coords), ratings.shape)
    model = function(training, 10, mask="zeros", seed=1, **options)
    fitted = model.prod() if function is rml.nmf else model.reconstruct()
    assert np.sqrt(np.mean((fitted[ratings.coords] - ratings.data)[is_test] ** 2)) <= 0.88
    assert fitted.max() <= 8


@pytest.mark.parametrize("loss", ["mse", "gamma", "tweedie"])
@pytest.mark.parametrize("rank", [1, 2])
def test_noiseless_data_is_imputed_exactly(loss, rank):
    truth = simulate_means(np.random.default_rng(0), 3, (30, 24), rank)
    model = rml.nmf(mask_entries(truth, 0.3), rank, loss=loss, mask="NA", seed=1)
    assert relative_error(model.prod(), truth) < 1e-5


@pytest.mark.parametrize("seed", range(3))
def test_counts_with_70_percent_missing_are_recovered(seed):
    counts, truth = simulate_counts_and_means(100, 60, 4, mean=5, theta=5, seed=seed)
    assert (
        relative_error(
            rml.nmf(mask_entries(counts, 0.7, seed), 4, loss="nb", mask="NA", seed=1).prod(), truth
        )
        <= 0.6
    )


@pytest.mark.parametrize("seed", range(3))
def test_noisy_inverse_gaussian_means_are_recovered(seed):
    rng = np.random.default_rng(seed)
    truth = simulate_means(rng, 2, (100, 80))
    assert (
        relative_error(rml.nmf(rng.wald(truth, 1), 3, loss="inverse_gaussian", seed=1).prod(), truth) <= 0.7
    )


def test_inverse_gaussian_fit_of_golub_is_plausible():
    data = rml.data("golub").toarray()
    fitted = rml.nmf(data, 6, loss="inverse_gaussian", seed=1).prod()
    assert fitted.sum() == pytest.approx(data.sum(), rel=0.15)
    assert np.mean((fitted - data) ** 2) <= 0.6 * data.var()


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_rare_clusters_have_separate_factors(loss):
    recovered_count = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        profiles = rng.gamma(0.3, size=(200, 8))
        truth = profiles[:, np.repeat(range(8), [120, 70, 40, 25, 15, 10, 10, 10])]
        model = rml.nmf(draw_values(rng, "nb", 2 * truth / truth.mean(), 10), 8, loss=loss, seed=seed)
        recovered_count += np.asarray(rml.cosine(profiles, model.w)).max(axis=1).min() > 0.9
    assert recovered_count >= 17


@pytest.mark.parametrize("seed", [1, 2])
def test_dispersion_of_few_samples_is_unbiased(seed):
    counts, truth = simulate_counts_and_means(2000, 12, 3, mean=50, theta=5, seed=seed)
    for mode, tolerance in (("global", 0.1), ("per_row", 0.2), ("per_col", 0.2)):
        sizes = rml.nmf(counts, 3, loss="nb", dispersion=mode, seed=1).theta
        assert np.median(sizes) == pytest.approx(5, rel=tolerance)
        assert mode == "per_row" or sizes.max() < 10
    positive = draw_values(np.random.default_rng(seed), "gamma", truth, 0.25)
    assert np.median(rml.nmf(positive, 3, loss="gamma", seed=1).dispersion) == pytest.approx(0.25, rel=0.15)


@pytest.mark.parametrize(("sizes", "expected"), [([5] * 12, "global"), ([2, 10] * 6, "per_col")])
def test_dispersion_mode_of_few_samples_is_recovered(sizes, expected):
    counts, _ = simulate_counts_and_means(2000, 12, 3, mean=50, theta=sizes, dispersion="per_col")
    assert rml.select_nmf_model(counts, 3, seed=1).dispersion == expected


@pytest.mark.parametrize("loss", ["nb", "gp", "gamma", "tweedie"])
@pytest.mark.parametrize("robust", [True, "mae"])
@pytest.mark.parametrize("outlier_fraction", [0, 0.01])
def test_robust_fits_are_unbiased(loss, robust, outlier_fraction):
    rng = np.random.default_rng(1)
    truth = simulate_means(rng, 2)
    clean = draw_values(rng, loss, truth)
    data = clean + 100 * (rng.random(clean.shape) < outlier_fraction)
    fitted = rml.nmf(data, 3, loss=loss, robust=robust, seed=1).prod()
    assert fitted.sum() == pytest.approx(clean.sum(), rel=0.05)
    assert relative_error(fitted, truth) <= 0.3


@pytest.mark.parametrize(("scale", "addend"), [(1, 0.5), (0.37, 0), (1e-9, 0)])
def test_non_integer_counts_recover_dispersion(scale, addend):
    counts, truth = simulate_counts_and_means(200, 150, 3, mean=20, theta=2)
    counts[0, 0] += addend
    model = rml.nmf(counts * scale, 3, loss="nb", seed=1)
    assert np.median(model.theta) == pytest.approx(2, rel=0.2)
    assert model.count_scale == pytest.approx(scale, rel=0.3)
    assert relative_error(model.prod(), truth * scale) < 0.135


def test_uninflated_counts_have_near_zero_dropout():
    counts, truth = simulate_counts_and_means(500, 300, 3, mean=0.2, theta=2)
    model = rml.nmf(counts, 3, loss="nb", zi="row", seed=1)
    assert np.sqrt(np.mean(model.pi_row**2)) <= 0.1
    assert relative_error(model.prod(), truth) <= 0.3


@pytest.mark.parametrize("seed", range(1, 9))
def test_small_matrix_with_dropout_is_recovered(seed):
    counts, truth = simulate_counts_and_means(20, 15, 3, mean=2, theta=2, dropout=0.3, seed=seed)
    assert relative_error(rml.nmf(counts, 3, loss="nb", zi="row", seed=1).prod(), truth) <= 0.8


def test_shrinkage_reduces_dropout_error():
    dropout = np.random.default_rng(0).uniform(0, 0.6, 200)
    counts, _ = simulate_counts_and_means(200, 150, 3, mean=2, theta=2, dropout=dropout)
    default, unregularized = (
        rml.nmf(counts, 3, loss="nb", zi="row", seed=1, regularize=flag) for flag in (True, False)
    )
    assert relative_error(default.pi_row, dropout) < relative_error(unregularized.pi_row, dropout)


@pytest.mark.parametrize(("rank", "matrix_count", "min_correct"), [(5, 5, 4), (1, 5, 4)])
def test_automatic_rank_of_small_matrices_is_correct(rank, matrix_count, min_correct):
    matrices = (
        simulate_counts_and_means(100, 80, rank, mean=5, theta=5, seed=seed)[0]
        for seed in range(matrix_count)
    )
    assert (
        sum(len(rml.nmf(counts, "auto", loss="nb", seed=1).d) == rank for counts in matrices) >= min_correct
    )


@pytest.mark.parametrize("sd", [0.01, 0.3])
def test_masked_pca_imputes_within_the_noise(sd):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(100, 3)) @ rng.normal(size=(3, 80)) + rng.normal(size=(100, 1))
    data = mask_entries(rng.normal(truth, sd), 0.3)
    assert np.sqrt(np.mean((rml.pca(data, 3, mask="NA").reconstruct() - truth)[np.isnan(data)] ** 2)) <= sd


@pytest.mark.parametrize(
    ("scale", "options"),
    [
        (1, {"mask": "zeros"}),
        (1, {"mask": "zeros", "loss": "nb"}),
        (1e6, {"mask": "zeros", "loss": "gamma", "norm": "L2"}),
        (1e-6, {"mask": "zeros", "nonneg": False, "norm": "none"}),
        (1, {"projective": True}),
        (0.37, {"loss": "nb"}),
        (1, {"loss": "nb", "dispersion": "per_col"}),
        (1e12, {"loss": "tweedie", "robust": True}),
        (1, {"loss": "nb", "robust": True}),
        (10.37, {"loss": "nb", "norm": "none"}),
        (1, {"nonneg": False, "L1": (0, 0.01)}),
    ],
    ids=str,
)
def test_predict_returns_the_training_scores(scale, options, tmp_path):
    data = scale * simulate_data("nb", shape=(100, 80), mean=30)
    data *= np.random.default_rng(1).random(data.shape) < (0.3 if "mask" in options else 1)
    rml.nmf(data, 3, seed=1, tol=1e-6, maxit=2000, **options).sort(decreasing=False).save(
        tmp_path / "model.npz"
    )
    model = rml.load(tmp_path / "model.npz")
    projected = model.predict(data)
    assert relative_error(projected.prod(), model.prod()) < 0.02
    assert relative_error(projected.h, model.h) < 0.01
    np.testing.assert_allclose(
        projected.predict(data[:, :2]).h, projected.h[:, :2], atol=1e-4 * abs(model.h).max()
    )


def test_scores_apply_zero_mask_of_model():
    data = simulate_data("nb", mean=30) * (np.random.default_rng(1).random((60, 40)) < 0.3)
    model = rml.nmf(data, 2, mask="zeros", seed=1)
    errors = (model.prod() - data) ** 2
    assert model.evaluate(data) == pytest.approx(errors[data != 0].mean())
    assert model.evaluate(data, "zeros", missing_only=True) == pytest.approx(errors[data == 0].mean())
    assert model.log_likelihood(data) == model.log_likelihood(data, "zeros")


def test_prior_h5ad_round_trip(anndata, tmp_path):
    data = simulate_data("nb", mean=30) * (np.random.default_rng(1).random((60, 40)) < 0.4)
    for loss in ("mse", "nb"):
        adata = anndata.AnnData(data.T)
        rml.tl.nmf(adata, 3, loss=loss, mask="zeros", seed=1)
        adata.write_h5ad(tmp_path / "cells.h5ad")
        restored = rml.tl.nmf_model(anndata.read_h5ad(tmp_path / "cells.h5ad"))
        expected = rml.nmf(data, 3, loss=loss, mask="zeros", seed=1).predict(data)
        assert relative_error(restored.predict(data).h, expected.h) < 1e-6
