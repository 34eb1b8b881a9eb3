"""Matrix Market, 10x, loom and BIOM files."""

import json

import numpy as np
import pytest
import scipy.io
from scipy import sparse

import rcppml_py as rml

COUNTS = np.array([[1, 0], [0, 3], [900, 450]])
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
TYPES = ["Gene Expression", "Gene Expression", "Antibody Capture"]


@pytest.fixture
def h5py():
    return pytest.importorskip("h5py")


def read_mtx(directory, text):
    (directory / "a.mtx").write_bytes(text.encode())
    return rml.read_matrix(directory / "a.mtx")


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("2 2 2\n1 1 1e+05\n2 2 3\n", 100000),
        ("2 2 2\n1 1 0.5\n2 2 3", 0.5),
        ("% note\r\n2e0 2 2\r\n1e+00\t1\t-4\r\n2 2 3 ", -4),
    ],
)
def test_mtx_numbers_are_parsed_in_full(tmp_path, body, value):
    assert read_mtx(tmp_path, BANNER + body).toarray().tolist() == [[value, 0], [0, 3]]


@pytest.mark.parametrize(
    "entry",
    ["2 2 3e", "2 2 3e-", "2 2", "2 2 \n", "", "2 2 1,5\n", "2 2 3 4\n", "2.5 2 3\n", "3 2 1\n", "0 2 1.5\n"],
)
def test_invalid_mtx_entry_raises(tmp_path, entry):
    with pytest.raises(ValueError, match=r"cannot read .*a\.mtx"):
        read_mtx(tmp_path, BANNER + "2 2 2\n1 1 1\n" + entry)


@pytest.mark.parametrize("convert", [np.asarray, sparse.coo_array])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
def test_mtx_symmetry_round_trip(tmp_path, convert, symmetry):
    square = np.random.default_rng(0).normal(size=(4, 4))
    expected = square + {"general": 0, "symmetric": 1, "skew-symmetric": -1}[symmetry] * square.T
    scipy.io.mmwrite(tmp_path / "a.mtx", convert(expected), symmetry=symmetry)
    np.testing.assert_array_equal(rml.read_matrix(tmp_path / "a.mtx", sparse=True).toarray(), expected)


def write_tenx(directory, lines, file_name="features.tsv"):
    scipy.io.mmwrite(directory / "matrix.mtx", sparse.coo_array(COUNTS))
    (directory / "barcodes.tsv").write_text("AAAC-1\nAAAG-1\n")
    (directory / file_name).write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("file_name", "template", "expected"),
    [
        ("features.tsv", "g{}", "g{}"),
        ("features.tsv", "g{}\tGene Expression", "g{}"),
        ("genes.tsv", "g{0}\tENSG0000000000{0}", "g{}"),
        ("features.tsv", "E{0}\tg{0}\tGene Expression\tchr1\t5\t9", "g{}"),
        ("features.tsv", "p{0}\tp{0}\tPeaks", "p{}"),
        ("peaks.bed", "chr1\t{0}\t9{0}", "chr1:{0}-9{0}"),
    ],
)
def test_tenx_names_come_from_the_name_column(tmp_path, file_name, template, expected):
    write_tenx(tmp_path, map(template.format, range(3)), file_name)
    assert list(rml.read_matrix(tmp_path).rownames) == list(map(expected.format, range(3)))


def assert_feature_types_are_selected(path):
    genes = rml.read_matrix(path)
    assert (list(genes.rownames), genes.attrs["gene_ids"]) == (["CD4", "B"], ["E0", "E1"])
    assert list(genes.colnames) == ["AAAC-1", "AAAG-1"]
    np.testing.assert_array_equal(genes.toarray(), COUNTS[:2])
    assert list(rml.read_matrix(path, feature_type="Antibody Capture").rownames) == ["CD4"]
    assert list(rml.read_matrix(path, feature_type="all").rownames) == ["CD4", "B", "CD4-1"]
    with pytest.raises(ValueError, match=r"among .*'Antibody Capture'"):
        rml.read_matrix(path, feature_type="Peaks")


