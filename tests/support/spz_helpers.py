import json
import struct

import numpy as np
from fixture_paths import REFERENCE_DIRECTORY
from scipy import sparse
from spz_fuzz import repair_checksum

SPZ_DIRECTORY = REFERENCE_DIRECTORY / "spz"


def load_fixture(name):
    """The path of a reference file, its JSON metadata, and its expected matrix."""
    path = SPZ_DIRECTORY / f"{name}.spz"
    metadata = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    return (
        path,
        metadata,
        np.array(metadata["matrix"]["values"], dtype=float).reshape(metadata["matrix"]["shape"]),
    )


def make_counts(rows=60, cols=40, seed=0):
    rng = np.random.default_rng(seed)
    return sparse.csc_array(
        rng.integers(1, 400, (rows, cols)) * (rng.random((rows, cols)) < 0.2), dtype=float
    )


def make_reals(rows=60, cols=40):
    matrix = make_counts(rows, cols)
    matrix.data = np.random.default_rng(1).standard_normal(matrix.nnz)
    return matrix


def assert_matrix_equal(actual, expected):
    actual, expected = (x.toarray() if sparse.issparse(x) else np.asarray(x) for x in (actual, expected))
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)


def read_field(path, layout, offset):
    return struct.unpack_from(layout, path.read_bytes(), offset)[0]


def patch_field(path, layout, offset, *values):
    """Overwrite fields and repair the checksum."""
    content = bytearray(path.read_bytes())
    struct.pack_into(layout, content, offset, *values)
    path.write_bytes(repair_checksum(content))
