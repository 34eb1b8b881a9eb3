import gc

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._data import resource
from rcppml_py._data.resource import resolve_resource

needs_gpu = pytest.mark.skipif(not rml.gpu_available(), reason="no GPU is available")
needs_no_gpu = pytest.mark.skipif(rml.gpu_available(), reason="a GPU is available")
SHORT_FIT = {"seed": 1, "tol": 0, "maxit": 10}


@pytest.fixture
def spz_path(tmp_path, counts):
    rml.st_write(sparse.csc_array(counts), tmp_path / "counts.spz")
    return tmp_path / "counts.spz"


@pytest.mark.parametrize(
    ("argument", "variable", "option", "expected"),
    [
        ("auto", "", "auto", "auto"),
        ("auto", "", True, "gpu"),
        ("auto", "auto", False, "cpu"),
        ("auto", "CPU", True, "cpu"),
        ("auto", "Gpu", False, "gpu"),
        ("cpu", "gpu", True, "cpu"),
        ("gpu", "cpu", False, "gpu"),
    ],
)
def test_resource_precedence(monkeypatch, argument, variable, option, expected):
    monkeypatch.setattr(resource, "find_gpu_problem", lambda: None)
    monkeypatch.setenv("RCPPML_RESOURCE", variable)
    with rml.options(gpu=option):
        assert resolve_resource(argument) == expected
    assert rml.options.gpu == "auto"


def test_invalid_resource_raises(monkeypatch, counts):
    with pytest.raises((TypeError, ValueError), match="gpu"):
        rml.options(gpu="yes")
    with pytest.raises(ValueError, match="resource"):
        rml.nmf(counts, 2, resource="tpu")
    monkeypatch.setenv("RCPPML_RESOURCE", "tpu")
    with pytest.raises(ValueError, match="RCPPML_RESOURCE"):
        rml.nmf(counts, 2)


def test_unsupported_options_raise(monkeypatch, counts, spz_path):
    monkeypatch.setattr(resource, "find_gpu_problem", lambda: None)
    with pytest.raises(ValueError, match='compat="R"'):
        rml.nmf(counts, 2, resource="gpu", compat="R")
    with pytest.raises(ValueError, match="streamed"):
        rml.nmf(rml.stream(spz_path), 2, resource="gpu")
    with pytest.raises(ValueError, match="constraints"):
        rml.svd(counts, 2, nonneg=True, resource="gpu")


def test_automatic_resource_does_not_start_the_gpu(monkeypatch, counts):
    monkeypatch.setattr(resource, "find_gpu_problem", lambda: pytest.fail("the GPU was probed"))
    assert rml.nmf(counts, 2, **SHORT_FIT).misc.iter == 10


def test_freeing_another_type_raises(counts):
    with pytest.raises(TypeError, match="st_read_gpu"):
        rml.st_free_gpu(counts)


@needs_no_gpu
def test_without_a_gpu_fits_warn_and_use_the_cpu(counts, spz_path):
    assert rml.gpu_available(force_recheck=True) is False
    assert rml.gpu_info() is None
    with pytest.raises(RuntimeError, match=r"st_read$"):
        rml.st_read_gpu(spz_path)
    with pytest.warns(UserWarning, match="CPU"):
        model = rml.nmf(counts, 2, resource="gpu", **SHORT_FIT)
    np.testing.assert_array_equal(model.w, rml.nmf(counts, 2, **SHORT_FIT).w)


@needs_gpu
def test_gpu_info_lists_the_devices():
    table = rml.gpu_info()
    assert list(table.columns) == ["device", "name", "total_mb", "free_mb"]
    assert 0 < table["free_mb"][0] <= table["total_mb"][0]


@needs_gpu
def test_matrix_read_to_the_gpu_fits_until_freed(counts, spz_path):
    matrix = rml.st_read_gpu(spz_path)
    assert (matrix.dim, matrix.nnz, matrix.device) == (counts.shape, np.count_nonzero(counts), 0)
    expected = rml.nmf(counts, 3, resource="gpu", **SHORT_FIT)
    np.testing.assert_allclose(
        rml.nmf(matrix, 3, resource="gpu", **SHORT_FIT).prod(), expected.prod(), atol=1e-8
    )
    assert rml.st_free_gpu(matrix) is None
    rml.st_free_gpu(matrix)
    with pytest.raises(ValueError, match="freed"):
        rml.nmf(matrix, 3)


@needs_gpu
@pytest.mark.parametrize("storage", ["C", "F", "int", "csr", "csc", "coo"])
@pytest.mark.parametrize("arguments", [{}, {"loss": "nb", "test_fraction": 0.1}])
def test_cupy_input_is_fitted_on_the_device(monkeypatch, counts, storage, arguments):
    cupy = pytest.importorskip("cupy")
    from cupyx.scipy import sparse as device_sparse

    from rcppml_py._data.storage.device import DeviceStorage

    if storage in ("csr", "csc", "coo"):
        matrix = device_sparse.csr_matrix(sparse.csr_matrix(counts)).asformat(storage)
    else:
        matrix = cupy.asarray(counts, np.int32) if storage == "int" else cupy.asarray(counts, order=storage)
    expected = rml.nmf(counts, 3, resource="cpu", **SHORT_FIT, **arguments)
    monkeypatch.setattr(DeviceStorage, "to_memory", lambda *_: pytest.fail("the data was copied to the host"))
    np.testing.assert_allclose(
        rml.nmf(matrix, 3, resource="gpu", **SHORT_FIT, **arguments).prod(), expected.prod(), atol=1e-4
    )


def get_free_megabytes():
    gc.collect()
    return rml.gpu_info()["free_mb"][0]


@pytest.fixture(scope="module")
def large_counts():
    return np.random.default_rng(0).poisson(2, (4000, 8000)).astype(np.float32)


@needs_gpu
def test_interrupt_stops_a_fit_and_frees_its_device_memory(large_counts, schedule_sigint):
    rml.nmf(large_counts, 8, loss="nb", resource="gpu", **SHORT_FIT)  # loads the kernels, which stay
    free_megabytes = get_free_megabytes()
    schedule_sigint(0.5)
    with pytest.raises(KeyboardInterrupt):
        rml.nmf(large_counts, 8, loss="nb", resource="gpu", tol=0, maxit=10**6)
    assert get_free_megabytes() > free_megabytes - 50  # the matrix alone takes 256


@needs_gpu
def test_too_little_device_memory_raises(large_counts):
    cupy = pytest.importorskip("cupy")
    reservation = cupy.cuda.Memory(int(get_free_megabytes() - 100) * 2**20)
    with pytest.raises(MemoryError, match="out of memory on CUDA device 0"):
        rml.nmf(large_counts, 8, resource="gpu", **SHORT_FIT)
    del reservation
    assert rml.nmf(large_counts, 8, resource="gpu", **SHORT_FIT).misc.iter == 10
