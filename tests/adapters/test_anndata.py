import numpy as np
import pandas as pd
import pytest

import rcppml_py as rml
from rcppml_py._data.dataset import Dataset


@pytest.fixture(scope="module")
def counts(pbmc_mini):
    return pbmc_mini[:80, :60]


@pytest.fixture
def adata(counts, build_anndata):
    return build_anndata(counts)


@pytest.fixture
def round_trip(anndata, tmp_path):
    def write_and_read(adata, **options):
        adata.write_h5ad(tmp_path / "a.h5ad")
        return anndata.read_h5ad(tmp_path / "a.h5ad", **options)

    return write_and_read


def test_csr_is_not_copied(adata):
    for data in adata, rml.tl.matrix(adata):
        matrix = Dataset.from_matrix(data, threads=1).matrix
        assert matrix.shape == (80, 60)
        assert np.shares_memory(matrix.data, adata.X.data)
        assert np.shares_memory(matrix.indices, adata.X.indices)


@pytest.mark.parametrize(
    "options",
    [
        {"L1": (0, 0.1), "seed": [1, 2], "mask": ["NA", np.eye(80, 60)]},
        {"loss": "nb", "zi": "row"},
        {"loss": "gp", "dispersion": "per_col", "zi": "col"},
        {"loss": "tweedie", "test_fraction": 0.1},
        {"k": "auto", "loss": "nb", "cv_k_range": (2, 2)},
        {"loss": "nb", "compat": "R"},
    ],
    ids=lambda options: " ".join(options),
)
def test_nmf_h5ad_round_trip(adata, counts, round_trip, options):
    options = {"k": 3, "seed": 1, "maxit": 8} | options
    assert rml.tl.nmf(adata, **options) is None
    model, restored = rml.nmf(counts, **options), round_trip(adata)
    np.testing.assert_allclose(restored.obsm["X_nmf"] @ restored.varm["nmf"].T, model.prod().T, rtol=1e-12)
    assert restored.uns["nmf"]["params"]["maxit"] == 8
    rebuilt = rml.tl.nmf_model(restored)
    assert (repr(rebuilt), rebuilt.dimnames) == (repr(model), model.dimnames)
    np.testing.assert_allclose(rebuilt.predict(counts).h, model.predict(counts).h, rtol=1e-9, atol=1e-14)


def test_layer_mask_key_and_copy(adata, counts):
    adata.layers["counts"], adata.X = adata.X.toarray(), None
    adata.var["highly_variable"] = is_selected = np.arange(80) % 2 == 0
    result = rml.tl.nmf(adata, 2, layer="counts", key_added="topics", copy=True)
    assert [*adata.obsm, *adata.varm, *adata.uns] == []
    np.testing.assert_allclose(
        result.varm["topics"][is_selected], rml.nmf(counts[is_selected, :], 2, seed=0).w, atol=1e-10
    )
    assert not result.varm["topics"][~is_selected].any()
    assert result.obsm["topics"].shape == (60, 2)
    rml.tl.nmf(adata, 2, layer="counts", mask_var=None)
    assert adata.var["nmf_used"].all()


def test_refit_removes_stale_keys(adata):
    rml.tl.nmf(adata, 2, loss="nb", maxit=3)
    assert "nmf_theta" in adata.var
    rml.tl.nmf(adata, 3)
    assert "nmf_theta" not in adata.var


def test_projection_matches_genes_by_name(adata, counts, build_anndata, pbmc_mini):
    rml.tl.nmf(adata, 3, loss="nb", mask_var=np.arange(80) < 70)
    new_counts = pbmc_mini[:70, 100:120]
    expected = rml.nmf(counts[:70, :], 3, loss="nb", seed=0).predict(new_counts)
    query = build_anndata(pbmc_mini[np.random.default_rng(0).permutation(120), 100:120])
    rml.tl.project(query, adata[:5, ::-1])
    np.testing.assert_allclose(query.obsm["X_nmf"], expected.h.T * expected.d, rtol=1e-5, atol=1e-6)
    np.testing.assert_array_equal(query[:, list(new_counts.rownames)].varm["nmf"], expected.w)
    with pytest.warns(UserWarning, match="60 features common"):
        result = rml.tl.project(build_anndata(pbmc_mini[10:120, :9]), expected, key_added="seen", copy=True)
    assert result.var["seen_used"].sum() == 60


