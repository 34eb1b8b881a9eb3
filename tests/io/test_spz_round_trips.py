import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from spz_fuzz import assert_well_formed
from spz_helpers import assert_matrix_equal, make_counts, make_reals

import rcppml_py as rml
from rcppml_py._arrays.named import attach_names
from rcppml_py._io.spz import chunks as _chunks

examples = settings(
    max_examples=60,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
shapes = array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=12)
elements = st.sampled_from(
    [st.integers(0, 300), st.integers(0, 2**33), st.integers(-5, 5), st.floats(width=32), st.floats()]
)
matrices = elements.flatmap(lambda kind: arrays(np.float64, shapes, elements=kind, fill=st.just(0)))
widths = st.integers(1, 14)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5)


@pytest.fixture
def path(tmp_path, monkeypatch):
    """An output path. BATCH_ENTRIES is reduced so that small matrices exercise the multi-batch code."""
    monkeypatch.setattr(_chunks, "BATCH_ENTRIES", 9)
    return tmp_path / "a.spz"


@examples
@given(matrices, widths, st.none() | widths, st.booleans(), st.data())
def test_sparse_round_trip(path, matrix, width, row_width, transpose, data):
    names = [data.draw(st.lists(texts, min_size=n, max_size=n)) for n in matrix.shape]
    options = {"chunk_cols": width, "transp_chunk_cols": row_width, "include_transpose": transpose}
    rml.st_write(attach_names(matrix, *names), path, **options)
    assert_matrix_equal(rml.st_read(path), matrix)
    rows, cols = (data.draw(st.lists(st.integers(0, n - 1), max_size=6)) if n else [] for n in matrix.shape)
    subset = rml.st_slice(path, rows, cols)
    assert_well_formed(subset)
    assert_matrix_equal(subset, matrix[rows][:, cols])
    assert list(subset.rownames) == [names[0][i] for i in rows]
    assert list(subset.colnames) == [names[1][j] for j in cols]
    by_rows = rml.st_map_chunks(path, lambda chunk, start, end: (chunk, start, end), transpose=True)
    assert sum(chunk.shape[0] for chunk, _, _ in by_rows) == len(matrix)
    for chunk, start, end in by_rows:
        assert_matrix_equal(chunk, matrix[start:end])
        assert list(chunk.rownames) == names[0][start:end]


@examples
@given(
    matrices, st.none() | widths, st.lists(st.integers(0, 12), max_size=4), st.sampled_from(["default", "R"])
)
def test_all_writers_produce_identical_bytes(path, matrix, width, boundaries, compat):
    rml.st_write(matrix, path, chunk_cols=width, compat=compat)
    expected, blocks = path.read_bytes(), np.split(matrix, sorted(boundaries), axis=1)
    with rml.st_writer(path, chunk_cols=width, compat=compat) as writer:
        for block in blocks:
            writer.write(block)
    assert path.read_bytes() == expected
    rml.st_write_list(blocks, path, chunk_cols=width, compat=compat)
    assert path.read_bytes() == expected
    rml.st_write(matrix, path, chunk_cols=width, include_transpose=False, compat=compat)
    rml.st_add_transpose(path, verbose=False)
    assert path.read_bytes() == expected
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("precision", ["auto", "fp32", "fp16", "quant8", "fp64"])
def test_writer_promotes_value_type_across_blocks(path, precision):
    blocks = [np.full((3, 5), value) for value in (1, 300, 0, 0.5, 0.1, 2)]
    rml.st_write(np.hstack(blocks), path, chunk_cols=2, precision=precision)
    expected = path.read_bytes()
    with rml.st_writer(path, chunk_cols=2, precision=precision) as writer:
        for block in blocks:
            writer.write(block)
    assert path.read_bytes() == expected


@examples
@given(matrices, widths, st.booleans())
def test_dense_round_trip(path, matrix, width, transpose):
    rml.st_write_dense(matrix, path, include_transpose=transpose, chunk_cols=width)
    assert_matrix_equal(rml.st_read_dense(path), matrix)


@pytest.mark.parametrize("delta", [False, True])
@pytest.mark.parametrize(("codec", "dtype"), [("fp16", "f2"), ("fp16_rans", "f2"), ("fp32_rans", "f4")])
def test_dense_codecs_use_ieee_rounding(path, codec, dtype, delta):
    matrix = np.random.default_rng(0).standard_normal((300, 21))
    rml.st_write_dense(matrix, path, chunk_cols=8, codec=codec, delta=delta)
    assert_matrix_equal(rml.st_read_dense(path), matrix.astype("f4").astype(dtype))


