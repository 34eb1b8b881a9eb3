"""The options of `svd`, its result, and the adapters."""

import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from fixture_paths import SAVED_MODEL_DIRECTORY
from matplotlib.figure import Figure
from scipy import sparse
from svd_data import (
    assert_orthonormal,
    compute_mse,
    make_chain_laplacian,
    make_mask,
    simulate_counts,
    simulate_gaussian,
    standardize,
)
from threadpoolctl import threadpool_info, threadpool_limits

import rcppml_py as rml
from rcppml_py._data.dataset import Dataset

SIGNAL, NOISY = simulate_gaussian()
COUNTS = simulate_counts(mean=1)
SOLVER_OPTIONS = [
    {"center": True},
    {"scale": True, "nonneg": (True, False)},
    {"L1": 1, "mask": "zeros"},
    {"robust": True, "center": True},
    {"k": "auto", "scale": True, "k_max": 3},
    {"test_fraction": 0.1, "L1": 1, "center": True, "compat": "R"},
]


def fit_svd(data, **options):
    return rml.svd(data, **{"k": 3, "tol": 1e-3} | options)


@pytest.mark.parametrize("options", SOLVER_OPTIONS, ids=str)
def test_result_is_independent_of_storage(options, tmp_path, monkeypatch):
    stored = sparse.csr_array(COUNTS)
    expected = fit_svd(stored, **options).reconstruct()
    if "compat" not in options:
        np.testing.assert_allclose(fit_svd(COUNTS, **options).reconstruct(), expected, atol=1e-9)
    rml.st_write(stored, tmp_path / "counts.spz", chunk_cols=32)
    monkeypatch.setattr(Dataset, "matrix", property(lambda _: pytest.fail("the file was loaded")))
    streamed = fit_svd(tmp_path / "counts.spz", streaming=True, **options)
    # An unconstrained SVD selects its solver by storage, so it agrees only to within tol.
    is_unconstrained = options == SOLVER_OPTIONS[0] or options.get("k") == "auto"
    np.testing.assert_allclose(streamed.reconstruct(), expected, atol=0.02 if is_unconstrained else 1e-9)


@pytest.mark.parametrize("options", [{"center": True}, {"robust": True, "scale": True, "tol": 0.1}], ids=str)
def test_dask_array_matches_in_memory(options):
    chunked = rml.stream(da.from_array(NOISY, (50, 40)))
    np.testing.assert_allclose(fit_svd(chunked, **options).d, fit_svd(NOISY, **options).d, rtol=1e-4)


@pytest.mark.parametrize("options", SOLVER_OPTIONS, ids=str)
def test_result_is_independent_of_thread_count(options, pbmc_mini):
    one_thread, two_threads = (
        fit_svd(pbmc_mini, threads=threads, **options | {"tol": 0.03}) for threads in (1, 2)
    )
    for name in "udv":
        np.testing.assert_array_equal(one_thread[name], two_threads[name])


@pytest.mark.parametrize(
    "data", [sparse.random_array((6000, 5000), density=0.001, rng=0), simulate_gaussian(shape=(60, 6000))[1]]
)
def test_long_sums_are_deterministic_and_blas_thread_count_is_restored(data):
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        two_threads = rml.pca(data, 3, threads=2)
        assert threadpool_info() == before
    np.testing.assert_array_equal(rml.pca(data, 3, threads=1).u, two_threads.u)


@pytest.mark.parametrize("constraint", [{"nonneg": (True, False)}, {"L1": (5, 0)}, {"upper_bound": (0.2, 0)}])
def test_unconstrained_factor_is_orthonormal(constraint):
    model = rml.pca(COUNTS, 3, **constraint)
    assert_orthonormal(model.v)
    assert np.abs(np.abs(model.u) - np.abs(rml.pca(COUNTS, 3).u)).max() > 0.05


@pytest.mark.parametrize("name", ["avx2", "avx512"])
@pytest.mark.parametrize("options", SOLVER_OPTIONS, ids=str)
def test_instruction_set_agrees_with_baseline(options, name, pbmc_mini, use_instruction_set):
    models = []
    for instruction_set in (name, "baseline"):
        use_instruction_set(instruction_set)
        models.append(fit_svd(pbmc_mini[:300, :], **options | {"tol": 0.03}))
    np.testing.assert_allclose(models[0].d, models[1].d, rtol=1e-5)


def test_l1_recovers_true_supports():
    rng, groups = np.random.default_rng(0), np.arange(100)[:, None] // 10 == np.arange(3)
    data = (groups * [3, 2.5, 2]) @ rng.normal(size=(3, 80)) + rng.normal(0, 0.3, (100, 80))
    np.testing.assert_array_equal(rml.svd(data, 3, L1=(8, 0)).u != 0, groups)


