"""The cache of decoded blocks never changes a result, whatever fraction of the data it holds."""

import tempfile
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._data.storage import cache_file, disk

FIT_OPTIONS = {"tol": 0, "maxit": 3, "seed": 1, "mask": "NA"}


def simulate_matrix(kind):
    rng = np.random.default_rng(0)
    # "wide" has column indices beyond 16 bits.
    shape, density = {"wide": ((12, 140_000), 0.01), "dense": ((50, 90), 0.9)}.get(kind, ((80, 150), 0.2))
    matrix = sparse.random_array(shape, density=density, format="csc", rng=rng)
    if kind != "real":
        matrix.data = np.where(
            matrix.data < 0.03, rng.integers(250, 70_000, matrix.nnz), matrix.data * 9 // 1
        )
        matrix.eliminate_zeros()
    if kind == "missing":
        matrix.data[::17] = np.nan
    return matrix


def write_file(matrix, directory):
    rml.st_write(matrix, path := directory / "a.spz", chunk_cols=matrix.shape[1] // 7, include_transpose=True)
    return path


def limit_capacity(monkeypatch, capacity):
    monkeypatch.setattr(disk, "open_cache_file", lambda: (cache_file.open_cache_file()[0], capacity))


def assert_identical_models(actual, expected):
    for name in ("w", "d", "h", "loss"):
        np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name))


@pytest.mark.parametrize("kind", ["counts", "wide", "dense", "real", "missing"])
@pytest.mark.parametrize(("loss", "precision"), [("mse", "float32"), ("poisson", "float64")])
def test_result_is_independent_of_capacity(kind, loss, precision, tmp_path, monkeypatch):
    matrix, options = simulate_matrix(kind), {"loss": loss, "precision": precision, **FIT_OPTIONS}
    streamed = rml.stream(write_file(matrix, tmp_path))
    cached = rml.nmf(streamed, 2, **options)
    assert cached.loss == pytest.approx(rml.nmf(matrix, 2, **options).loss, rel=1e-5)
    for capacity in (0, 2 * matrix.nnz):
        limit_capacity(monkeypatch, capacity)
        assert_identical_models(rml.nmf(streamed, 2, **options), cached)


def test_later_iterations_do_not_read_the_file(tmp_path):
    path = write_file(simulate_matrix("counts"), tmp_path)
    expected = rml.nmf(path, 2, streaming=True, **FIT_OPTIONS)
    actual = rml.nmf(path, 2, streaming=True, on_iteration=lambda *_: path.write_bytes(b""), **FIT_OPTIONS)
    assert_identical_models(actual, expected)


def test_promotion_to_double_precision_rewrites_the_cache(tmp_path):
    rng = np.random.default_rng(1)
    matrix = sparse.csc_array(np.outer(rng.random(250) * (rng.random(250) < 0.4), rng.random(240)))
    model = rml.nmf(write_file(matrix, tmp_path), 1, streaming=True, **FIT_OPTIONS | {"maxit": 8})
    np.testing.assert_allclose(model.prod(), matrix.toarray(), atol=1e-10)


def test_fit_continues_if_a_write_fails(tmp_path):
    resource = pytest.importorskip("resource")
    streamed = rml.stream(write_file(simulate_matrix("counts"), tmp_path))
    expected, limits = rml.nmf(streamed, 2, **FIT_OPTIONS), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        actual = rml.nmf(streamed, 2, **FIT_OPTIONS)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_identical_models(actual, expected)


def test_fit_needs_no_temporary_directory(tmp_path, monkeypatch):
    streamed = rml.stream(write_file(simulate_matrix("counts"), tmp_path))
    expected = rml.nmf(streamed, 2, **FIT_OPTIONS)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert_identical_models(rml.nmf(streamed, 2, **FIT_OPTIONS), expected)


@pytest.mark.parametrize(("file_system", "expected"), [("ext4", 4000), ("tmpfs", 100)])
def test_capacity_on_ram_backed_file_system_follows_available_memory(
    file_system, expected, tmp_path, monkeypatch
):
    mounts = {tmp_path.anchor: "tmpfs" if file_system == "ext4" else "ext4", tmp_path.resolve(): file_system}
    partitions = [SimpleNamespace(mountpoint=path, fstype=name) for path, name in mounts.items()]
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(cache_file.psutil, "disk_partitions", lambda all: partitions)
    monkeypatch.setattr(cache_file.shutil, "disk_usage", lambda _: SimpleNamespace(free=8000))
    monkeypatch.setattr(cache_file, "get_available_bytes", lambda: 400)
    assert cache_file.open_cache_file()[1] == expected
