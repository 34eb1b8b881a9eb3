import os

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml


@pytest.mark.parametrize(
    "matrix",
    [
        sparse.coo_array((np.ones(6, bool), ([0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 1, 2])), shape=(3, 3)),
        sparse.csr_array((np.ones(6, bool), [0, 0, 0, 0, 1, 2], [0, 3, 5, 6]), shape=(3, 3)),
    ],
)
def test_duplicate_boolean_entries_are_one(matrix):
    expected = np.linalg.svd(np.array([[1.0, 0, 0], [1, 1, 0], [0, 0, 1]]), compute_uv=False)[:1]
    np.testing.assert_allclose(rml.svd(matrix, 1).d, expected, rtol=1e-4)


def test_truncation_of_a_streamed_file_raises_with_its_name(tmp_path):
    path = tmp_path / "counts.spz"
    rml.st_write(sparse.csc_array(np.random.default_rng(0).poisson(1, (60, 80)).astype(np.float64)), path)
    streamed = rml.stream(path)
    os.truncate(path, path.stat().st_size // 3)
    with pytest.raises(ValueError, match=r"counts\.spz"):
        rml.nmf(streamed, 2, seed=1)
