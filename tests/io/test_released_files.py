"""Pickles, model files, .spz files and AnnData written by release 0.2.1 open with all their contents.

fixtures/0.2.1/write_files.py wrote the files, and documents the format of the expected contents.
"""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rcppml_py as rml

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "0.2.1" / "files"
# Method results are recomputed, so they vary with the BLAS and the instruction set. Stored values are exact.
METHOD_TOLERANCE = 1e-9


def list_files(*patterns):
    names = [path.name for pattern in patterns for path in sorted(FIXTURE_DIRECTORY.glob(pattern))]
    assert names, f"no file in {FIXTURE_DIRECTORY} matches {patterns}"
    return names


def load_expected(name):
    return json.loads((FIXTURE_DIRECTORY / name).with_suffix(".json").read_text(encoding="utf-8"))


def load_object(name):
    path = FIXTURE_DIRECTORY / name
    return rml.load(path) if path.suffix == ".npz" else pickle.loads(path.read_bytes())


INPUTS = {name: np.array(values)[()] for name, values in load_expected("inputs").items()}
OBJECT_FILES = list_files("*.pkl", "*.npz")


def assert_values_match(actual, expected, path, tolerance):
    if tolerance and np.asarray(expected).dtype.kind == "f":
        absolute_tolerance = tolerance * np.nanmax(np.abs(expected))
        np.testing.assert_allclose(actual, expected, tolerance, absolute_tolerance, err_msg=path, strict=True)
    else:
        np.testing.assert_equal(actual, expected, err_msg=path)


def assert_matches(actual, expected, path, tolerance=0):
    """Compare `actual` with its description. Fields that later releases added are not compared."""
    if not isinstance(expected, dict):
        assert np.ndim(actual) == 0, path
        assert_values_match(actual, expected, path, tolerance)
        return
    if expected["type"] != "Mapping":
        assert expected["type"] in [base.__name__ for base in type(actual).__mro__], path
    if "values" in expected:
        array = actual.toarray() if sparse.issparse(actual) else np.asarray(actual)
        assert str(array.dtype) == expected["dtype"], path
        assert_values_match(array.tolist(), expected["values"], path, tolerance)
    if "items" in expected:
        for index, (item, expected_item) in enumerate(zip(actual, expected["items"], strict=True)):
            assert_matches(item, expected_item, f"{path}[{index}]", tolerance)
    if "entries" in expected:
        assert list(actual) == [key for key, _ in expected["entries"]], path
        for key, expected_item in expected["entries"]:
            assert_matches(actual[key], expected_item, f"{path}[{key!r}]", tolerance)
    for name, expected_field in expected.get("fields", {}).items():
        assert_matches(getattr(actual, name), expected_field, f"{path}.{name}", tolerance)


@pytest.mark.parametrize("name", OBJECT_FILES)
def test_object_has_expected_contents(name):
    assert_matches(load_object(name), load_expected(name)["contents"], name)


@pytest.mark.parametrize("name", [name for name in OBJECT_FILES if load_expected(name)["calls"]])
def test_methods_return_released_results(name):
    loaded = load_object(name)
    for call in load_expected(name)["calls"]:
        result = getattr(loaded, call["method"])(*(INPUTS[key] for key in call["inputs"]))
        assert_matches(result, call["result"], f"{call['method']}()", METHOD_TOLERANCE)


@pytest.mark.parametrize("name", list_files("*.pkl"))
def test_pickle_round_trip(name):
    loaded = load_object(name)
    copied = pickle.loads(pickle.dumps(loaded))
    assert_matches(copied, load_expected(name)["contents"], name)
    assert repr(copied) == repr(loaded)
    if hasattr(loaded, "_repr_html_"):
        assert loaded._repr_html_().startswith("<")


@pytest.mark.parametrize("suffix", [".pkl", ".npz"])
@pytest.mark.parametrize("name", [Path(name).stem for name in list_files("*.npz")])
def test_model_file_round_trip(name, suffix, tmp_path):
    load_object(name + suffix).save(tmp_path / "model.npz")
    assert_matches(rml.load(tmp_path / "model.npz"), load_expected(name)["contents"], name)