def test_tenx_directory_feature_types(tmp_path):
    write_tenx(tmp_path, map("E{}\t{}\t{}".format, range(3), ["CD4", "B", "CD4"], TYPES))
    assert_feature_types_are_selected(tmp_path)


def write_datasets(h5py, path, group, matrix, strings):
    with h5py.File(path, "a") as file:
        for key in ("data", "indices", "indptr", "shape"):
            file[f"{group}/{key}"] = getattr(matrix, key)
        for key, values in strings.items():
            file[key] = np.array(values, "S")


def test_tenx_hdf5(tmp_path, h5py):
    features = {"id": ["E0", "E1", "E2"], "name": ["CD4", "B", "CD4"], "feature_type": TYPES}
    strings = {f"matrix/features/{key}": values for key, values in features.items()}
    strings["matrix/barcodes"] = ["AAAC-1", "AAAG-1"]
    write_datasets(h5py, tmp_path / "v3.h5", "matrix", sparse.csc_array(COUNTS), strings)
    assert_feature_types_are_selected(tmp_path / "v3.h5")
    for genome, scale in ("hg19", 1), ("mm10", 2):
        strings = {
            f"{genome}/{key}": list(names)
            for key, names in [("genes", "123"), ("gene_names", "abc"), ("barcodes", "xy")]
        }
        write_datasets(h5py, tmp_path / "v2.h5", genome, sparse.csc_array(scale * COUNTS), strings)
    np.testing.assert_array_equal(rml.read_matrix(tmp_path / "v2.h5", name="mm10").toarray(), 2 * COUNTS)


def assert_named_counts(matrix):
    np.testing.assert_array_equal(matrix.toarray(), COUNTS)
    assert (list(matrix.rownames), list(matrix.colnames)) == (["a", "b", "c"], ["x", "y"])


def test_loom(tmp_path, h5py):
    with h5py.File(tmp_path / "a.loom", "w") as file:
        file["matrix"], file["layers/spliced"] = 2 * COUNTS, COUNTS
        file["row_attrs/Gene"], file["col_attrs/CellID"] = list("abc"), list("xy")
        file["col_attrs/Cluster"], file["col_attrs/UMAP"] = [4, 5], np.eye(2)
    matrix = rml.read_matrix(tmp_path / "a.loom", name="spliced")
    assert_named_counts(matrix)
    assert matrix.attrs["column_annotations"].to_dict() == {"Cluster": {"x": 4, "y": 5}}
    assert rml.read_matrix(tmp_path / "a.loom").sum() == 2 * COUNTS.sum()


def test_biom_hdf5(tmp_path, h5py):
    strings = {"observation/ids": list("abc"), "sample/ids": list("xy")}
    strings["observation/metadata/taxonomy"] = [["k__A", "p__B"], ["k__A", ""], ["k__C", "p__D"]]
    write_datasets(h5py, tmp_path / "a.biom", "observation/matrix", sparse.csr_array(COUNTS), strings)
    matrix = rml.read_matrix(tmp_path / "a.biom")
    assert_named_counts(matrix)
    assert matrix.attrs["row_annotations"]["taxonomy"].tolist() == ["k__A; p__B", "k__A", "k__C; p__D"]


@pytest.mark.parametrize(
    ("matrix_type", "data"),
    [("dense", COUNTS.tolist()), ("sparse", [[0, 0, 1], [1, 1, 3], [2, 0, 900], [2, 1, 450]])],
)
def test_biom_json(tmp_path, matrix_type, data):
    rows, columns = ([{"id": name, "metadata": None} for name in names] for names in ("abc", "xy"))
    table = {"rows": rows, "columns": columns, "matrix_type": matrix_type, "data": data}
    (tmp_path / "a.biom").write_text(json.dumps(table))
    assert_named_counts(rml.read_matrix(tmp_path / "a.biom"))
