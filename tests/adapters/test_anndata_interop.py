"""An AnnData from `read_lazy`, `adata.raw`, and scanpy's keywords."""

import warnings

import numpy as np
import pandas as pd
import pytest

import rcppml_py as rml


@pytest.fixture
def adata(pbmc_mini, build_anndata):
    adata = build_anndata(pbmc_mini[:20, :60])
    adata.obs["batch"] = pd.Categorical([3, 1, 2] * 20, categories=[3, 1, 2])
    adata.obs["site"] = pd.Categorical(["b", "a"] * 30, categories=["b", "a"])
    adata.obs["is_treated"] = np.arange(60) < 30
    adata.obs["depth"] = np.linspace(0.5, 2, 60)
    adata.var["highly_variable"] = np.arange(20) % 4 > 0
    return adata


@pytest.fixture
def read_lazily(anndata, tmp_path):
    pytest.importorskip("xarray")

    def write_and_read(adata, **options):
        with warnings.catch_warnings(action="ignore"):
            adata.write_h5ad(tmp_path / "cells.h5ad")
            return anndata.experimental.read_lazy(tmp_path / "cells.h5ad", **options)

    return write_and_read


def test_lazy_covariates_retain_categories(adata, read_lazily):
    lazy = read_lazily(adata)
    for data in adata, lazy:
        rml.tl.nb_depth_model(data, covariates=["batch", "site", "is_treated"], depth="depth")
    assert len(adata.uns["depth"]["coefficient_names"]) == 4
    assert list(lazy.uns["depth"]["coefficient_names"]) == list(adata.uns["depth"]["coefficient_names"])
    np.testing.assert_allclose(lazy.varm["depth"], adata.varm["depth"], atol=1e-6)
    assert "depth_empty_level" in lazy.var
    rml.tl.nb_depth_model(lazy, depth="depth")
    assert "depth_empty_level" not in lazy.var
    assert "depth" not in lazy.varm


def test_lazy_model_is_read_and_replaced(adata, read_lazily):
    rml.tl.nmf(adata, 2, loss="nb", zi="col", maxit=3)
    lazy = read_lazily(adata)
    actual, expected = rml.tl.nmf_model(lazy), rml.tl.nmf_model(adata)
    np.testing.assert_array_equal(actual.prod(), expected.prod())
    pd.testing.assert_series_equal(actual.misc.theta, expected.misc.theta)
    pd.testing.assert_series_equal(actual.misc.pi_col, expected.misc.pi_col)
    query = rml.tl.matrix(adata[:5])
    np.testing.assert_array_equal(rml.predict(actual, query).h, rml.predict(expected, query).h)
    for data in adata, lazy:
        rml.tl.nmf(data, 3, maxit=3)
    assert "nmf_theta" not in lazy.var
    assert "nmf_pi_col" not in lazy.obs
    np.testing.assert_allclose(rml.tl.nmf_model(lazy).prod(), rml.tl.nmf_model(adata).prod())


@pytest.mark.filterwarnings("ignore:.*view")
@pytest.mark.parametrize("copy", [False, True])
def test_lazy_view_is_annotated_without_its_parent(adata, read_lazily, copy):
    rml.tl.nmf(adata, 2, loss="nb", maxit=2)
    parent = read_lazily(adata)
    view, expected = parent[:30], adata[:30].copy()
    rml.tl.nmf(expected, 3, maxit=2)
    result = rml.tl.nmf(view, 3, maxit=2, copy=copy)
    np.testing.assert_allclose(
        rml.tl.nmf_model(result if copy else view).prod(), rml.tl.nmf_model(expected).prod()
    )
    pd.testing.assert_series_equal(rml.tl.nmf_model(parent).misc.theta, rml.tl.nmf_model(adata).misc.theta)


