import gzip
import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from fixture_paths import R_FILE_DIRECTORY
from scipy import sparse

import rcppml_py as rml


@pytest.fixture(scope="module")
def counts(pbmc_mini):
    return pbmc_mini[:40, :30]


def write_tenx(directory, counts, symbols, genes="features.tsv.gz", prefix=""):
    directory.mkdir()
    matrix_market = io.BytesIO()
    scipy.io.mmwrite(matrix_market, sparse.coo_array(counts, dtype=np.int64))
    kind, extension = ("\tGene Expression", ".gz") if genes.endswith(".gz") else ("", "")
    contents = {
        f"matrix.mtx{extension}": matrix_market.getvalue(),
        genes: "".join(f"ENSG{index}\t{name}{kind}\n" for index, name in enumerate(symbols)).encode(),
        f"barcodes.tsv{extension}": "\r\n".join(counts.colnames).encode(),
    }
    for name, content in contents.items():
        (directory / (prefix + name)).write_bytes(gzip.compress(content) if extension else content)


@pytest.fixture(scope="module")
def directory(tmp_path_factory, counts):
    directory, dense = tmp_path_factory.mktemp("formats"), counts.toarray()
    frame = pd.DataFrame(dense, counts.rownames, counts.colnames)
    rml.st_write(counts, directory / "sparse.spz")
    rml.st_write_dense(frame, directory / "dense.spz")
    frame.to_csv(directory / "a.csv")
    frame.to_csv(directory / "a.tsv", sep="\t")
    np.savez(directory / "dense.npz", x=dense, rownames=list(frame.index), colnames=list(frame.columns))
    sparse.save_npz(directory / "bare.npz", sparse.coo_array(counts))
    scipy.io.mmwrite(directory / "bare.mtx", sparse.coo_array(counts))
    write_tenx(directory / "v3", counts, counts.rownames)
    write_tenx(directory / "v2", counts, counts.rownames, "genes.tsv", "GSM1_")
    shutil.copy(R_FILE_DIRECTORY / "dgC.rds", directory)
    return directory


@pytest.fixture
def get_path(directory, counts, request):
    """Writes the .h5ad file on demand, so that only its test cases skip without anndata."""

    def get_file_path(name):
        if name == "a.h5ad":
            request.getfixturevalue("build_anndata")(counts).write_h5ad(directory / name)
        return directory / name

    return get_file_path


NAMED = "sparse.spz", "dense.spz", "a.csv", "a.tsv", "dense.npz", "v3", "v2", "v3/matrix.mtx.gz", "a.h5ad"


@pytest.mark.parametrize("name", [*NAMED, "bare.npz", "bare.mtx"])
def test_fit_from_path_matches_fit_from_matrix(get_path, counts, name):
    model, expected = (rml.nmf(data, 2, seed=1) for data in (str(get_path(name)), counts))
    np.testing.assert_allclose(model.prod(), expected.prod(), rtol=1e-9, atol=1e-12)
    assert model.dimnames == (expected.dimnames if name in NAMED else (None, None))


CALLS = {
    "predict": lambda data, model: model.predict(data).h,
    "evaluate": lambda data, model: model.evaluate(data),
    "mask": lambda data, model: model.evaluate(model.prod() + np.arange(30), mask=data),
    "nnls": lambda data, model: rml.nnls(w=model.w, A=data),
    "nnls factor": lambda data, model: rml.nnls(w=data, A=model.w).rownames,
    "project": lambda data, model: rml.project(data, w=model.w),
    "mse": lambda data, model: rml.mse(data, model.w, model.d, model.h),
    "cosine": lambda data, model: rml.cosine(data),
    "diagnostic": lambda data, model: rml.diagnose_dispersion(data, model).row_cv,
    "depth": lambda data, model: rml.nb_depth_model(data).residuals(data),
    "scale": lambda data, model: rml.scale_by_depth(data).toarray(),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_anndata_is_accepted_as_a_matrix(counts, build_anndata, call):
    model = rml.nmf(counts, 2, seed=1)
    np.testing.assert_array_equal(call(build_anndata(counts), model), call(counts, model))


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_path_is_accepted_as_a_matrix(directory, counts, call):
    model = rml.nmf(counts, 2, seed=1)
    for data in str(directory / "sparse.spz"), directory / "v3":
        np.testing.assert_array_equal(call(data, model), call(counts, model))


@pytest.mark.parametrize("name", ["a.h5ad", "a.tsv"])
def test_writers_convert_input_files(directory, get_path, counts, tmp_path, name):
    rml.st_write(get_path(name), tmp_path / "a.spz")
    rml.st_write_list([directory / "v2", directory / "a.csv"], tmp_path / "b.spz")
    assert list(rml.st_read(tmp_path / "a.spz").rownames) == list(counts.rownames)
    np.testing.assert_array_equal(rml.st_read(tmp_path / "b.spz").toarray(), np.tile(counts.toarray(), 2))


def test_tenx_symbols_are_unique_strings(tmp_path, counts):
    write_tenx(tmp_path / "x", counts[:5, :], ["NA", "A", "A", "A-1", "1"])
    matrix = rml.read_matrix(tmp_path / "x")
    assert list(matrix.rownames) == ["NA", "A", "A-2", "A-1", "1"]
    assert matrix.attrs["gene_ids"] == [f"ENSG{index}" for index in range(5)]


def test_incomplete_tenx_directory_raises(tmp_path, counts):
    with pytest.raises(ValueError, match=r"one matrix\.mtx"):
        rml.read_matrix(tmp_path)
    write_tenx(tmp_path / "x", counts, counts.rownames[1:])
    with pytest.raises(ValueError, match="lists 39 names, but the matrix needs 40"):
        rml.read_matrix(tmp_path / "x")
    (tmp_path / "x" / "features.tsv.gz").unlink()
    with pytest.raises(ValueError, match=r"needs features\.tsv"):
        rml.read_matrix(tmp_path / "x")


@pytest.mark.parametrize("name", ["bare.npz", "bare.mtx", "v3/matrix.mtx.gz", "a.h5ad", "dgC.rds"])
@pytest.mark.parametrize("fraction", [0, 0.5])
def test_truncated_file_error_includes_path(get_path, tmp_path, name, fraction):
    content, path = get_path(name).read_bytes(), tmp_path / Path(name).name
    path.write_bytes(content[: int(fraction * len(content))])
    with pytest.raises(ValueError, match=f"cannot read .*{path.name}"):
        rml.read_matrix(path)


def test_invalid_paths_and_options_raise(directory):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        rml.nmf("absent.csv", 2)
    with pytest.raises(ValueError, match=r"cannot read .*test_paths\.py"):
        rml.nmf(__file__, 2)
    with pytest.raises(ValueError, match="header applies to text tables"):
        rml.read_matrix(directory / "bare.mtx", header=True)