def test_views_and_backed_files(anndata, adata, counts, round_trip):
    expected = rml.nmf(counts, 2, seed=0).w
    backed = round_trip(adata, backed="r")
    np.testing.assert_array_equal(rml.tl.nmf(backed, 2, copy=True).varm["nmf"], expected)
    backed.file.close()
    view = adata[:30]
    with pytest.warns(anndata.ImplicitModificationWarning):
        rml.tl.nmf(view, 2)
    np.testing.assert_array_equal(view.varm["nmf"], rml.nmf(counts[:, :30], 2, seed=0).w)
    assert not adata.obsm


def test_depth_model_h5ad_round_trip(adata, counts, round_trip):
    adata.obs["batch"] = pd.Categorical(["a/1", "b/2"] * 30)
    is_selected = np.arange(80) >= 10
    rml.tl.nb_depth_model(adata, covariates="batch", residuals="pearson", clip=5, mask_var=is_selected)
    model, restored = rml.nb_depth_model(counts, covariates=adata.obs[["batch"]]), round_trip(adata)
    np.testing.assert_allclose(restored.var["depth_alpha"][is_selected], model.alpha[is_selected])
    np.testing.assert_allclose(restored.varm["depth"][is_selected], model.coefficients[is_selected])
    residuals = model.residuals(counts, type="pearson", clip=5)
    np.testing.assert_allclose(restored.layers["depth_residuals"], residuals.T * is_selected)
    assert list(restored.var["depth_status"]) == ["not_fitted"] * 10 + list(model.status[is_selected])
    assert list(restored.uns["depth"]["coefficient_names"]) == ["batch[b/2]"]
    rml.tl.nb_depth_model(restored, depth="depth_relative", slope="offset")
    assert (restored.var["depth_beta1"] == 1).all()
    assert "depth_residuals" not in restored.layers


def test_annotated_anndata_of_named_matrices_is_writable(anndata, counts, round_trip):
    adata = anndata.AnnData(counts.T, layers={"dense": rml.nb_depth_model(counts).mean().T})
    rml.tl.nb_depth_model(adata, residuals="deviance")
    restored = round_trip(adata)
    np.testing.assert_array_equal(restored.X.toarray(), counts.T.toarray())
    assert set(restored.layers) == {None, "dense", "depth_residuals"}  # None is the key of X


def test_error_messages_list_only_named_layers(adata):
    adata.layers["counts"] = adata.X
    with pytest.raises(KeyError, match=r"its layers are \['counts'\]"):
        rml.tl.matrix(adata, layer="raw")
    adata.X = None
    with pytest.raises(ValueError, match=r"no X; choose one of its layers, \['counts'\]"):
        rml.tl.matrix(adata)


@pytest.mark.parametrize("backed", [None, "r"])
def test_h5ad_without_x_is_read_by_layer(adata, counts, round_trip, tmp_path, backed):
    adata.layers["counts"], adata.X = adata.X, None
    result = round_trip(adata, backed=backed)
    rml.tl.nb_depth_model(result, layer="counts")
    np.testing.assert_array_equal(result.var["depth_beta1"], rml.nb_depth_model(counts).beta1)
    matrix = rml.read_matrix(tmp_path / "a.h5ad", name="counts")
    np.testing.assert_array_equal(matrix.toarray(), counts.toarray())
    with pytest.raises(ValueError, match=r"no X; choose one of its layers, \['counts'\]"):
        rml.stream(tmp_path / "a.h5ad")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: rml.tl.nmf(a.X, 2), TypeError, "must be an AnnData"),
        (lambda a: rml.tl.nmf(a, [2, 3]), ValueError, "one k"),
        (lambda a: rml.tl.nmf(a, 2, layer="raw"), KeyError, "no layer 'raw'"),
        (lambda a: rml.tl.nmf(a, 2, mask_var="hvg"), KeyError, "no column 'hvg'"),
        (lambda a: rml.tl.nmf(a, 2, mask_var=[1, 2]), ValueError, "True or False for each"),
        (lambda a: rml.tl.nmf(a, 2, key_added="a/b"), ValueError, "key_added"),
        (lambda a: rml.tl.project(a, a), KeyError, "contains no model"),
        (lambda a: rml.tl.nb_depth_model(a, clip=3), ValueError, "clip applies"),
    ],
)
def test_invalid_call_raises_and_leaves_anndata_unchanged(adata, call, error, message):
    with pytest.raises(error, match=message):
        call(adata)
    assert [*adata.obsm, *adata.uns, *adata.var] == []