def test_lazy_pca_clusters_and_projection(adata, read_lazily):
    adata.obsm["table"] = pd.DataFrame(np.random.default_rng(0).random((60, 3)), adata.obs_names, list("abc"))
    lazy, reference = read_lazily(adata), rml.nmf(adata, 2, seed=1, maxit=3)
    for data in adata, lazy:
        rml.tl.pca(data, 2)
        rml.tl.dclust(data, 10, use_rep="table", seed=1)
        rml.tl.project(data, reference)
    for key in "X_pca", "X_nmf":
        np.testing.assert_allclose(lazy.obsm[key], adata.obsm[key], atol=1e-8)
    assert lazy.obs.to_memory()["dclust"].tolist() == adata.obs["dclust"].tolist()


def test_matrix_reads_raw(adata):
    expected = rml.tl.matrix(adata, mask_var="highly_variable")
    adata.raw = adata.copy()
    raw = adata[:, :5].copy().raw
    actual = rml.tl.matrix(raw, mask_var="highly_variable")
    np.testing.assert_array_equal(actual.toarray(), expected.toarray())
    assert (list(actual.rownames), list(actual.colnames)) == (
        list(expected.rownames),
        list(expected.colnames),
    )
    with pytest.raises(ValueError, match="has no layers"):
        rml.tl.matrix(raw, layer="counts")
    with pytest.raises(TypeError, match="to_adata"):
        rml.tl.nmf(raw, 2)
    with pytest.raises(TypeError, match="to_adata"):
        rml.tl.nmf(adata, 2, use_raw=True)


def test_named_matrix_in_raw_is_writable(anndata, pbmc_mini, tmp_path):
    adata = anndata.AnnData(pbmc_mini[:20, :30].T)
    adata.var["symbol"], adata.varm["loadings"] = list("abcdefghijklmnopqrst"), np.ones((20, 2))
    adata.raw = adata
    rml.tl.nmf(adata, 2, maxit=2)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    raw = anndata.read_h5ad(tmp_path / "cells.h5ad").raw
    np.testing.assert_array_equal(raw.X.toarray(), pbmc_mini[:20, :30].T.toarray())
    assert raw.var["symbol"].tolist() == adata.var["symbol"].tolist()
    assert list(raw.varm) == ["loadings"]


@pytest.mark.parametrize("function", [rml.tl.nmf, rml.tl.pca, rml.tl.dclust])
def test_gene_mask_in_mask_raises(adata, function):
    from anndata.acc import A

    column = adata.var["highly_variable"]
    for mask in column, column.to_numpy(), column.tolist(), column.name, "var.selected", A.var[column.name]:
        with pytest.raises(ValueError, match="pass mask_var="):
            function(adata, 2, mask=mask)


def test_mask_none_warns_only_if_genes_are_excluded(adata):
    with pytest.warns(UserWarning, match="mask_var=None for all genes"):
        rml.tl.nmf(adata, 2, mask=None, maxit=2)
    rml.tl.nmf(adata, 2, mask=None, mask_var=None, maxit=2)
    assert adata.var["nmf_used"].all()


def test_mask_var_accepts_reference(adata):
    from anndata.acc import A

    matrix = rml.tl.matrix(adata, mask_var=A.var["highly_variable"])
    assert list(matrix.rownames) == adata.var_names[adata.var["highly_variable"]].tolist()
    with pytest.raises(ValueError, match=r"column of adata\.var"):
        rml.tl.matrix(adata, mask_var=A.obs["is_treated"])


@pytest.mark.parametrize("streaming", [False, True])
def test_raw_is_accepted_as_matrix(adata, streaming):
    adata.raw = adata.copy()
    actual = rml.nmf(adata[:, :5].copy().raw, 2, seed=1, maxit=3, streaming=streaming)
    assert actual.rownames == adata.var_names.tolist()
    np.testing.assert_allclose(actual.prod(), rml.nmf(adata, 2, seed=1, maxit=3).prod(), atol=1e-8)


def test_mask_var_is_paired_by_label(adata):
    column = adata.var["highly_variable"]
    assert list(rml.tl.matrix(adata, mask_var=column[::-1]).rownames) == adata.var_names[column].tolist()
    with pytest.raises(ValueError, match="mask_var lacks 1 of"):
        rml.tl.matrix(adata, mask_var=column.rename({column.index[0]: "other"}))
