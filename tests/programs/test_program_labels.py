"""The results do not depend on the order of the labels, or on where the model is stored."""

import numpy as np
import pandas as pd
import pytest

import rcppml_py as rml

GENE_COUNT, CELL_COUNT = 60, 40
RNG = np.random.default_rng(0)
COUNTS = pd.DataFrame(
    RNG.poisson(RNG.gamma(0.5, 4, (GENE_COUNT, 3)) @ RNG.gamma(0.5, 2, (3, CELL_COUNT))) + 1
)
NAMED_COUNTS = COUNTS.add_prefix("gene", axis=0).add_prefix("cell", axis=1)
CELLS = pd.DataFrame(
    {"group": np.arange(CELL_COUNT) % 2, "donor": np.arange(CELL_COUNT) // 5}, NAMED_COUNTS.columns
)


def shuffle_rows(table):
    return table.sample(frac=1, random_state=1)


def test_shuffled_default_index_is_paired_by_label():
    model, shuffled = rml.find_programs(COUNTS, 3, reps=2), shuffle_rows(COUNTS)
    np.testing.assert_allclose(model.predict(shuffled).h, model.predict(COUNTS).h, atol=1e-4)
    expected = model.estimate_usage(COUNTS).usage
    np.testing.assert_allclose(model.estimate_usage(shuffled).usage, expected, atol=1e-4)
    comparison = rml.compare_factors(model, shuffle_rows(pd.DataFrame(model.w)))
    np.testing.assert_allclose(np.diag(comparison.similarity), 1)


def test_markers_do_not_depend_on_the_row_order():
    model = rml.find_programs(NAMED_COUNTS[:45], 3, reps=2)
    expected, actual = (
        model.find_markers(counts).set_index(["factor", "feature"]).sort_index()
        for counts in (NAMED_COUNTS, shuffle_rows(NAMED_COUNTS))
    )
    pd.testing.assert_frame_equal(actual, expected, atol=1e-3)


def test_covariate_and_donors_are_paired_with_each_other_if_the_samples_have_no_names():
    for counts in COUNTS, COUNTS.to_numpy():
        model = rml.find_programs(counts, 3, reps=2)
        expected = rml.compare_usage(model, CELLS["group"].to_numpy(), CELLS["donor"].to_numpy())
        actual = rml.compare_usage(model, CELLS["group"], shuffle_rows(CELLS["donor"]))
        pd.testing.assert_frame_equal(actual, expected)


def test_stored_usage_refers_to_all_the_genes_of_the_fit():
    anndata = pytest.importorskip("anndata")
    adata = anndata.AnnData(NAMED_COUNTS.T, obs=CELLS)
    panel = adata[:, :20].copy()
    rml.tl.find_programs(adata, 3, reps=2)
    expected, actual = (
        rml.tl.compare_usage(item, "group", "donor", copy=True).uns["nmf"]["usage_test"]
        for item in (adata, adata[:, :20])
    )
    pd.testing.assert_frame_equal(actual, expected)
    with pytest.warns(UserWarning, match="using the 20 features"):
        rml.tl.project(panel, adata)
    estimated = rml.tl.estimate_usage(panel, copy=True)
    np.testing.assert_allclose(estimated.obsm["nmf_usage"], panel.obsm["nmf_usage"], atol=1e-3)


def test_rank_above_max_features_is_reported():
    with pytest.raises(ValueError, match="k=3000 must not exceed max_features=2000"):
        rml.find_programs(COUNTS, 3000)