def test_pickles_load_before_package_is_imported():
    script = (
        "import pickle, sys\nfor path in sys.argv[1:]: print(type(pickle.load(open(path, 'rb'))).__name__)"
    )
    names = list_files("*.pkl")
    command = [sys.executable, "-c", script, *(FIXTURE_DIRECTORY / name for name in names)]
    process = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert process.stdout.split() == [type(load_object(name)).__name__ for name in names], process.stderr


@pytest.mark.parametrize("name", ["depth_covariates.pkl", "depth_covariates.npz"])
def test_depth_model_supports_likelihood_ratio_tests(name):
    model = load_object(name)
    np.testing.assert_allclose(model.test_slope(INPUTS["counts"]).beta1, model.beta1, rtol=1e-6)
    with pytest.raises(ValueError, match="counts"):
        model.test_slope(INPUTS["counts"] + 1)


@pytest.mark.parametrize("name", list_files("*.spz"))
def test_spz_file_has_expected_contents(name, monkeypatch):
    monkeypatch.chdir(FIXTURE_DIRECTORY)
    for function, expected in load_expected(name).items():
        assert_matches(getattr(rml, function)(name), expected, f"{function}()")


@pytest.mark.parametrize("name", list_files("*.spz"))
def test_spz_file_streams(name):
    results = load_expected(name)
    expected = results.get("st_read") or results["st_read_dense"]
    matrix = rml.stream(FIXTURE_DIRECTORY / name).to_memory()
    np.testing.assert_array_equal(matrix.toarray() if sparse.issparse(matrix) else matrix, expected["values"])
    for axis in ("rownames", "colnames"):
        assert_matches(getattr(matrix, axis), expected["fields"][axis], axis)


@pytest.fixture
def adata():
    return pytest.importorskip("anndata").read_h5ad(FIXTURE_DIRECTORY / "annotated.h5ad")


def test_anndata_has_expected_slots(adata):
    for slot, expected in load_expected("annotated")["slots"].items():
        assert_matches(getattr(adata, slot), expected, slot)


@pytest.mark.parametrize("key", [key for key, _ in load_expected("annotated")["models"]])
def test_anndata_restores_nmf_model(adata, key, tmp_path):
    expected = dict(load_expected("annotated")["models"])[key]
    model = rml.tl.nmf_model(adata, key)
    assert_matches(model, expected, "model")
    model.save(tmp_path / "model.npz")
    assert_matches(rml.load(tmp_path / "model.npz"), expected, "saved model")


def test_anndata_is_a_projection_reference(adata):
    query = rml.tl.project(adata[:, adata.var["nmf_used"]].copy(), adata, key_added="query", copy=True)
    projected = rml.tl.nmf_model(adata).predict(rml.tl.matrix(adata, mask_var="nmf_used"))
    np.testing.assert_allclose(query.obsm["query"], projected.h.T * projected.d)


def test_current_release_writes_released_anndata_keys(adata):
    current = type(adata)(adata.X, adata.obs[["batch", "age"]], adata.var[["selected"]])
    rml.tl.nmf(current, 2, loss="nb", zi="row", mask_var="selected", tol=0, maxit=10)
    rml.tl.nb_depth_model(current, covariates=["batch", "age"], residuals="pearson", clip=5)
    rml.tl.pca(current, 3, scale=True)
    rml.tl.dclust(current, 2, use_rep="X_nmf", seed=1)
    for slot in ("obs", "var", "obsm", "varm", "layers", "uns"):
        keys = pd.Index(list(getattr(adata, slot))).dropna().astype(str)
        assert set(keys[~keys.str.match("auto|compat|projected")]) <= set(getattr(current, slot)), slot
    for key in ("nmf", "depth", "pca", "dclust"):
        assert set(adata.uns[key]) <= set(current.uns[key]), key
