"""Reference files that R wrote or read, against their expected contents."""

import numpy as np
import pandas as pd
import pytest
from spz_fuzz import FIXTURES, assert_well_formed
from spz_helpers import assert_matrix_equal, load_fixture

import rcppml_py as rml

NAMES = [path.stem for path in FIXTURES]
SPARSE = [name for name in NAMES if load_fixture(name)[1]["kind"] == "sparse"]
DENSE = [name for name in NAMES if name not in SPARSE]


@pytest.mark.parametrize("name", NAMES)
def test_matrix_names_and_info_match_reference(name):
    path, metadata, expected = load_fixture(name)
    actual = rml.st_read(path) if name in SPARSE else rml.st_read_dense(path)
    assert (actual.dtype, actual.shape) == (np.float64, expected.shape)
    np.testing.assert_allclose(
        actual.toarray() if name in SPARSE else actual, expected, rtol=0, atol=metadata["atol"]
    )
    for axis in ("rownames", "colnames"):
        names = getattr(actual, axis)
        assert (None if names is None else list(names)) == metadata[axis]
    assert list(rml.st_info(path)) == list(metadata["info"])
    density = pytest.approx(metadata["info"]["density_pct"], rel=1e-7)  # single precision in R
    ratio = pytest.approx(metadata["info"]["ratio"], rel=1e-12)
    assert dict(rml.st_info(path)) == {**metadata["info"], "density_pct": density, "ratio": ratio}


@pytest.mark.parametrize("name", SPARSE)
def test_tables_match_reference(name):
    path, metadata, _ = load_fixture(name)
    for expected_table, actual in (
        (metadata["obs"], rml.st_read_obs(path)),
        (metadata["var"], rml.st_read_var(path)),
    ):
        assert list(actual.columns) == list(expected_table or {})
        for label, values in (expected_table or {}).items():
            parse = float if actual[label].dtype.kind == "f" else lambda value: value
            expected = [None if value in (None, "NaN") else parse(value) for value in values]
            assert [None if pd.isna(cell) else cell for cell in actual[label]] == expected


@pytest.mark.parametrize("name", SPARSE)
def test_slices_and_chunks_match_full_matrix(name):
    path = load_fixture(name)[0]
    full = rml.st_read(path)
    assert_well_formed(full)
    rng = np.random.default_rng(0)
    rows, cols = (rng.integers(extent, size=3) for extent in full.shape)
    for actual, expected in (
        (rml.st_slice_rows(path, rows), full[rows, :]),
        (rml.st_slice_cols(path, cols), full[:, cols]),
        (rml.st_slice(path, rows, cols), full[rows, :][:, cols]),
    ):
        assert_well_formed(actual)
        assert_matrix_equal(actual, expected)
    chunks = rml.st_map_chunks(path, lambda chunk, *_: chunk.toarray())
    assert_matrix_equal(np.hstack(chunks), full)
    if full.shape[0] < 1000:
        assert_matrix_equal(
            np.vstack(rml.st_map_chunks(path, lambda x, *_: x.toarray(), transpose=True)), full
        )


@pytest.mark.parametrize("name", [name for name in NAMES if not name.startswith("ext_")])
def test_rewrite_with_r_options_matches_r_layout(name, tmp_path):
    original, metadata, expected = load_fixture(name)
    path, options = tmp_path / "again.spz", metadata["written_with"]
    if name in SPARSE:
        rml.st_write(rml.st_read(original), path, **options, compat="R")
        actual = rml.st_read(path).toarray()
    else:
        rml.st_write_dense(expected, path, **options, compat="R")
        actual = rml.st_read_dense(path)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=metadata["atol"])
    for key in ("rows", "cols", "nnz", "density_pct", "value_type", "chunk_cols", "num_chunks", "raw_bytes"):
        assert rml.st_info(path)[key] == rml.st_info(original)[key]


def test_bytes_match_format_specification_example(tmp_path):
    path = tmp_path / "example.spz"
    rml.st_write([[1, 0, 0], [1, 0, 0], [0, 0, 1], [2, 0, 0]], path, include_transpose=False)
    gaps = "03000000 030001 0300ff1f01100010 04000000 2002900c 00000000"
    values = "03000000ff2f0110 04000000 04bd692d 00000000"
    assert path.read_bytes()[176:] == bytes.fromhex(
        f"{gaps} {values} 00000000 04000000f190f811010000005350454e"
    )