def test_every_float16_round_trip(path):
    values = np.arange(2**16, dtype=np.uint16).view(np.float16).reshape(-1, 4)
    values = np.where(np.isnan(values), np.float16("nan"), values)
    rml.st_write(values, path, precision="fp16", include_transpose=False)
    assert_matrix_equal(rml.st_read(path), values)


@pytest.mark.parametrize("scale", [1e-38, 1, 1e30])
def test_quant8_error_is_within_half_a_step(path, scale):
    matrix = make_reals().toarray() * scale
    bound = 0.501 * np.ptp(matrix) / 255
    rml.st_write(matrix, path, precision="quant8")
    assert np.abs(rml.st_read(path) - matrix).max() <= bound
    rml.st_write_dense(matrix, path, codec="quant8")
    assert np.abs(rml.st_read_dense(path) - matrix).max() <= bound


@examples
@given(st.data(), st.integers(1, 6))
def test_table_round_trip(path, data, records):
    def draw_column(cells, dtype):
        return pd.Series(data.draw(st.lists(cells, min_size=records, max_size=records)), dtype=dtype)

    table = pd.DataFrame(
        {
            "int": draw_column(st.none() | st.integers(-(2**31) + 1, 2**31 - 1), "Int32"),
            "unsigned": draw_column(st.none() | st.integers(0, 2**31 - 1), "UInt32"),
            "single": draw_column(st.floats(width=32), "float32"),
            "double": draw_column(st.floats(), "float64"),
            "flag": draw_column(st.none() | st.booleans(), "boolean"),
            "text": draw_column(st.none() | texts, object),
            "größe": draw_column(
                st.sampled_from([None, "007", "NA"]), pd.CategoricalDtype(["NA", "unused", "007"])
            ),
        }
    )
    rml.st_write(np.eye(records), path, obs=table, var=table.iloc[:, ::-1])
    actual = rml.st_read_obs(path)
    pd.testing.assert_frame_equal(rml.st_read_var(path), actual.iloc[:, ::-1])
    for name, expected in table.items():
        assert actual[name].isna().tolist() == expected.isna().tolist()
        assert actual[name].dropna().tolist() == expected.dropna().tolist()
        if name not in ("text", "größe"):
            assert str(actual[name].dtype) in (
                str(expected.dtype),
                str(expected.dtype).lower().removesuffix("ean"),
            )
    assert list(actual["größe"].cat.categories) == ["NA", "unused", "007"]


@pytest.mark.parametrize("layout", ["csr", "coo", "lil", "dok", "bsr"])
def test_sparse_format_round_trip(path, layout):
    rml.st_write(make_counts().asformat(layout), path)
    assert_matrix_equal(rml.st_read(path), make_counts())


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "u8", "f2", ">f4", "g"])
def test_real_dtype_round_trip(path, dtype):
    matrix = (make_counts().toarray() % 100).astype(dtype)
    rml.st_write(matrix, path)
    assert_matrix_equal(rml.st_read(path), matrix)
    rml.st_write_dense(matrix, path)
    assert_matrix_equal(rml.st_read_dense(path), matrix)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", pd.SparseDtype(float, 0), pd.SparseDtype(float)])
def test_extension_dtype_frame_round_trip(path, dtype):
    rml.st_write(pd.DataFrame(make_counts().toarray()).astype(dtype), path)
    assert_matrix_equal(rml.st_read(path), make_counts())
    assert rml.st_read(path).rownames is None


def test_unsorted_duplicate_entries_are_summed_in_a_copy(path):
    matrix = sparse.csc_array(([1.0, 0.0, 2.0, 4.0], [2, 1, 0, 2], [0, 4]), shape=(3, 1))
    rml.st_write(matrix, path)
    assert rml.st_read(path).data.tolist() == [2, 0, 5]
    assert matrix.indices.tolist() == [2, 1, 0, 2]


def test_file_and_matrix_are_independent_of_thread_count(path, pbmc_mini):
    rml.st_write(pbmc_mini, path, chunk_cols=7, threads=1)
    expected = path.read_bytes()
    rml.st_write(pbmc_mini, path, chunk_cols=7, threads=4)
    assert path.read_bytes() == expected
    assert_matrix_equal(rml.st_read(path, threads=4), pbmc_mini)
