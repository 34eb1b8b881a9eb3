import json
import pickle
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pytest
from fixture_paths import R_FILE_DIRECTORY, REFERENCE_DIRECTORY, SAVED_MODEL_DIRECTORY
from scipy import sparse

import rcppml_py as rml

R_MODELS = REFERENCE_DIRECTORY / "r-models"


def assert_deep_equal(actual, expected):
    assert type(actual) is type(expected) or isinstance(expected, np.generic)
    if is_dataclass(actual):
        for field in fields(actual):
            assert_deep_equal(getattr(actual, field.name), getattr(expected, field.name))
    elif isinstance(actual, pd.DataFrame | pd.Series):
        pd.testing.assert_frame_equal(pd.DataFrame(actual), pd.DataFrame(expected), check_exact=True)
    elif sparse.issparse(actual):
        np.testing.assert_array_equal(actual.toarray(), expected.toarray())
    elif isinstance(actual, np.ndarray | pd.Index | float):
        np.testing.assert_array_equal(actual, expected)
    else:
        assert actual == expected


def assert_round_trips(model, directory):
    model.save(directory / "model")
    assert_deep_equal(rml.load(directory / "model"), model)
    assert_deep_equal(pickle.loads(pickle.dumps(model)), model)


@pytest.fixture(scope="module")
def counts(pbmc_mini):
    return pbmc_mini[:60, :50]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "nb", "zi": "col", "profile": True},
        {"loss": "gp", "dispersion": "per_col", "seed": [1, 2]},
        {"loss": "tweedie", "test_fraction": 0.1},
        {"loss": "nb", "compat": "R"},
        {"k": "auto", "cv_k_range": (2, 2)},
    ],
    ids=str,
)
def test_nmf_model_round_trip(counts, tmp_path, options):
    assert_round_trips(rml.nmf(counts, **{"k": 2, "seed": 1, "maxit": 5} | options), tmp_path)


def test_depth_model_round_trip(counts, tmp_path):
    covariates = pd.DataFrame(
        {"batch": ["1", "NA"] * 25, 7: np.arange(50.0), "bin": pd.cut(np.arange(50) % 7, 2)}
    )
    assert_round_trips(rml.DepthModel(beta0=[0, -np.inf], beta1=1, alpha=0), tmp_path)
    model = rml.nb_depth_model(counts, covariates=covariates)
    assert_round_trips(model, tmp_path)
    new = {"counts": counts[:, :5], "covariates": covariates[:5]}
    np.testing.assert_array_equal(rml.load(tmp_path / "model").residuals(**new), model.residuals(**new))


def test_round_trip_preserves_name_types(tmp_path):
    names = ["1", 1, "NA", None, "<b>\0", "Zoë", ("a", 2), pd.Timestamp("2020-01-02"), 2.5]
    assert_round_trips(rml.NMFModel(np.ones((9, 1)), [1], [[1]], rownames=names), tmp_path)


def test_failed_save_preserves_existing_file(tmp_path, monkeypatch):
    model, path = rml.NMFModel([[1]], [2], [[1]]), tmp_path / "model.npz"
    model.save(path)
    with pytest.raises(TypeError, match="cannot save"):
        rml.NMFModel([[1]], [3], [[1]], rownames=[object()]).save(path)

    def raise_disk_full(file, **arrays):
        file.write(b"PK")
        raise OSError("no space left")

    monkeypatch.setattr(np, "savez", raise_disk_full)
    with pytest.raises(OSError, match="no space"):
        model.save(path)
    assert (rml.load(path).d, list(tmp_path.iterdir())) == (2, [path])


def test_corrupted_file_raises_or_loads_unchanged(tmp_path):
    content, path = (SAVED_MODEL_DIRECTORY / "nmf-1.npz").read_bytes(), tmp_path / "corrupted.npz"
    model, messages = rml.load(SAVED_MODEL_DIRECTORY / "nmf-1.npz"), []
    for offset in range(0, len(content), 23):
        for corrupted in (
            content[:offset],
            content[:offset] + bytes([content[offset] ^ 0x55]) + content[offset + 1 :],
        ):
            path.write_bytes(corrupted)
            try:
                assert_deep_equal(rml.load(path), model)
            except ValueError as error:
                messages.append(str(error))
    assert len(messages) > len(content) // 23  # more than the truncations alone
    assert all("corrupted.npz" in message for message in messages)


def test_unsupported_files_raise(tmp_path):
    path = tmp_path / "model.npz"
    np.savez(path, rcppml_py_model=np.frombuffer(json.dumps({"version": 99}).encode(), np.uint8))
    with pytest.raises(ValueError, match=r"version 99.*upgrade"):
        rml.load(path)
    np.savez(path, rcppml_py_model=np.array([print], dtype=object))
    with pytest.raises(ValueError, match="pickle"):
        rml.load(path)
    with pytest.raises(ValueError, match="contains no nmf model"):
        rml.load(R_FILE_DIRECTORY / "dense.rds")


def test_version_1_files_load(pbmc_mini):
    counts = pbmc_mini[:12, :40]
    model = rml.load(SAVED_MODEL_DIRECTORY / "nmf-1.npz")
    assert model.dimnames == (list(counts.rownames), list(counts.colnames))
    assert (model.misc.loss_type, model.misc.compat, model.dim) == ("nb", "default", (12, 40, 2))
    assert -model.log_likelihood(counts) == pytest.approx(model.misc.loss, rel=1e-9)
    depth = rml.load(SAVED_MODEL_DIRECTORY / "depth-1.npz")
    assert list(depth.coefficients) == ["batch[b]"]
    np.testing.assert_allclose(depth.logpmf(counts).sum(axis=1), depth.loglik, rtol=1e-6)


def test_r_model_files_load(tmp_path):
    old, new = (rml.load(R_MODELS / f"rcppml-{name}.rds") for name in ("0.3.7", "1.0.0-nb"))
    np.testing.assert_allclose([old.d, new.d], [[217.078576, 159.69432548], [201.74163818, 175.2583313]])
    np.testing.assert_allclose([old.w[0, 1], new.h[0, 2]], [0.07623012, 0.128009081], rtol=1e-7)
    assert (old.dim, old.misc.iter, old.misc.loss_type, old.dimnames) == ((12, 8, 2), 11, "mse", (None, None))
    assert (new.misc.iter, new.misc.loss_type, new.misc.dispersion_mode) == (10, "nb", "per_row")
    assert list(new.misc.theta.index) == new.rownames
    np.testing.assert_allclose(old.predict(old.prod()).h, old.h, atol=1e-9)
    assert new.predict(new.prod().round()).prod().sum() == pytest.approx(new.prod().round().sum(), rel=0.01)
    assert "nb" in repr(new)
    assert rml.load(R_MODELS / "rcppml-0.3.7.rds", compat="R").misc.compat == "R"
    assert_round_trips(new, tmp_path)
