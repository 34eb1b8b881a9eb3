import numpy as np
import pandas as pd
import pytest
from spz_helpers import assert_matrix_equal

import rcppml_py as rml

MATRIX = np.arange(16).reshape(4, 4)
TABLE = pd.DataFrame(
    {"kind": ["B", "T", None, "B"], "a score": [1.0, np.nan, 3.0, 4.0], "ok": [True, None, False, True]}
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("filters") / "a.spz"
    rml.st_write(MATRIX, path, obs=TABLE, var=TABLE, chunk_cols=2)
    return path


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (None, [0, 1, 2, 3]),
        ("kind == 'B'", [0, 3]),
        ("kind != 'B'", [1]),
        ("`a score` != 1", [2, 3]),
        ("not ok", [2]),
        ("kind == 'T' or `a score` == 3", [1, 2]),
        ("kind.isna()", [2]),
        (lambda table: table.ok, [0, 3]),
        (lambda table: (table["a score"] > 2).to_numpy(), [2, 3]),
    ],
)
def test_filter_excludes_missing_values(path, condition, expected):
    assert rml.st_obs_indices(path, condition).tolist() == expected
    assert_matrix_equal(rml.st_filter_rows(path, condition), MATRIX[expected])
    assert_matrix_equal(rml.st_filter_cols(path, condition), MATRIX[:, expected])


def test_query_resolves_caller_variables(path):
    kinds = ["T"]
    assert rml.st_obs_indices(path, "kind in @kinds").tolist() == [1]
    assert rml.st_filter_cols(path, "kind in @kinds").shape == (4, len(kinds))


def test_invalid_filters_raise(path, tmp_path):
    assert rml.st_obs_indices(path, "kind == 'NK'").tolist() == []
    for condition, message in (
        ("kind == 'NK'", "no obs record"),
        ("size > 1", "columns of obs"),
        ("kind", "boolean"),
    ):
        with pytest.raises(ValueError, match=message):
            rml.st_filter_rows(path, condition)
    rml.st_write(MATRIX, tmp_path / "bare.spz")
    assert rml.st_read_var(tmp_path / "bare.spz").shape == (0, 0)
    with pytest.raises(ValueError, match="no var table"):
        rml.st_filter_cols(tmp_path / "bare.spz")
