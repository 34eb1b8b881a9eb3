"""The examples support the statements in the prose, even after their output is regenerated."""

import re

import pytest
from doc_examples import run_page


def read_mode_comparisons():
    """Returns (R's result, the default's result) by title, as printed on differences.md."""
    output = "".join(run_page("differences.md").outputs)
    return {title: results for title, *results in re.findall(r"(.+): (.+) in R, (.+) by default", output)}


def test_getting_started_factors_have_the_named_markers():
    top_genes = run_page("getting-started.md").variables["model"].top_features(5, by="specificity")
    markers = {
        "nmf1": {"MALAT1", "RPS18"},
        "nmf2": {"LYZ", "S100A9"},
        "nmf3": {"CD74", "HLA-DRA"},
        "nmf4": {"NKG7", "GNLY"},
        "nmf5": {"PPBP", "PF4"},
    }
    for factor_name, genes in markers.items():
        assert genes <= set(top_genes[factor_name])


def test_getting_started_data_supports_more_than_five_factors():
    assert 5 < run_page("getting-started.md").variables["ranks"].best_k < 10


def test_raw_counts_recover_factors_best():
    variables = run_page("getting-started.md").variables
    best, second = sorted(variables["recovery"].values(), reverse=True)[:2]
    assert variables["recovery"]["raw counts, nb"] == best > second + 0.01
    for simulation in variables["simulations"]:
        depths = simulation.A.sum(axis=0)
        assert depths.max() > 10 * depths.min()


def test_cox_reid_adjustment_removes_dispersion_bias():
    dispersions = run_page("objective.md").variables["dispersions"]
    assert dispersions[True] == pytest.approx(0.2, rel=0.05)
    assert dispersions[False] < 0.15


def test_l1_increases_sparsity_and_preserves_the_total():
    variables = run_page("penalties.md").variables
    unpenalized, sparse_h, sparse_w = variables["l1_models"].values()
    assert (sparse_h.h > 0).sum() < 0.8 * (unpenalized.h > 0).sum()
    assert (sparse_w.w > 0).sum() < 0.8 * (unpenalized.w > 0).sum()
    for model in sparse_h, sparse_w:
        assert model.d.sum() == pytest.approx(variables["counts"].sum(), rel=0.03)


def test_other_penalties_have_the_stated_effects():
    variables = run_page("penalties.md").variables
    assert variables["overlap"][0.02] < 0.8 * variables["overlap"][0]
    assert variables["bounded"].w.max() == pytest.approx(0.05)
    assert variables["errors"]["graph"] < 0.7 * variables["errors"]["no graph"]
    assert variables["correlations"]["corrected"] < 0.1 < 0.9 < variables["correlations"]["uncorrected"]


def test_every_comparison_shows_a_difference_from_r():
    comparisons = read_mode_comparisons()
    assert len(comparisons) == "".join(run_page("differences.md").outputs).count("\n")
    assert [title for title, (in_r, by_default) in comparisons.items() if in_r == by_default] == []


@pytest.mark.parametrize(
    ("title", "minimum", "maximum"),
    [
        ("Fitted / observed total", 0.95, 1.05),
        ("Dense / sparse loss", 1, 1),
        ("Dropout (true value 0.3)", 0.27, 0.33),
        ("Theta of rescaled Poisson counts", 0, 0),
        ("Change in w, gamma", 0, 0),
        ("Change in w, robust", 0, 0),
        ("Imputed at NaN", 4.7, 5.3),
        ("Imputed at masked zeros", 4.7, 5.3),
        ("Error at k = 30 / error at k = 4", 0, 1),
        ("Error with / without the bound", 1, 1),
        ("Counts retained under L21", 0.95, 1),
        ("Roughness with / without the graph", 0, 0.5),
        ("Predicted / observed total", 1, 1),
        ("nnls / observed total", 0.99, 1.01),
        ("Selected rank (true value 4)", 4, 4),
        ("Test loss at k = 4 / at k = 1", 0, 0.95),
        ("Variance power (true value 1)", 1, 1),
        ("Imputed by svd", 4.7, 5.3),
        ("Negative fraction under nonneg", 0, 0),
        ("dist of two groups", 0.8, 1),
    ],
)
def test_only_the_default_is_in_the_correct_range(title, minimum, maximum):
    in_r, by_default = map(float, read_mode_comparisons()[title])
    assert minimum <= by_default <= maximum
    assert not minimum <= in_r <= maximum


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Family", "nb"),
        ("Dispersion", "global"),
        ("Zero inflation", "none"),
        ("Cluster sizes", str([20] * 6)),
    ],
)
def test_default_recovers_the_simulated_structure(title, expected):
    assert read_mode_comparisons()[title][1] == expected
