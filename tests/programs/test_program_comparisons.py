import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from planted_programs import compute_usage, match_usages, simulate_donor_usage
from scipy import stats
from scipy.spatial.distance import cdist

import rcppml_py as rml


def simulate_table(design, donor_count=8, effect=0.0):
    usage, covariate, donors = simulate_donor_usage(np.random.default_rng(0), design, donor_count, 4, effect)
    return pd.DataFrame(usage), covariate, donors


@pytest.mark.parametrize(
    ("design", "reference_test"), [("groups", stats.ttest_ind), ("paired", stats.ttest_rel)]
)
def test_balanced_designs_equal_t_tests_of_donor_means(design, reference_test):
    usage, covariate, donors = simulate_table(design)
    means = usage.groupby([covariate, donors]).mean()
    expected, actual = (
        reference_test(means.loc[True], means.loc[False]),
        rml.compare_usage(usage, covariate, donors),
    )
    assert_allclose(
        actual[["statistic", "df", "p_value"]].T, [expected.statistic, expected.df, expected.pvalue]
    )
    assert set(actual["term"]) == {"True - False"}


def test_adjusted_slope_equals_hc2_regression_of_donor_means():
    usage, age, donors = simulate_table("numeric", 12)
    actual = rml.compare_usage(usage, age, donors, adjust_for={"sex": np.where(donors % 2, "f", "m")})
    design = pd.DataFrame({"age": age, "sex": donors % 2, "intercept": 1}).groupby(donors).mean()
    expected = sm.OLS(usage[0].groupby(donors).mean(), design).fit(cov_type="HC2")
    assert_allclose(
        actual.loc[0, ["estimate", "se"]].astype(float), [expected.params["age"], expected.bse["age"]]
    )


def test_false_positive_rate_and_power():
    random = np.random.default_rng(0)
    samples = (simulate_donor_usage(random, "unbalanced", 12, 25) for _ in range(50))
    tables = [rml.compare_usage(pd.DataFrame(usage), *labels) for usage, *labels in samples]
    assert 0.03 <= (pd.concat(tables)["p_value"] < 0.05).mean() <= 0.07
    assert rml.compare_usage(*simulate_table("paired", 20, effect=1.5))["fdr"][0] < 0.01


def test_covariates_are_matched_by_name_and_missing_values_dropped(pbmc_programs):
    donors = pd.Series(np.arange(283) % 9, pbmc_programs.colnames)
    groups = (donors % 3).map({0: "b", 1: "a", 2: "c"}).astype(pd.CategoricalDtype(["z", "b", "a", "c"]))
    expected = rml.compare_usage(pbmc_programs, groups.array, donors.to_numpy())
    pd.testing.assert_frame_equal(rml.compare_usage(pbmc_programs, groups[::-1], donors), expected)
    assert expected["term"][:2].tolist() == ["a - b", "c - b"]
    with pytest.warns(UserWarning, match="31 samples with a missing value"):
        rml.compare_usage(pbmc_programs, groups, donors.where(donors != 8))


def test_unreplicated_designs_raise():
    usage, covariate, donors = simulate_table("groups")
    for arguments, options, message in [
        ((donors == 3, donors), {}, "single donor 3"),
        ((covariate, covariate), {}, "at least 3"),
        ((donors * 0, donors), {}, "only one value"),
        ((covariate[1:], donors), {}, "covariate has"),
        ((covariate, donors), {"adjust_for": {"batch": ~covariate}}, "collinear"),
    ]:
        with pytest.raises(ValueError, match=message):
            rml.compare_usage(usage, *arguments, **options)


@pytest.mark.parametrize(("method", "metric"), [("cosine", "cosine"), ("cor", "correlation")])
def test_catalogue_is_matched_by_name(pbmc_programs, method, metric, tmp_path):
    catalogue = pbmc_programs.w_frame().iloc[::-1, [4, 0, 2]].set_axis(["x/1", "$y$", "z"], axis=1)
    catalogue.to_csv(tmp_path / "catalogue.csv")
    for reference in catalogue, catalogue.T, tmp_path / "catalogue.csv":
        result = rml.compare_factors(pbmc_programs, reference, method)
        assert_allclose(result.similarity, 1 - cdist(pbmc_programs.w.T, pbmc_programs.w.T[[4, 0, 2]], metric))
    result.save(tmp_path / "comparison.npz")
    loaded = rml.load(tmp_path / "comparison.npz")
    pd.testing.assert_frame_equal(loaded.matches, result.matches)
    assert pbmc_programs.rename(loaded.get_names()).factor_names == ["$y$", "nmf2", "z", "nmf4", "x/1"]
    ax = rml.plot_comparison(loaded, ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_xticklabels()] == [r"\$y\$", "z", "x/1"]
    assert len(ax.patches) == 3


def test_residual_method_separates_programs(planted, planted_model):
    result = rml.compare_factors(planted_model, planted.w, "residual")
    factors = match_usages(planted.usage, compute_usage(planted_model))[0]
    assert result.matches["reference"].iloc[factors].tolist() == [f"reference{n}" for n in range(1, 9)]
    assert result.matches["similarity"].min() > 0.8 > 0.3 > result.matches["alternative_similarity"].max()


@pytest.mark.parametrize(
    ("names", "error"),
    [
        (["a"], ValueError),
        ({"nmf1": "nmf2"}, ValueError),
        ({"x": "a"}, KeyError),
        ("abcde", TypeError),
        (range(5), TypeError),
    ],
)
def test_invalid_factor_names_raise(pbmc_programs, names, error):
    with pytest.raises(error):
        pbmc_programs.rename(names)


@pytest.mark.parametrize("sample_count", [6, 9000])
def test_structure_plot_areas_are_the_group_usages(sample_count):
    usage = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 2], sample_count), columns=["_a", "b"])
    groups = np.array(["y", "x", "y"] * (sample_count // 3))
    ax = rml.plot_structure(usage, groups, ax=Figure().subplots())
    vertices = [collection.get_paths()[0].vertices.T for collection in ax.collections]
    areas = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in vertices]
    assert_allclose(areas, usage.groupby(groups).sum().to_numpy().ravel())
    assert [text.get_text() for text in ax.get_xticklabels() + ax.get_legend().texts] == ["x", "y", "b", "_a"]
    assert ax.get_ylim() == (0, 1)


def test_consensus_round_trip(pbmc_mini, tmp_path):
    expected = rml.consensus_nmf(pbmc_mini[:30], 2, reps=2, seed=1)
    expected.save(tmp_path / "consensus.npz")
    actual = rml.load(tmp_path / "consensus.npz")
    assert repr(actual) == repr(expected)
    assert actual.clusters.equals(expected.clusters)
    assert_array_equal(actual.consensus.rownames, expected.consensus.rownames)
    assert_array_equal(actual.hclust.cut(3), expected.hclust.cut(3))
    assert_array_equal(actual.models[1].prod(), expected.models[1].prod())
