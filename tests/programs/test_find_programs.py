import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from planted_programs import compute_usage, match_usages, simulate_programs
from scipy import sparse

import rcppml_py as rml
from rcppml_py._programs.counts import Counts, open_counts


def test_recovers_planted_programs(planted, planted_model):
    correlations = match_usages(planted.usage, compute_usage(planted_model))[1]
    assert correlations[:6].min() > 0.93
    assert correlations[6:].min() > 0.8
    assert planted_model.support.min() >= 0.75
    assert np.median(planted_model.overdispersion[planted.counts.mean(axis=1) > 2]) == pytest.approx(
        0.1, abs=0.02
    )


def test_model_is_in_counts_and_predicts_its_scores(pbmc_programs, pbmc_mini):
    assert_allclose(pbmc_programs.prod().sum(axis=0), pbmc_mini.sum(axis=0), rtol=1e-3)
    assert_allclose(compute_usage(pbmc_programs.predict(pbmc_mini)), compute_usage(pbmc_programs), atol=2e-3)
    assert np.isfinite(pbmc_programs.log_likelihood(pbmc_mini))
    assert pbmc_programs.t().dim == (283, 914, 5)


def test_finds_each_lineage_of_pbmc_mini(pbmc_markers):
    markers = pbmc_markers[pbmc_markers["fdr"] < 0.05].groupby("factor")["feature"].agg(set)
    lineages = {"CD79A", "CD74"}, {"TYROBP", "AIF1"}, {"NKG7", "GZMA"}, {"PF4", "GP9"}, {"LTB", "RPS27"}
    assert (
        len({next(name for name, genes in markers.items() if genes >= lineage) for lineage in lineages}) == 5
    )


def test_selects_the_max_stable_rank(planted, tmp_path):
    model = rml.find_programs(planted.counts, [12, 8], reps=5)
    model.save(tmp_path / "model.npz")
    loaded = rml.load(tmp_path / "model.npz")
    search = loaded.misc.rank_search
    assert model.dim[2] == search.k_optimal == 8
    assert search.min_support[12] < 0.8 <= search.min_support[8]
    assert search.mean_support[8] == model.support.mean()
    assert_array_equal(loaded.support, model.support)
    assert_array_equal(loaded.subset([3, 1]).support, model.support[[3, 1]])


def test_noise_is_unstable_and_has_no_markers():
    counts = simulate_programs(2, fold_change=1).counts
    with pytest.warns(UserWarning, match="no rank has a minimum support"):
        model = rml.find_programs(counts, [4, 5], reps=5)
    assert (model.find_markers(counts)["fdr"] < 0.05).sum() <= 3


def test_warns_if_the_highest_rank_is_stable(pbmc_mini):
    with pytest.warns(UserWarning, match="highest rank tried, 2"):
        rml.find_programs(pbmc_mini, [1, 2], reps=3)


@pytest.mark.parametrize(
    "convert", [np.asarray, sparse.csr_array, lambda dense: rml.stream(dense, panel_cols=50)]
)
def test_storage_and_threads_do_not_change_results(pbmc_mini, convert):
    counts = sparse.csc_array(pbmc_mini)[:200, :150]
    expected, data = rml.find_programs(counts, 3, reps=3, threads=1), convert(counts.toarray())
    actual = rml.find_programs(data, 3, reps=3, threads=2)
    assert_allclose(actual.w, expected.w, atol=1e-6)
    pd.testing.assert_frame_equal(expected.find_markers(data), expected.find_markers(counts), atol=1e-6)
    assert_allclose(expected.estimate_usage(data).se, expected.estimate_usage(counts).se, atol=1e-6)


def test_empty_features_and_samples_get_zeros(pbmc_mini):
    counts = np.array(pbmc_mini.toarray()[:150, :100])
    counts[3], counts[:, 5] = 0, 0
    model = rml.find_programs(counts, 3, reps=3)
    assert not model.w[3].any()
    assert not model.h[:, 5].any()
    assert np.isfinite(model.prod()).all()
    table = model.find_markers(counts)
    assert table.notna().all(axis=None)
    assert (table.query("feature == 3")["p_value"] == 1).all()
    with pytest.warns(UserWarning, match="1 samples have no count"):
        usage = model.estimate_usage(counts)
    assert (usage.lower.iloc[5] == 0).all()
    assert (usage.upper.iloc[5] == 1).all()


@pytest.mark.parametrize("rows", [slice(40), slice(None)], ids=["float64", "float32"])
def test_residual_variances_match_numpy(pbmc_mini, rows):
    counts = np.array(pbmc_mini.toarray()[rows])
    means = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    residuals = np.clip((counts - means) / np.sqrt(means + means**2 / 100), -(283**0.5), 283**0.5)
    actual = Counts(open_counts(counts, 1, "auto", 0)).compute_residual_variances(100)
    assert_allclose(actual, residuals.var(axis=1), rtol=1e-4)


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        (np.nan, {}, "NaN"),
        (np.inf, {}, "Inf"),
        (-1, {}, "negative"),
        (1e30, {}, "maximum is 1e"),
        (1, {"k": 9}, "k=9 exceeds"),
        (1, {"k": "auto"}, "k must be"),
        (1, {"k": []}, "k must be"),
        (1, {"reps": 1}, "reps"),
        (1, {"max_features": 1}, "max_features"),
        (1, {"resource": "tpu"}, "resource"),
    ],
)
def test_invalid_input_raises(value, options, message):
    counts = np.random.default_rng(0).poisson(3, (20, 8)).astype(float)
    counts[0, 0] = value
    with pytest.raises(ValueError, match=message):
        rml.find_programs(counts, **{"k": 2} | options)


def test_normalized_data_warns(pbmc_mini):
    with pytest.warns(UserWarning, match="raw counts"):
        rml.find_programs(np.log1p(pbmc_mini.toarray()[:50]), 2, reps=2)
