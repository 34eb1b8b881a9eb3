"""Column totals, the checksum and `scale_by_depth`, in every format and on several threads."""

import hashlib

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._data.dataset import Dataset
from rcppml_py._depth.checksum import compute_totals_and_checksum

COUNTS = np.random.default_rng(0).poisson(0.8, (300, 1100))
COUNTS[7, 11] = 2**23 + 1


def convert_to_wide_indices(counts):
    matrix = sparse.csr_array(counts)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


FORMATS = [np.asarray, np.asfortranarray, sparse.csc_array, sparse.csr_array, convert_to_wide_indices]


@pytest.mark.parametrize("convert", FORMATS)
@pytest.mark.parametrize("threads", [1, 3])
def test_totals_and_checksum_match_numpy(convert, threads):
    weights = np.frombuffer(hashlib.shake_128(b"rcppml_py").digest(8 * len(COUNTS)), "<u8")
    totals, checksum = compute_totals_and_checksum(
        Dataset.from_matrix(convert(COUNTS.astype(np.float32)), threads)
    )
    np.testing.assert_array_equal(totals, COUNTS.sum(axis=0))
    assert checksum == hashlib.sha256((weights @ COUNTS.astype("<u8")).tobytes()).hexdigest()


@pytest.mark.parametrize("convert", FORMATS[2:])
def test_scaled_counts_match_numpy_and_share_no_memory(convert):
    counts, totals = convert(COUNTS.astype(float)), COUNTS.sum(axis=0)
    scaled = rml.scale_by_depth(counts)
    assert scaled.format == "csc"
    np.testing.assert_array_equal(scaled.toarray(), COUNTS / (totals / totals.mean()))
    for name in ("data", "indices", "indptr"):
        assert not np.shares_memory(getattr(scaled, name), getattr(counts, name))
