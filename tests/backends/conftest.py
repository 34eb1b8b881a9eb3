import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._arrays.convert import validate_matrix
from rcppml_py._data.dataset import Dataset


class BackendUnderTest:
    """Gives each back end a matrix, through the public API or directly."""

    def __init__(self, name, directory):
        self.name, self._directory, self._file_count = name, directory, 0
        self.resource = "gpu" if name == "cuda" else "cpu"

    def store(self, matrix):
        if self.name == "spz":
            self._file_count += 1
            path = self._directory / f"{self._file_count}.spz"
            rml.st_write(sparse.csc_array(matrix), path, precision="fp64", chunk_cols=16)
            return rml.stream(path)
        if self.name == "dask":
            from dask import array

            dense = matrix.toarray() if sparse.issparse(matrix) else matrix
            return rml.stream(array.from_array(dense, chunks=(-1, dense.shape[1] // 2 + 1)))
        return matrix

    def load(self, matrix, single_precision=False):
        dataset = Dataset.from_matrix(self.store(matrix), 2, resource=self.resource)
        return dataset.load_for_fit(1, single_precision)

    @staticmethod
    def load_beside(data, matrix):
        """Loads a matrix from memory on the back end that holds `data`."""
        view = validate_matrix("matrix", matrix, 1)[1]
        layout_options = _core.select_layout(matrix.size, view.stats, _core.ObservedZeros.all, 1, None)
        return data.backend.load(view, layout_options, False)

    def fit(self, matrix, k, **arguments):
        return rml.nmf(self.store(matrix), k, resource=self.resource, **arguments)


@pytest.fixture(scope="module", params=["cpu", "spz", "dask", "cuda"])
def backend(request, tmp_path_factory):
    if request.param == "cuda" and not rml.gpu_available():
        pytest.skip("no GPU is available")
    if request.param != "dask":
        yield BackendUnderTest(request.param, tmp_path_factory.mktemp(request.param))
        return
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        processes=False, n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
    ):
        yield BackendUnderTest("dask", None)


@pytest.fixture(scope="session")
def counts():
    """Overdispersed counts of rank 3, with about 60% zeros."""
    rng = np.random.default_rng(0)
    means = rng.gamma(0.6, 0.8, (70, 3)) @ rng.gamma(0.8, 0.9, (3, 50))
    return rng.negative_binomial(2, 2 / (2 + means)).astype(np.float64)
