"""MultiIndex labels in model files, and the records and large integers of .spz tables."""

import numpy as np
import pandas as pd
import pytest

import rcppml_py as rml
from rcppml_py._io.model_codec import decode_value, encode_value

GENES = pd.MultiIndex.from_product([["chr1", "chr2"], range(3)])
CELLS = pd.MultiIndex.from_product([["a", "b"], ["x", "y"], range(2)])
COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(5, (6, 8)), GENES, CELLS)


def reload_model(model, directory):
    model.save(directory / "model.npz")
    return rml.load(directory / "model.npz")


@pytest.mark.parametrize("dispersion", ["per_row", "per_col"])
def test_multiindex_nmf_round_trip(tmp_path, dispersion):
    model = rml.nmf(COUNTS, 2, loss="nb", dispersion=dispersion, seed=1, maxit=3)
    loaded = reload_model(model, tmp_path)
    assert loaded.dimnames == (GENES.tolist(), CELLS.tolist())
    pd.testing.assert_series_equal(loaded.misc.theta, model.misc.theta)
    np.testing.assert_array_equal(loaded.predict(COUNTS).h, model.predict(COUNTS).h)


def test_multiindex_svd_and_depth_round_trip(tmp_path):
    pca = rml.pca(COUNTS, 2)
    pd.testing.assert_series_equal(reload_model(pca, tmp_path).misc.row_means, pca.misc.row_means)
    model = rml.nb_depth_model(COUNTS, covariates=pd.DataFrame({"batch": list("aabb") * 2}, CELLS))
    loaded = reload_model(model, tmp_path)
    pd.testing.assert_frame_equal(loaded.table, model.table)
    pd.testing.assert_frame_equal(loaded.coefficients, model.coefficients)
    np.testing.assert_array_equal(loaded.residuals(COUNTS[::-1]), model.residuals(COUNTS))


def test_index_of_tuples_from_release_0_2_1_is_decoded():
    node = {"index": [[{"tuple": ["chr1", 0]}, {"tuple": ["chr2", 1]}], [None]]}
    assert decode_value(node, {}, {}).tolist() == [("chr1", 0), ("chr2", 1)]


@pytest.mark.parametrize(
    "index", [GENES.set_names(["chromosome", "bin"]), pd.Index([("a",), "b"], name="id")]
)
def test_index_round_trip(index):
    pd.testing.assert_index_equal(decode_value(encode_value(index, {}, {}), {}, {}), index)


@pytest.mark.parametrize(
    ("values", "dtype", "stored_dtype"),
    [
        ([1, 3_000_000_000], "int64", "float64"),
        ([0, 2**31], "uint32", "float64"),
        ([None, 2**32 - 1], "UInt32", "float64"),
        ([-(2**31), 0], "int32", "float64"),
        ([-(2**53), 2**53], "int64", "float64"),
        ([1 - 2**31, 2**31 - 1], "int64", "int32"),
        ([0, 2**31 - 1], "uint32", "uint32"),
    ],
)
def test_table_integers_are_stored_in_a_type_that_r_reads(tmp_path, values, dtype, stored_dtype):
    column = pd.Series(values, dtype=dtype)
    rml.st_write(np.eye(2), tmp_path / "matrix.spz", obs=column.to_frame("position"))
    stored = rml.st_read_obs(tmp_path / "matrix.spz")["position"]
    assert stored.dtype == stored_dtype
    pd.testing.assert_series_equal(stored.astype(dtype), column, check_names=False)


def test_table_records_are_paired_by_name(tmp_path):
    path, matrix = tmp_path / "matrix.spz", pd.DataFrame(np.eye(3), list("abc"), [10, 20, 30])
    obs, var = (pd.DataFrame({"rank": [2, 0, 1]}, index) for index in (list("cab"), [30, 10, 20]))
    rml.st_write(matrix, path, obs=obs, var=var)
    assert rml.st_read_obs(path)["rank"].tolist() == rml.st_read_var(path)["rank"].tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="obs lacks 1 of the 3 names"):
        rml.st_write(matrix, path, obs=obs.rename({"a": "other"}))
