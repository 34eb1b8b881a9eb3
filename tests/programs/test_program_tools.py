import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import rcppml_py as rml


@pytest.fixture
def adata(build_anndata, pbmc_mini):
    cells = build_anndata(pbmc_mini[:300])
    cells.obs["donor"] = pd.Categorical(np.arange(283) % 6)
    cells.obs["treated"] = np.arange(283) % 2 == 0
    return cells


def test_analysis_survives_write_h5ad(anndata, adata, tmp_path):
    rml.tl.find_programs(adata, [3, 12], reps=4, key_added="gep")
    model = rml.tl.nmf_model(adata, "gep")
    rml.tl.find_markers(adata, key="gep")
    rml.tl.estimate_usage(adata, key="gep")
    rml.tl.compare_usage(adata, "treated", "donor", key="gep")
    rml.tl.compare_factors(adata, model[:2].rename(["a/b", "c"]), key="gep")
    rml.tl.rename_factors(adata, {"nmf1": "T/NK cells"}, key="gep")
    adata.write_h5ad(tmp_path / "cells.h5ad")
    loaded, model = anndata.read_h5ad(tmp_path / "cells.h5ad"), model.rename({"nmf1": "T/NK cells"})
    record, restored = loaded.uns["gep"], rml.tl.nmf_model(loaded, "gep")
    assert restored.factor_names == model.factor_names
    assert restored.rank_search.k_optimal == 3
    assert_allclose(restored.support, model.support)
    assert_allclose(loaded.obsm["gep_usage_se"], restored.estimate_usage(adata).se)
    for name, expected in [
        ("markers", model.find_markers(adata)),
        ("usage_test", rml.compare_usage(model, adata.obs["treated"], adata.obs["donor"])),
    ]:
        pd.testing.assert_frame_equal(record[name].astype(expected.dtypes), expected)
    assert record["matches"]["reference"].tolist()[:2] == ["a/b", "c"]
    assert record["similarity"]["factor"][0] == "T/NK cells"
    assert_allclose(rml.plot_support(restored, ax=Figure().subplots()).lines[0].get_xdata(), [3, 12])


def test_projection_stores_usage_and_a_new_fit_removes_it(adata):
    reference = rml.tl.find_programs(adata, 3, reps=2, copy=True)
    assert "nmf" not in adata.uns
    query = adata[:10, ::-1].copy()
    rml.tl.project(query, reference)
    expected = rml.tl.nmf_model(reference).estimate_usage(adata[:10])
    assert_allclose(query.obsm["nmf_usage_upper"], expected.upper, atol=1e-6)
    assert_allclose(query.obs["nmf_misfit"], expected.misfit, atol=1e-6)
    rml.tl.nmf(query, 2)
    assert "nmf_usage" not in query.obsm
    assert "nmf_misfit" not in query.obs
    assert "nmf_overdispersion" not in query.var


def test_projection_of_few_genes_warns_once(adata):
    model = rml.find_programs(adata, 3, reps=2)
    with pytest.warns(UserWarning, match="absent features") as caught:
        rml.tl.project(adata[:, :30].copy(), model)
    assert sum("absent features" in str(warning.message) for warning in caught) == 1


def test_annotating_a_view_does_not_change_its_parent(adata):
    rml.tl.find_programs(adata, 3, reps=2)
    with pytest.warns(Warning, match="view"):
        rml.tl.rename_factors(view := adata[:100], ["a", "b", "c"])
    assert view.uns["nmf"]["factor_names"][0] == "a"
    assert adata.uns["nmf"]["factor_names"][0] == "nmf1"
