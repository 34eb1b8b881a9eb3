"""One test for each defect in the .spz readers and writers of RcppML 1.0.0."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from spz_fuzz import assert_well_formed
from spz_helpers import assert_matrix_equal, load_fixture, make_counts, make_reals, patch_field, read_field

import rcppml_py as rml
from rcppml_py._arrays.named import attach_names
from rcppml_py._core import spz

ROWS, COLS = [f"g{i}" for i in range(60)], [f"c{j}" for j in range(40)]
BOTH_WRITERS = pytest.mark.parametrize(
    ("write", "read", "option"),
    [(rml.st_write, rml.st_read, "precision"), (rml.st_write_dense, rml.st_read_dense, "codec")],
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.spz"


def test_row_permutation_is_inverted():
    path, _, expected = load_fixture("row_sort_transpose")
    assert_matrix_equal(rml.st_read(path), expected)
    assert_matrix_equal(rml.st_slice_rows(path, [5, 0]), expected[[5, 0]])
    stored = rml.st_read(path, reorder=False)
    assert_well_formed(stored)
    assert (np.diff(np.count_nonzero(stored.toarray(), axis=1)) >= 0).all()
    assert sorted(map(tuple, stored.toarray())) == sorted(map(tuple, expected))


def test_row_sort_has_no_effect(path):
    rml.st_write(make_counts(), path)
    unsorted_bytes = path.read_bytes()
    rml.st_write(make_counts(), path, row_sort=True)
    assert path.read_bytes() == unsorted_bytes


def test_empty_chunk_round_trip(path):
    matrix = make_counts().toarray()
    matrix[8:16], matrix[:, 8:16] = 0, 0
    rml.st_write(matrix, path, chunk_cols=8)
    assert_matrix_equal(rml.st_read(path), matrix)
    assert_matrix_equal(rml.st_slice_rows(path, [9, 20]), matrix[[9, 20]])
    assert read_field(path, "<Q", 128 + 48 + 20) == 0  # both stream lengths, which R's reader needs


@BOTH_WRITERS
def test_names_are_stored(path, write, read, option):
    write(pd.DataFrame(make_counts().toarray(), ROWS, COLS), path)
    assert (list(read(path).rownames), list(read(path).colnames)) == (ROWS, COLS)


def test_slice_preserves_names(path):
    rml.st_write(attach_names(make_counts(), ROWS, COLS), path)
    assert list(rml.st_slice_rows(path, [7, 2]).rownames) == ["g7", "g2"]
    assert list(rml.st_read(path, cols=[3, 1]).colnames) == ["c3", "c1"]


def test_cols_selects_exactly_the_requested_columns(path):
    rml.st_write(make_counts(), path, chunk_cols=16)
    for cols in ([2, 3, 4], [1, 39], [4, 29, 5], [39, 0], [3, 3], []):
        assert_matrix_equal(rml.st_read(path, cols=cols), make_counts().toarray()[:, cols])
    for cols in (range(34, 50), range(44, 50), [-1]):
        with pytest.raises(IndexError, match="out of range"):
            rml.st_read(path, cols=cols)


def test_boolean_index_selects_as_a_mask(path):
    rml.st_write(make_counts(), path)
    assert_matrix_equal(rml.st_slice_cols(path, np.arange(40) % 2 == 0), make_counts()[:, ::2])
    assert_matrix_equal(rml.st_slice_rows(path, np.arange(60) >= 50), make_counts()[50:])
    with pytest.raises(ValueError, match="length 40"):
        rml.st_slice_cols(path, [True] * 20)


@pytest.mark.parametrize("precision", ["fp64", "fp16", "quant8"])
def test_add_transpose_preserves_contents(path, precision):
    obs, var = pd.DataFrame({"a": np.arange(60.0)}), pd.DataFrame({"b": np.arange(40.0)})
    rml.st_write(
        attach_names(make_reals(), ROWS, COLS), path, obs, var, precision=precision, include_transpose=False
    )
    before, value_type = rml.st_read(path), rml.st_info(path).value_type
    assert rml.st_add_transpose(path, verbose=False) == str(path.resolve())
    assert (rml.st_info(path).has_transpose, rml.st_info(path).value_type) == (True, value_type)
    assert_matrix_equal(rml.st_read(path), before)
    assert_matrix_equal(rml.st_slice_rows(path, [1]), before[[1]])
    assert list(rml.st_read(path).rownames) == ROWS
    pd.testing.assert_frame_equal(rml.st_read_obs(path), obs)
    pd.testing.assert_frame_equal(rml.st_read_var(path), var)


def test_add_transpose_preserves_permutation(path):
    original, _, expected = load_fixture("row_sort")
    shutil.copyfile(original, path)
    rml.st_add_transpose(path, verbose=False)
    assert_matrix_equal(rml.st_read(path), expected)
    patch_field(path, "B", 42, 0)  # without the flag, rows are read directly from the transpose
    assert_matrix_equal(
        rml.st_slice_rows(path, [len(expected) - 1]), rml.st_read(original, reorder=False)[[-1]]
    )


@BOTH_WRITERS
def test_bit_flip_fails_checksum(path, write, read, option):
    write(make_counts().toarray(), path)
    content = bytearray(path.read_bytes())
    content[1000] ^= 4
    path.write_bytes(content)
    with pytest.raises(ValueError, match="checksum"):
        read(path)


def test_partial_read_validates_decoder_state(path):
    rml.st_write(make_counts(), path)
    gap_stream_offset = read_field(path, "<Q", 64) + read_field(path, "<I", 128 + 20) - 40
    patch_field(path, "B", gap_stream_offset, read_field(path, "B", gap_stream_offset) ^ 4)
    with pytest.raises(ValueError, match="coded stream"):
        rml.st_slice_cols(path, [0])


def test_truncated_file_raises(path):
    rml.st_write(make_counts(), path)
    path.write_bytes(path.read_bytes()[:722])
    for read in (rml.st_read, rml.st_info):
        with pytest.raises(ValueError, match="truncated"):
            read(path)


@pytest.mark.parametrize("values", [[0.1], [16777217, -1], [2**32 + 1], [1e-50], [1e40]])
def test_auto_precision_is_lossless(path, values):
    rml.st_write([values], path)
    assert_matrix_equal(rml.st_read(path), [values])
    rml.st_write([values], path, compat="R")
    with np.errstate(over="ignore"):
        assert_matrix_equal(rml.st_read(path), np.float32([values]))


def test_raw_dense_is_lossless(path):
    matrix = make_reals().toarray()
    rml.st_write_dense(matrix, path)
    assert_matrix_equal(rml.st_read_dense(path), matrix)
    with rml.options(compat="R"):
        rml.st_write_dense(matrix, path)
    assert_matrix_equal(rml.st_read_dense(path), np.float32(matrix))
    rml.st_write_dense(rml.st_read_dense(path), path)
    assert rml.st_info(path).value_type == "float32"


@BOTH_WRITERS
def test_unknown_precision_raises(path, write, read, option):
    with pytest.raises(ValueError, match=f"{option} must be one of"):
        write(np.eye(2), path, **{option: "float64"})


@BOTH_WRITERS
def test_fp16_preserves_nan_and_subnormals(path, write, read, option):
    values = np.array([[np.nan, 5e-5, np.inf, 65519]])
    write(values, path, **{option: "fp16"})
    assert_matrix_equal(read(path), [[np.nan, np.float16(5e-5), np.inf, 65504]])
    write(values, path, **{option: "fp16"}, compat="R")
    assert_matrix_equal(read(path), [[np.nan, 0, np.inf, 65504]])
    for compat in ("default", "R"):
        with pytest.raises(ValueError, match="70000 would overflow float16"):
            write([[70000]], path, **{option: "fp16"}, compat=compat)


@BOTH_WRITERS
@pytest.mark.parametrize("values", [[1, np.nan, 3], [1, np.inf, 3], [-3e38, 3e38]])
def test_quant8_raises_on_non_finite_range(path, write, read, option, values):
    with pytest.raises(ValueError, match="quant8"):
        write([values], path, **{option: "quant8"})


def test_quant8_row_slice_matches_full_read(path):
    rml.st_write(make_reals(), path, precision="quant8", chunk_cols=8)
    assert_matrix_equal(rml.st_slice_rows(path, [3, 4]), rml.st_read(path)[[3, 4]])


def test_row_slice_requires_no_transpose(path):
    assert not rml.st_write(make_counts(), path, include_transpose=False).has_transpose
    assert_matrix_equal(rml.st_slice_rows(path, [3, 1]), make_counts()[[3, 1]])
    assert rml.st_write(np.zeros((3, 4)), path).has_transpose == rml.st_info(path).has_transpose


@pytest.mark.parametrize("option", [{"transp_chunk_cols": 5}, {"transp_chunk_bytes": 5 * 4 * 40 + 3}])
@pytest.mark.parametrize(("compat", "width"), [("default", 5), ("R", 16)])
def test_transpose_chunk_width_option_is_applied(path, option, compat, width):
    rml.st_write(make_counts(), path, chunk_cols=16, **option, compat=compat)
    assert rml.st_info(path).transp_chunk_cols == width
    assert rml.st_map_chunks(path, lambda _, start, end: start, transpose=True) == list(range(0, 60, width))


@BOTH_WRITERS
def test_zero_chunk_width_raises_and_empty_shapes_round_trip(path, write, read, option):
    with pytest.raises(ValueError, match="chunk_cols"):
        write(np.eye(2), path, chunk_cols=0)
    for shape in [(3, 0), (0, 3), (0, 0)]:
        write(np.zeros(shape), path, include_transpose=True, **{option: "quant8"})
        assert read(path).shape == shape


def test_long_column_name_raises_and_invalid_utf8_is_replaced(path):
    with pytest.raises(ValueError, match="63 bytes"):
        rml.st_write([[1]], path, obs=pd.DataFrame({"é" * 32: [1]}))
    rml.st_write([[1]], path, obs=pd.DataFrame({"a": [1], "b": [2]}))
    for descriptor in (0, 1):
        patch_field(path, "B", read_field(path, "<Q", 96) + 16 + 112 * descriptor, 0xC3)
    table = rml.st_read_obs(path)
    assert (list(table.columns), table.to_numpy().tolist()) == (["\ufffd"] * 2, [[1, 2]])


def test_lossy_table_raises_or_warns(path):
    with pytest.raises(TypeError, match="'day' has dtype datetime"):
        rml.st_write([[1]], path, obs=pd.DataFrame({"day": pd.to_datetime(["2020-01-02"])}))
    for value in (2**53 + 1, -(2**63)):
        with pytest.raises(ValueError, match="too large"):
            rml.st_write([[1]], path, obs=pd.DataFrame({"id": [value]}))
    with pytest.warns(UserWarning, match="unordered"):
        rml.st_write([[1]], path, obs=pd.DataFrame({"dose": pd.Categorical(["low"], ordered=True)}))
    with pytest.warns(UserWarning, match="index of obs"):
        rml.st_write([[1]], path, obs=pd.DataFrame({"city": ["Zürich"]}, index=["x"]))
    assert "Zürich".encode() in path.read_bytes()


def test_slice_decodes_only_required_chunks(path):
    rml.st_write(make_counts(), path, chunk_cols=8)
    patch_field(path, "<I", read_field(path, "<Q", 64), 2**31)  # corrupts the first chunk
    with pytest.raises(ValueError, match="corrupt"):
        rml.st_slice_cols(path, [7])
    assert_matrix_equal(rml.st_slice_cols(path, [39, 8]), make_counts()[:, [39, 8]])
    assert_matrix_equal(rml.st_slice_rows(path, [0]), make_counts()[[0]])


def test_map_chunks_decodes_each_chunk_once(path, monkeypatch):
    rml.st_write(make_counts(), path, chunk_cols=8)
    decoded, decode = [], spz.Section.decode
    monkeypatch.setattr(
        spz.Section, "decode", lambda s, chunks, n: decoded.extend(chunks) or decode(s, chunks, n)
    )
    assert_matrix_equal(sparse.hstack(rml.st_map_chunks(path, lambda chunk, *_: chunk)), make_counts())
    assert decoded == [0, 1, 2, 3, 4]