def test_graph_penalty_recovers_smooth_factors():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(100, 2)) @ np.sin(np.outer([1, 2], np.linspace(0, 3, 80)))
    data = signal + rng.normal(0, 2, signal.shape)
    smooth, baseline = rml.svd(data, 2, graph_V=make_chain_laplacian(80), graph_lambda=10), rml.svd(data, 2)
    assert compute_mse(smooth.reconstruct(), signal) < 0.7 * compute_mse(baseline.reconstruct(), signal)


def test_angular_decorrelates_factors():
    baseline, decorrelated = (
        rml.svd(COUNTS, 3, nonneg=True, angular=(strength, 0)).u for strength in (0, 0.3)
    )
    assert np.tril(decorrelated.T @ decorrelated, -1).sum() < 0.9 * np.tril(baseline.T @ baseline, -1).sum()


@pytest.mark.parametrize("k", [5, 7])
def test_low_rank_matrix_completion_is_exact(k):
    model = rml.svd(np.where(make_mask(0.3), np.nan, SIGNAL), k, mask="NA")
    np.testing.assert_allclose(model.reconstruct(), SIGNAL, atol=1e-4)


def test_unobserved_rows_and_columns_equal_prior_mean():
    data = NOISY.copy()
    data[3], data[:, 5] = np.nan, np.nan
    model = rml.svd(data, 5, scale=True, mask="NA")
    # The prior mean is the mean of the other rows or columns.
    np.testing.assert_allclose(model.u[3], np.delete(model.u, 3, axis=0).mean(axis=0), atol=1e-3)
    np.testing.assert_allclose(model.v[5], np.delete(model.v, 5, axis=0).mean(axis=0), atol=1e-3)
    assert np.nanmean((model.reconstruct() - data) ** 2) < 0.09


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "lanczos"),
        ({"k": 21}, "irlba"),
        ({"k": 7, "L2": 1}, "deflation"),
        ({"k": 8, "L2": 1}, "krylov"),
        ({"k": 8, "robust": True}, "deflation"),
        ({"test_fraction": 0.1}, "deflation"),
        ({"method": "irlba", "maxit": 0}, "irlba"),
    ],
)
@pytest.mark.parametrize("compat", ["default", "R"])
def test_selected_method_is_reported(options, method, compat):
    assert fit_svd(NOISY, compat=compat, **options).method == method


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must"),
        ({"k": "best"}, "k must"),
        ({"k": [2, 3]}, "k must"),
        ({"tol": -1}, "tol"),
        ({"maxit": 0}, "maxit"),
        ({"L1": -1}, "L1"),
        ({"L2": (1, 2, 3)}, "L2"),
        ({"upper_bound": np.nan}, "upper_bound"),
        ({"test_fraction": 1}, "test_fraction"),
        ({"test_fraction": 1e-9}, "no observed entry to score"),
        ({"patience": 0}, "patience"),
        ({"method": "arpack"}, "method"),
        ({"resource": "tpu"}, "resource"),
        ({"mask": "ones"}, "mask"),
        ({"mask": sparse.eye_array(3)}, "mask has shape"),
        ({"mask": np.ones((100, 80))}, "no entry is left"),
        ({"graph_U": make_chain_laplacian(80), "graph_lambda": 1}, "graph_U must be 100 x 100"),
        ({"graph_V": -make_chain_laplacian(80), "graph_lambda": 1}, "Laplacian"),
        ({"graph_lambda": 1}, "no effect"),
        ({"cv_seed": 1}, "no effect"),
        ({"method": "lanczos", "nonneg": True}, "constraints"),
        ({"method": "randomized", "k": "auto"}, "auto"),
        ({"method": "krylov", "robust": True}, "robust"),
        ({"centre": True}, "centre"),
    ],
)
def test_invalid_options_raise(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit_svd(NOISY, **options)


def test_invalid_data_raises():
    model = fit_svd(NOISY)
    for call, message in [
        (lambda: fit_svd(np.where(make_mask(0.01), np.inf, NOISY)), "Inf"),
        (lambda: fit_svd(NOISY * 1e200), "too extreme"),
        (lambda: rml.pca(NOISY, center=True), "always centres"),
        (lambda: model.predict(NOISY.T), "80 columns"),
        (lambda: model.predict(np.full(80, np.nan)), "NaN"),
        (lambda: rml.reconstruct(NOISY), "svd"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            call()


@pytest.mark.filterwarnings("ignore:.*have d = 0")
@pytest.mark.parametrize("compat", ["default", "R"])
@pytest.mark.parametrize("data", [np.zeros((12, 9)), np.full((12, 9), 2.0), NOISY[:1], NOISY[:, :1]])
@pytest.mark.parametrize(
    "options", [{"scale": True}, {"nonneg": True}, {"robust": True}, {"test_fraction": 0.3}]
)
def test_degenerate_data_gives_finite_results(options, data, compat):
    model = fit_svd(data, k=min(2, *data.shape), compat=compat, **options)
    for values in (model.reconstruct(), model.variance_explained(), model.predict(data)):
        assert np.isfinite(values).all()


def test_verbose_reports_each_rank(capsys):
    fit_svd(NOISY, k="auto", k_max=2, verbose=True)
    assert "rank    2  test loss" in capsys.readouterr().out


def test_names_indexing_and_display():
    frame = pd.DataFrame(NOISY, [f"<g{i}>" for i in range(100)], [f"c{j}" for j in range(80)])
    model = rml.pca(frame, 4)
    assert model.dimnames == (list(frame.index), list(frame.columns))
    pd.testing.assert_series_equal(model["row_means"], frame.mean(axis=1))
    assert model.v_frame().loc["c3", "PC2"] == model.v[3, 1]
    subset = model[[2, 0]]
    assert (subset.factor_names, subset.d.tolist(), subset.misc) == (
        ["PC3", "PC1"],
        model.d[[2, 0]].tolist(),
        model.misc,
    )
    np.testing.assert_array_equal(model["PC2"].u, model.u[:, [1]])
    np.testing.assert_allclose(rml.predict(model, newdata=frame.iloc[7]), model.u[[7]])
    np.testing.assert_allclose(rml.predict(model, sparse.csr_array(NOISY)), model.u, atol=1e-12)
    np.testing.assert_allclose(model.predict(frame.iloc[:, ::-1]), model.u, atol=1e-12)
    assert "rank-4 PCA of a 100 x 80 matrix" in repr(model)
    assert "<g0>" in model.head()
    assert "PC4" in model._repr_html_()


def test_svd_model_round_trip(tmp_path, pbmc_mini):
    model = fit_svd(pbmc_mini[:60, :50], scale=True, nonneg=True, test_fraction=0.1)[[1, 0]]
    model.save(tmp_path / "model.npz")
    for copy in (rml.load(tmp_path / "model.npz"), pickle.loads(pickle.dumps(model))):
        assert (copy.dimnames, copy.factor_names, repr(copy.misc)) == (
            model.dimnames,
            ["PC2", "PC1"],
            repr(model.misc),
        )
        np.testing.assert_array_equal(copy.reconstruct(), model.reconstruct())
        np.testing.assert_array_equal(copy.variance_explained(), model.variance_explained())


def test_version_1_file_loads():
    model = rml.load(SAVED_MODEL_DIRECTORY / "svd-1.npz")
    np.testing.assert_allclose(model.reconstruct(), [[1, 2, 3], [6, 4, 2]], atol=1e-6)
    np.testing.assert_allclose(model.variance_explained(), [1])


def test_scree_plot_matches_model():
    model = fit_svd(NOISY, k=7, test_fraction=0.1)
    fractions = model.variance_explained()
    curves = {
        "variance": fractions,
        "cumulative": fractions.cumsum(),
        "d": model.d,
        "test_loss": model.test_loss,
    }
    for show, values in curves.items():
        ax = rml.plot_scree(model, show, ax=Figure().subplots())
        np.testing.assert_array_equal(ax.lines[0].get_xydata().T, [np.arange(1, 8), values])
    with pytest.raises(ValueError, match="no test loss"):
        rml.plot_scree(fit_svd(NOISY), "test_loss")


def test_tl_pca_writes_scanpy_keys(build_anndata, pbmc_mini, tmp_path):
    adata = build_anndata(pbmc_mini)
    selected = adata.var["highly_variable"] = np.arange(adata.n_vars) % 3 == 0
    assert rml.tl.pca(adata, 5) is None
    centered = standardize(pbmc_mini.toarray()[selected].astype(float), center=True)
    variances = np.linalg.eigvalsh(np.cov(centered))[::-1]
    np.testing.assert_allclose(adata.uns["pca"]["variance"], variances[:5], rtol=1e-6)
    np.testing.assert_allclose(adata.uns["pca"]["variance_ratio"], variances[:5] / variances.sum(), rtol=1e-6)
    np.testing.assert_allclose(adata.obsm["X_pca"], centered.T @ adata.varm["PCs"][selected], atol=0.01)
    assert not adata.varm["PCs"][~selected].any()
    copy = rml.tl.pca(adata[:20], zero_center=False, mask_var=None, key_added="svd", copy=True)
    assert (copy.obsm["svd"].shape, copy.varm["svd"].shape, "svd" in adata.uns) == (
        (20, 19),
        (914, 19),
        False,
    )
    copy.write_h5ad(tmp_path / "cells.h5ad")
