import gzip

import numpy as np
import pandas as pd
import pytest
from fixture_paths import R_FILE_DIRECTORY

import rcppml_py as rml

VALUES = [[0, 0], [1.5, 4], [2, 0.25]]
ROWS, COLUMNS = ["1", "NA", "Zoë, <b>"], ["a b", "2020"]
FRAME = pd.DataFrame(VALUES, ROWS, COLUMNS)


def assert_equals_example(matrix):
    np.testing.assert_array_equal(matrix.toarray() if hasattr(matrix, "toarray") else matrix, VALUES)
    assert (list(matrix.rownames), list(matrix.colnames)) == (ROWS, COLUMNS)


@pytest.fixture
def read_table(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return rml.read_matrix(path, **options)

    return read_text


@pytest.mark.parametrize("path", sorted(R_FILE_DIRECTORY.glob("write_*")), ids=lambda path: path.name)
def test_r_text_tables_load(path):
    assert_equals_example(rml.read_matrix(path))


@pytest.mark.parametrize("name", ["dense", "dgC", "dgT", "dgR", "dge", "frame", "names_in_column", "one.rda"])
def test_r_objects_load(name):
    assert_equals_example(rml.read_matrix(R_FILE_DIRECTORY / (name if "." in name else f"{name}.rds")))


def test_r_missing_values_duplicate_names_and_symmetric_matrices_load():
    matrix = rml.read_matrix(R_FILE_DIRECTORY / "integer_na.rds")
    np.testing.assert_array_equal(matrix, [[1, 3], [np.nan, 4]])
    assert (matrix.rownames, list(matrix.colnames)) == (None, ["x", "x"])
    np.testing.assert_array_equal(
        rml.read_matrix(R_FILE_DIRECTORY / "symmetric.rds").toarray(), FRAME.T @ FRAME
    )


def test_rda_with_two_matrices_requires_name():
    with pytest.raises(ValueError, match=r"name must be one of 'A', 'B'"):
        rml.read_matrix(R_FILE_DIRECTORY / "two.rda")
    np.testing.assert_array_equal(rml.read_matrix(R_FILE_DIRECTORY / "two.rda", name="B"), 2 * FRAME)
    with pytest.raises(ValueError, match="contains no numeric matrix"):
        rml.read_matrix(R_FILE_DIRECTORY / "list.rds")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sep": "\t"},
        {"sep": ";", "decimal": ","},
        {"sep": ";"},
        {"sep": "\t", "decimal": ","},
        {"lineterminator": "\r\n"},
        {"lineterminator": "\r"},
        {"quoting": 1},
        {"index_label": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_pandas_and_spreadsheet_dialects_load(read_table, options, encoding):
    assert_equals_example(read_table(FRAME.to_csv(**options).encode(encoding)))


def test_gzip_table_round_trip_is_exact(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(0, 20, (30, 4))).rename(index="g{}".format)
    (tmp_path / "a.CSV.gz").write_bytes(
        gzip.compress(frame.add_prefix("c").to_csv(index_label="gene").encode())
    )
    np.testing.assert_array_equal(rml.read_matrix(tmp_path / "a.CSV.gz"), frame)


@pytest.mark.parametrize(
    ("text", "options", "rows", "columns"),
    [
        ("3,1\n3,NA\n", {}, None, None),
        ("a,b\n3,1\n3,\n", {}, None, ["a", "b"]),
        ("gene,a ,b,,\nx ,3,1,,\n,,,,\n\ny,3,#N/A,,\n", {}, ["x", "y"], ["a", "b"]),
        ("a   b\nx  3  1 \ny  3 NA\n", {}, ["x", "y"], ["a", "b"]),
        ('"a" "b"\n"x\\"" 3 1\n"y" 3 NA\n', {}, ['x"', "y"], ["a", "b"]),
        ("x,3,1\ny,3,\n", {"header": False}, ["x", "y"], None),
        ("id,1,2\n007,3,1\n9,3,\n", {"header": True, "row_names": True}, ["007", "9"], ["1", "2"]),
    ],
)
def test_table_layout_is_detected(read_table, text, options, rows, columns):
    matrix = read_table(text, **options)
    np.testing.assert_array_equal(matrix, [[3, 1], [3, np.nan]])
    assert [None if x is None else list(x) for x in (matrix.rownames, matrix.colnames)] == [rows, columns]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of numbers"),
        ("gene,a,b\n", "no rows of numbers"),
        ("gene,a,b\nx,1,2\ny,1", "line 3 has 2 fields"),
        ("gene,a,b\nx,1,two\n", "'two' on line 2"),
        ("gene,a,b\nx,1,1_0\n", "'1_0' on line 2"),
        ('gene,a,b\nx,1,"2\n', "unclosed quote"),
        ("gene,2019,2020\nx,1,2\n", "header=True"),
        (",1,2\n,3,4\n", "header=True"),
        ("400.5,401,402,403,404\n1,0,2,0,1\n", "header=True"),
        ('"c"\n1,5\n2,5\n', "decimal marks or follow row names"),
        ("0,1,2\n5,5,1\n", "header=True"),
        ("code,a,b\n7157,1,2\n672,0,1\n", "row_names=True"),
        ('gene,a,b\nx,"1,234",2\n', "could separate thousands"),
        ("gene;a;b\nx;1.234;2\n", "could separate thousands"),
        ("gene;a;b\nx;1.234;2,5\n", "one decimal mark"),
        ("gène,a\nx,1\n".encode("cp1252"), "encoding="),
        ("gene,a\nx,1\n".encode("utf-16"), "encoding="),
    ],
)
def test_ambiguous_or_invalid_table_raises(read_table, text, message):
    with pytest.raises(ValueError, match=rf"table\.csv: .*{message}"):
        read_table(text)


def test_options_resolve_ambiguous_tables(read_table):
    assert_equals_example(read_table(FRAME.to_csv(sep="\t").encode("utf-16"), encoding="utf-16"))
    assert_equals_example(read_table(FRAME.to_csv(sep="|"), sep="|"))
    assert read_table("gene;a;b\nx;1.234;2\n", decimal=".").tolist() == [[1.234, 2]]
