"""Results for data on disk and on a Dask cluster agree with those for data in memory."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from scipy import sparse
from synthetic_data import simulate_data

import rcppml_py as rml
from rcppml_py._data import open as _stream
from rcppml_py._data.storage import disk as _disk
from rcppml_py._fitting import power_dispersion as _power_dispersion
from rcppml_py._io.spz import chunks as _chunks

SHAPE, FIT_OPTIONS = (70, 110), {"tol": 0, "maxit": 10, "seed": 1}
LOSSES = [
    {"loss": "mse"},
    {"loss": "gp"},
    {"loss": "nb"},
    {"loss": "tweedie"},
    {"loss": "gamma", "mask": "zeros"},
    {"loss": "inverse_gaussian", "mask": "zeros"},
    {"loss": "nb", "zi": "row", "dispersion": "per_col", "maxit": 3},
]
OTHER_OPTIONS = [
    {"loss": "gp", "dispersion": "none"},
    {"loss": "gp", "zi": "col", "dispersion": "global"},
    {"loss": "mse", "robust": True},
    {"loss": "mse", "projective": True},
    {"loss": "mse", "seed": "svd"},
    {"loss": "nb", "precision": "float32"},
]


def format_test_id(options):
    return "-".join(f"{value}" if isinstance(value, str) else name for name, value in options.items())


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    means = rng.gamma(0.6, 1, (SHAPE[0], 3)) @ rng.gamma(0.6, 1, (3, SHAPE[1]))
    return sparse.csc_array(
        rng.negative_binomial(4, 4 / (4 + means)) * (rng.random(SHAPE) > 0.2), dtype=float
    )


@pytest.fixture(scope="module")
def mask():
    return sparse.csc_array(np.random.default_rng(1).random(SHAPE) < 0.1)


@pytest.fixture(scope="module")
def path(counts, tmp_path_factory):
    path = tmp_path_factory.mktemp("streaming") / "counts.spz"
    rml.st_write(counts, path, chunk_cols=16, include_transpose=True)
    return path


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(_chunks, "BATCH_ENTRIES", 700)


@pytest.fixture(scope="module")
def cluster():
    with warnings.catch_warnings():
        # Even without a dashboard, Dask warns and drops a socket if another cluster has the dashboard's port.
        warnings.filterwarnings("ignore", "unclosed <socket", ResourceWarning)
        warnings.filterwarnings("ignore", r"Port \d+ is already in use")
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        gc.collect()
    with cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        yield client


def to_dask_array(matrix, chunks=(30, 40), kind=sparse.csr_matrix):
    return da.from_array(matrix.toarray(), chunks).map_blocks(kind, meta=kind(np.empty((0, 0))))


@pytest.fixture(params=["disk", "cluster"])
def streamed(request, path, counts):
    if request.param == "disk":
        return rml.stream(path)
    request.getfixturevalue("client")
    return rml.stream(to_dask_array(counts))


def assert_same_model(actual, expected, tolerance=1e-4):
    assert np.linalg.norm(actual.prod() - expected.prod()) <= tolerance * np.linalg.norm(expected.prod())
    for name in ("loss", "test_loss", "pi_row", "pi_col"):
        if name in expected.misc:
            np.testing.assert_allclose(actual[name], expected[name], tolerance, tolerance * 0.1)
    if "theta" in expected.misc:
        np.testing.assert_allclose(1 / (1 + actual.theta), 1 / (1 + expected.theta), atol=10 * tolerance)


def fit(data, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return rml.nmf(data, 3, **FIT_OPTIONS | options)


@pytest.mark.parametrize("options", LOSSES, ids=format_test_id)
def test_each_loss_agrees_with_memory(streamed, counts, options):
    assert_same_model(fit(streamed, **options), fit(counts, **options))


@pytest.mark.parametrize("options", OTHER_OPTIONS, ids=format_test_id)
def test_other_options_agree_with_memory(path, counts, options):
    assert_same_model(fit(path, streaming=True, **options), fit(counts, **options))


def test_masks_penalties_and_holdouts_agree_with_memory(streamed, counts, mask):
    target = np.random.default_rng(2).random((3, SHAPE[1]))
    options = {"mask": mask, "test_fraction": 0.2, "L21": 0.5, "target_H": target, "target_lambda": (0, 0.1)}
    assert_same_model(fit(streamed, **options), fit(counts, **options))


@pytest.mark.filterwarnings("ignore:the highest rank tried")
def test_rank_table_agrees_with_memory(streamed, counts):
    actual, expected = (rml.nmf(data, [2, 4], loss="gp", seed=1, maxit=3) for data in (streamed, counts))
    np.testing.assert_allclose(actual["test_mse"], expected["test_mse"], 1e-6)


def test_compat_mode_agrees_with_memory(streamed, counts):
    with rml.options(compat="R"):
        assert_same_model(fit(streamed, loss="gp", maxit=3), model := fit(counts, loss="gp", maxit=3))
        assert_same_model(fit(streamed, maxit=3), fit(counts, maxit=3))
        assert dict(rml.diagnose_dispersion(streamed, model)) == pytest.approx(
            dict(rml.diagnose_dispersion(counts, model))
        )


def test_scores_and_diagnostics_agree_with_memory(streamed, counts, mask):
    model, power = fit(counts, loss="nb"), fit(counts, loss="tweedie")
    for compute_score in [
        lambda data: model.evaluate(data, loss="nb"),
        lambda data: model.evaluate(data, mask, missing_only=True),
        lambda data: model.evaluate(data, ["zeros", mask], missing_only=True),
        lambda data: model.evaluate(data, test_fraction=0.3, test_seed=1, eval_set="test"),
        power.log_likelihood,
        lambda data: rml.score_test_distribution(data, model).scores["T_stat"],
        lambda data: rml.diagnose_zero_inflation(data, model).row_excess,
        lambda data: rml.diagnose_dispersion(data, model).row_cv,
        lambda data: rml.predict(model, data).h,
        lambda data: rml.nnls(h=model.h, A=data),
    ]:
        np.testing.assert_allclose(compute_score(streamed), compute_score(counts), 1e-5, 1e-8)


@pytest.mark.parametrize("mode", ["per_row", "per_col", "global"])
def test_tweedie_phi_agrees_with_memory(mode, client, tmp_path, monkeypatch):
    y = simulate_data("tweedie").astype(np.float32).astype(float)
    options = {"loss": "tweedie", "dispersion": mode, "test_fraction": 0.2, "seed": 1, "maxit": 1}
    expected = rml.nmf(y, 2, **options).dispersion
    monkeypatch.setattr(_chunks, "BATCH_ENTRIES", 300)
    monkeypatch.setattr(_power_dispersion, "_MAX_HISTOGRAM_SIZE", 300)
    rml.st_write(sparse.csc_array(y), tmp_path / "y.spz", chunk_cols=16)
    with client.as_current():
        for data in (sparse.csr_array(y), rml.stream(tmp_path / "y.spz"), da.from_array(y, (30, 20))):
            np.testing.assert_allclose(rml.nmf(data, 2, **options).dispersion, expected, rtol=1e-4)


def test_depth_models_agree_with_memory(streamed, counts):
    alpha = np.linspace(0.1, 1, SHAPE[0])
    for options in ({}, {"alpha": alpha}):
        actual, expected = (rml.nb_depth_model(data, **options) for data in (streamed, counts))
        pd.testing.assert_frame_equal(actual.table, expected.table)
    pd.testing.assert_frame_equal(actual.test_slope(streamed), expected.test_slope(counts))
    np.testing.assert_allclose(actual.residuals(streamed), expected.residuals(counts))
    np.testing.assert_allclose(
        rml.size_factors(streamed, "median_ratio"), rml.size_factors(counts, "median_ratio")
    )


@pytest.mark.parametrize("panel_cols", [0, 1, 7, 500])
@pytest.mark.parametrize("has_transpose", [True, False])
def test_any_panel_width_with_or_without_transpose_agrees_with_memory(
    counts, tmp_path, monkeypatch, has_transpose, panel_cols
):
    rml.st_write(counts, file := tmp_path / "a.spz", include_transpose=has_transpose)
    before = file.read_bytes()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    opened = rml.stream(file, panel_cols=panel_cols)
    assert_same_model(fit(opened, loss="gp"), fit(counts, loss="gp"))
    assert not panel_cols or all(
        min(s.chunk_columns, s.columns) <= panel_cols for s in opened.storage.by_axis[1].sections
    )
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == before


def test_auto_streams_only_if_memory_is_insufficient(path, monkeypatch):
    assert sparse.issparse(_stream.open_matrix(path, "auto", 0, 1))
    monkeypatch.setattr(_stream, "get_available_bytes", lambda: 10_000)
    assert isinstance(_stream.open_matrix(path, "auto", 0, 1), rml.StreamedMatrix)
    assert sparse.issparse(_stream.open_matrix(path, False, 0, 1))


def test_temporary_file_preserves_real_values_nan_and_names(tmp_path):
    values = np.random.default_rng(3).normal(size=SHAPE)
    values[::7, ::5], values[:, 40:70] = np.nan, 0
    frame = pd.DataFrame(values, [f"g{i}" for i in range(SHAPE[0])], [f"c{j}" for j in range(SHAPE[1])])
    rml.st_write_dense(frame, tmp_path / "dense.spz", chunk_cols=25)
    for data in (frame, tmp_path / "dense.spz"):
        np.testing.assert_array_equal(rml.stream(data).to_memory(), values)
        model = fit(data, streaming=True, nonneg=False)
        assert_same_model(model, fit(frame, nonneg=False))
        assert model.dimnames == (list(frame.index), list(frame.columns))
    subset = frame.iloc[::-2]
    np.testing.assert_allclose(
        model.predict(frame, streaming=True, mask="NA").h, model.predict(frame, mask="NA").h
    )
    smaller = fit(subset)
    np.testing.assert_allclose(
        *(smaller.predict(frame, streaming=streaming, mask="NA").h for streaming in (True, False)), atol=1e-9
    )


@pytest.mark.parametrize(
    "kind", [sparse.csr_matrix, sparse.csc_matrix, lambda x: x.toarray()], ids=["csr", "csc", "dense"]
)
def test_backed_anndata_agrees_with_memory(anndata, counts, tmp_path, monkeypatch, kind):
    adata = anndata.AnnData(kind(counts.T))
    adata.var["highly_variable"] = np.arange(SHAPE[0]) % 3 > 0
    adata.write_h5ad(file := tmp_path / "a.h5ad")
    expected, backed = fit(adata, loss="nb"), anndata.read_h5ad(file, backed="r")
    rml.tl.nmf(adata, 3, **FIT_OPTIONS)
    rml.tl.nb_depth_model(adata, mask_var="highly_variable")
    monkeypatch.setattr(_stream, "get_available_bytes", lambda: 0)
    monkeypatch.setattr(_stream.AnnDataLayer, "to_memory", None)
    for data in (backed, file):
        assert_same_model(actual := fit(data, loss="nb", panel_cols=20), expected)
        assert actual.dimnames == expected.dimnames
    rml.tl.nmf(backed, 3, **FIT_OPTIONS)
    rml.tl.nb_depth_model(backed, mask_var="highly_variable")
    np.testing.assert_allclose(backed.obsm["X_nmf"], adata.obsm["X_nmf"], atol=1e-6)
    pd.testing.assert_frame_equal(backed.var, adata.var)
    backed.file.close()


def test_on_disk_arrays_are_streamed(anndata, counts, tmp_path, monkeypatch):
    import h5py

    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["dense"] = counts.toarray()
        anndata.io.write_elem(file, "sparse", counts)
        arrays = file["dense"], anndata.io.sparse_dataset(file["sparse"])
        expected = fit(counts)
        for array in arrays:
            assert_same_model(fit(array), expected)
        monkeypatch.setattr(_stream, "load_matrix", None)
        for array in arrays:
            assert_same_model(fit(array, streaming=True), expected)


@pytest.mark.parametrize("streaming", ["auto", True, False])
def test_dask_without_client_agrees_with_memory(counts, streaming):
    assert_same_model(fit(to_dask_array(counts), streaming=streaming), fit(counts))


@pytest.mark.parametrize(
    ("chunks", "kind"), [((-1, 25), np.asarray), ((20, -1), sparse.csc_array), ((-1, -1), sparse.coo_array)]
)
def test_any_dask_chunking_agrees_with_memory(client, counts, chunks, kind):
    assert_same_model(fit(to_dask_array(counts, chunks, kind), maxit=3, panel_cols=40), fit(counts, maxit=3))


def test_dask_backed_anndata_agrees_with_memory(anndata, client, counts):
    adata = anndata.AnnData(to_dask_array(counts.T))
    assert "cluster" in repr(rml.stream(adata))
    assert_same_model(
        fit(adata, loss="gp", maxit=3, test_fraction=0.2), fit(counts, loss="gp", maxit=3, test_fraction=0.2)
    )


@pytest.mark.parametrize("has_client", [False, True])
def test_unknown_chunk_sizes_with_empty_chunk_agree_with_memory(request, counts, has_client):
    if has_client:
        request.getfixturevalue("client")
    is_selected = np.arange(SHAPE[0]) >= 35
    filtered = da.from_array(counts.toarray(), (30, -1))[da.from_array(is_selected, 30)]
    assert_same_model(fit(filtered, streaming=True, maxit=2), fit(counts[is_selected], maxit=2))
    assert np.isnan(filtered.shape[0])


def test_closed_client_raises(cluster, counts):
    with Client(cluster):
        opened = rml.stream(to_dask_array(counts, (-1, -1)))
    with pytest.raises(RuntimeError, match=r"call stream\(\) again"):
        fit(opened)


def test_threads_share_one_stream(streamed, counts):
    def make_calls(data):
        return (
            lambda: rml.nnls(w=model.w, A=data),
            lambda: rml.nnls(h=model.h, A=data),
            lambda: rml.nmf(data, 3, seed=1, maxit=2).prod(),
        )

    model = fit(counts)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda call: call(), make_calls(streamed)))
    for actual, sequential, in_memory in zip(results, make_calls(streamed), make_calls(counts), strict=True):
        np.testing.assert_array_equal(actual, sequential())
        np.testing.assert_allclose(actual, in_memory(), 1e-6, 1e-9)


def test_concurrent_fits_write_transpose_once(counts, monkeypatch):
    opened, write, writes = rml.stream(counts), _disk._AxisSections.write, []
    monkeypatch.setattr(_disk._AxisSections, "write", lambda *arguments: writes.append(write(*arguments)))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: rml.nmf(opened, 3, **FIT_OPTIONS).loss, range(4)))) == 1
    assert len(writes) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forks_share_one_stream(counts):
    opened, context = rml.stream(counts, panel_cols=1), multiprocessing.get_context("fork")
    expected = fit(opened, maxit=30).loss
    processes = [
        context.Process(target=lambda: sys.exit(fit(opened, maxit=30).loss != expected), daemon=True)
        for _ in range(3)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    assert [process.exitcode for process in processes] == [0] * 3


def test_stream_is_reusable_after_sigint(path, counts, schedule_sigint):
    streamed = rml.stream(path)
    schedule_sigint(delay=0.2)
    with pytest.raises(KeyboardInterrupt):
        fit(streamed, maxit=10**6, patience=0)
    assert_same_model(fit(streamed, maxit=2), fit(counts, maxit=2))


def test_interrupted_transpose_is_removed_and_rewritten(counts, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    opened, blocks = rml.stream(counts), _disk._AxisSections.iter_transposed_blocks

    def raise_interrupt(*arguments):
        with closing(blocks(*arguments)) as remaining:
            yield next(remaining)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(_disk._AxisSections, "iter_transposed_blocks", raise_interrupt)
        with pytest.raises(KeyboardInterrupt):
            fit(opened)
    assert not list(tmp_path.iterdir())
    assert_same_model(fit(opened), fit(counts))


def list_shard_addresses(data):
    return [shard.address for group in data.storage.shard_groups.values() for shard in group.get_shards()]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_killed_worker_does_not_change_the_result(client, counts):
    client.wait_for_workers(2)
    data, killed_addresses = rml.stream(to_dask_array(counts), panel_cols=20), []
    options = {"loss": "gp", "dispersion": "per_col", "maxit": 4}
    expected = fit(data, **options)

    def kill_worker(iteration, *losses):
        if iteration == 2:
            killed_addresses.append(list_shard_addresses(data)[1])
            os.kill(client.run(os.getpid, workers=killed_addresses)[killed_addresses[0]], signal.SIGKILL)

    actual = fit(data, on_iteration=kill_worker, **options)
    for name in ("w", "d", "h", "theta", "loss_history"):
        np.testing.assert_array_equal(actual[name], expected[name])
    client.wait_for_workers(2)  # the nanny starts a new one, which takes over the shard
    assert len(set(list_shard_addresses(data)) - set(killed_addresses)) == 2


def test_cluster_is_reusable_after_sigint(client, counts, schedule_sigint):
    data = rml.stream(to_dask_array(counts, (-1, -1)))
    with pytest.raises(KeyboardInterrupt):
        fit(
            data,
            maxit=10**6,
            patience=0,
            on_iteration=lambda iteration, *_: iteration == 2 and schedule_sigint(0.05),
        )
    assert_same_model(fit(data, maxit=2), fit(counts, maxit=2))


def test_scheduler_forwards_messages_of_client_with_only_an_address(cluster, counts):
    with Client(cluster.scheduler_address):
        assert_same_model(fit(to_dask_array(counts, (-1, -1)), maxit=2), fit(counts, maxit=2))


def test_invalid_input_raises(path, counts, tmp_path):
    for options, message in [
        ({"streaming": "yes"}, "streaming"),
        ({"panel_cols": -1}, "panel_cols"),
        ({"panel_cols": 5, "streaming": False}, "panel_cols has no effect"),
        ({"dispatch": "STREAMING_GPU"}, "dispatch"),
    ]:
        with pytest.raises(ValueError, match=message):
            rml.nmf(path, 2, **options)
    with pytest.raises(TypeError, match="in each process"):
        pickle.dumps(rml.stream(path))
    (tmp_path / "cells.zarr").mkdir()
    with pytest.raises(ValueError, match="read_zarr"):
        rml.stream(tmp_path / "cells.zarr")
    negative = counts.toarray()
    negative[60, 100] = -2
    with pytest.raises(ValueError, match="-2 at row 60, column 100"):
        rml.nmf(negative, 2, loss="gp", streaming=True)
    corrupted = bytearray(path.read_bytes())
    corrupted[len(corrupted) // 2] ^= 1
    (tmp_path / "damaged.spz").write_bytes(corrupted)
    with pytest.raises(ValueError, match=r"damaged\.spz is corrupt"):
        rml.nmf(tmp_path / "damaged.spz", 2, streaming=True)
