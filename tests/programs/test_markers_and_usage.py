import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from planted_programs import score_markers
from scipy import stats
from sklearn.metrics import roc_auc_score

import rcppml_py as rml
from rcppml_py._nmf.result import Misc


def test_markers_are_the_planted_ones(planted, planted_model):
    precision, true_count, false_fraction = score_markers(
        planted, planted_model, rml.find_markers(planted_model, planted.counts)
    )
    assert precision >= 0.92
    assert true_count >= 0.75 * planted.markers.size
    assert false_fraction <= 0.05


def test_marker_table_layout(pbmc_markers):
    assert list(pbmc_markers) == ["factor", "feature", "lfc", "statistic", "p_value", "fdr"]
    assert pbmc_markers["factor"].is_monotonic_increasing
    assert len(pbmc_markers) == 914 * 5
    assert pbmc_markers.groupby("factor")["statistic"].is_monotonic_decreasing.all()
    assert_allclose(pbmc_markers["p_value"], stats.norm.sf(pbmc_markers["statistic"]))
    assert_allclose(pbmc_markers["fdr"], sm.stats.multipletests(pbmc_markers["p_value"], method="fdr_bh")[1])


def test_statistic_is_standard_normal_at_the_threshold():
    random, is_first = np.random.default_rng(0), np.arange(400) < 150
    w = np.vstack([np.tile([[300, 0], [0, 300]], (20, 1)), np.tile([4, 2], (400, 1))]).astype(float)
    h = np.array([is_first, ~is_first], float)
    counts = random.negative_binomial(20, 20 / (20 + w @ h))
    w[40:] = 0  # the tested features then have no effect on the scores
    table = rml.NMFModel(w, np.ones(2), h).find_markers(counts).query("factor == 'nmf1' and feature >= 40")
    assert abs(table["statistic"].mean()) < 0.2
    assert 0.85 < table["statistic"].std() < 1.1
    assert table["lfc"].mean() == pytest.approx(0.95, abs=0.05)


def test_markers_include_features_outside_the_model(pbmc_mini):
    model = rml.nmf(pbmc_mini[np.asarray(pbmc_mini.rownames) != "NKG7"], 5, loss="poisson", seed=1)
    top = model.find_markers(pbmc_mini[::-1]).groupby("factor").head(5)
    assert "NKG7" in set(top["feature"])


def test_usage_matches_the_sandwich_formula():
    random = np.random.default_rng(1)
    w, alpha = random.dirichlet(np.ones(70), 3).T, random.uniform(0, 0.2, 70)
    counts = random.poisson(w @ random.uniform(300, 900, (3, 4)))
    model = rml.NMFModel(
        w, np.ones(3), np.ones((3, 1)), Misc("nb", dispersion_mode="per_row", theta=1 / alpha)
    )
    result = model.estimate_usage(counts, level=0.9)
    w = (w + 0.001 * w.mean(axis=1, keepdims=True)) / 1.001
    for sample, y in enumerate(counts.T):
        with pytest.warns(Warning, match="link function"):
            fit = sm.GLM(y, w, sm.families.Poisson(sm.families.links.Identity())).fit()
        x, mu, inverse = fit.params, fit.mu, fit.cov_params()
        jacobian = (np.eye(3) - x[:, None] / x.sum()) / x.sum()
        covariance = jacobian @ (inverse + inverse @ (w.T * alpha) @ w @ inverse) @ jacobian.T
        variance = mu + alpha * mu**2
        excess = np.minimum(((y - mu) ** 2 - y - alpha * mu**2) / (variance + 0.1), 30).sum()
        assert_allclose(result.usage.iloc[sample], x / x.sum(), rtol=1e-4)
        assert_allclose(result.se.iloc[sample], np.sqrt(covariance.diagonal()), rtol=1e-3)
        assert_allclose(
            result.misfit[sample], excess / np.sqrt(2 * np.sum((variance / (variance + 0.1)) ** 2)), rtol=1e-3
        )
    assert_allclose(result.upper - result.usage, 1.6449 * result.se, rtol=1e-4)


def test_limits_cover_the_planted_usage(planted):
    result = rml.estimate_usage(rml.NMFModel(planted.w, np.ones(8), planted.usage.T), planted.counts)
    assert 0.92 <= ((result.lower <= planted.usage) & (planted.usage <= result.upper)).mean(axis=None) <= 0.99


def test_misfit_ranks_an_omitted_type(planted):
    is_omitted = planted.cell_types == 3
    model = rml.find_programs(planted.counts[:, ~is_omitted], 7, reps=3)
    assert roc_auc_score(is_omitted, model.estimate_usage(planted.counts).misfit) >= 0.95


def test_usage_of_a_sample_is_independent_of_the_others_and_of_feature_order(pbmc_programs, pbmc_mini):
    expected, actual = (pbmc_programs.estimate_usage(data) for data in (pbmc_mini, pbmc_mini[::-1, [7, 2]]))
    for field in "usage", "se", "misfit":
        assert_allclose(actual[field], expected[field].loc[actual.usage.index], atol=2e-3)


def test_usage_of_a_feature_panel_refers_to_all_features():
    w = np.array([[8, 0], [1, 1], [1, 1], [0, 8]]) / 10
    model = rml.NMFModel(w, np.ones(2), np.ones((2, 1)), rownames=list("abcd"))
    with pytest.warns(UserWarning, match="absent features"):
        result = model.estimate_usage(pd.DataFrame({"cell": [4000, 1000, 1000]}, list("abc")))
    assert_allclose(result.usage, 0.5, atol=0.005)


def test_usage_round_trip(pbmc_programs, pbmc_mini, tmp_path):
    expected = pbmc_programs.estimate_usage(pbmc_mini[:, :5])
    expected.save(tmp_path / "usage.npz")
    for actual in rml.load(tmp_path / "usage.npz"), pickle.loads(pickle.dumps(expected)):
        assert isinstance(actual, rml.Usage)
        assert actual.level == 0.95
        assert actual.misfit.equals(expected.misfit)
        pd.testing.assert_frame_equal(actual.upper, expected.upper)


def test_invalid_arguments_raise(pbmc_programs, pbmc_mini):
    signed = rml.NMFModel(-pbmc_programs.w, pbmc_programs.d, pbmc_programs.h)
    for call, message in [
        (lambda: pbmc_programs.find_markers(pbmc_mini, min_lfc=-1), "min_lfc"),
        (lambda: pbmc_programs[0].find_markers(pbmc_mini), "at least 2"),
        (lambda: pbmc_programs.find_markers(np.ones((5, 5))), "914 features"),
        (lambda: signed.find_markers(pbmc_mini), "non-negative"),
        (lambda: signed.estimate_usage(pbmc_mini), "non-negative"),
        (lambda: pbmc_programs.estimate_usage(pbmc_mini, level=95), "level"),
        (lambda: pbmc_programs.estimate_usage(pbmc_mini * 0), "no non-zero"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
