"""The default diagnostics against simulated ground truth and direct computation."""

import tracemalloc

import numpy as np
import pytest
from densities import compute_model_log_likelihood
from scipy import sparse, stats
from synthetic_data import apply_dropout, draw_values, simulate_data, simulate_means

import rcppml_py as rml

SEEDS = range(200, 205)
DIAGNOSTICS = (rml.score_test_distribution, rml.diagnose_dispersion, rml.diagnose_zero_inflation)


def simulate_family(seed, family, mean, dispersion=None):
    rng = np.random.default_rng(seed)
    return draw_values(rng, family, simulate_means(rng, mean), dispersion)


@pytest.mark.parametrize(
    ("family", "mean", "dispersions", "power"),
    [
        ("mse", 5, (0.01, 1, 4), 0),
        ("gp", 0.5, (0, 0.5), 1),
        ("gp", 5, (0, 0.5), 1),
        ("gamma", 5, (0.02, 0.25, 1), 2),
        ("inverse_gaussian", 5, (0.02, 0.2, 1), 3),
    ],
)
def test_score_test_recovers_power_from_mse_model_at_any_scale(family, mean, dispersions, power):
    for seed, dispersion in ((seed, dispersion) for seed in SEEDS for dispersion in dispersions):
        y = simulate_family(seed, family, mean, dispersion) * (100 if seed % 2 else 1)
        result = rml.score_test_distribution(sparse.csc_array(y), rml.nmf(y, 3, seed=seed))
        assert result.best_power == power or (
            (power, dispersion) == (3, 1) and "cannot distinguish" in result.note
        )


def test_score_test_reports_inconclusive_result():
    y = simulate_family(0, "inverse_gaussian", 5)
    y[0, 0] = 0
    assert "cannot distinguish" in rml.score_test_distribution(y, rml.nmf(y, 3, seed=1)).note


def test_score_statistics_equal_their_definitions():
    y = simulate_family(0, "nb", 1)
    y[::3, ::4] = np.nan
    model = rml.nmf(y, 3, loss="nb", seed=1, mask="NA")
    mu, observed = model.prod()[y == y], y[y == y]
    errors, bins = (
        (observed - mu) ** 2,
        np.minimum(16, np.floor(2 * np.log2(mu / model.prod().mean() + 1e-300))),
    )
    bin_masks = [bins == b for b in range(-11, 17) if (bins == b).sum() >= 20]
    x, v, weight = np.transpose([[mu[b].mean(), errors[b].mean(), mu[b].sum()] for b in bin_masks])
    result = rml.score_test_distribution(y, model)
    assert result.estimated_power == pytest.approx(np.polyfit(np.log(x), np.log(v), 1, w=np.sqrt(weight))[0])
    assert pytest.approx((errors - observed).sum() / (mu**2).sum()) == result.nb_diagnostic.T_NB
    assert result.nb_diagnostic.overdispersed
    assert rml.diagnose_dispersion(y, model).global_phi == pytest.approx(errors.sum() / mu.sum())


@pytest.mark.parametrize("truth", ["global", "per_row", "per_col"])
@pytest.mark.parametrize(
    ("family", "mean", "median_dispersion"),
    [("nb", 5, 5), ("gamma", 5, 0.1), ("gp", 5, 0.5), ("gp", 0.5, 0.5), ("mse", 5, 0.25)],
)
def test_dispersion_mode_is_recovered(truth, family, mean, median_dispersion):
    for seed in SEEDS[:3]:
        rng = np.random.default_rng(seed)
        shape = {"global": (1, 1), "per_row": (200, 1), "per_col": (1, 150)}[truth]
        y = draw_values(
            rng,
            family,
            simulate_means(rng, mean),
            median_dispersion * rng.lognormal(0, truth != "global", shape),
        )
        for loss in {"mse", family}:
            assert rml.diagnose_dispersion(y, rml.nmf(y, 3, loss=loss, seed=seed)).mode == truth


@pytest.mark.parametrize(("family", "dispersion"), [("poisson", None), ("nb", 2), ("nb", 0.5), ("gp", 1.5)])
@pytest.mark.parametrize("mean", [0.5, 5])
def test_uninflated_counts_show_no_zero_inflation(family, dispersion, mean):
    for seed, loss in zip(SEEDS, ("mse", "gp", "nb"), strict=False):
        y = simulate_family(seed, family, mean, dispersion)
        result = rml.diagnose_zero_inflation(y, rml.nmf(y, 3, loss=loss, seed=seed))
        assert (result.has_zi, result.zi_mode) == (False, "none")


@pytest.mark.parametrize(("loss", "dispersion"), [("gp", 0), ("nb", 5)])
@pytest.mark.parametrize("zi", ["row", "col"])
def test_dropout_axis_is_detected_unless_modeled(loss, dispersion, zi):
    y, _ = apply_dropout(
        np.random.default_rng(1), simulate_family(0, loss, 5, dispersion), ["row", "col"].index(zi)
    )
    for options, expected in (({}, zi), ({"loss": loss}, zi), ({"loss": loss, "zi": zi}, "none")):
        assert rml.diagnose_zero_inflation(y, rml.nmf(y, 3, seed=1, **options)).zi_mode == expected
    selection = rml.select_nmf_model(y, 3, seed=1)
    assert (selection.dispersion, selection.zi) == ("global", zi)
    assert selection.model[f"pi_{zi}"].mean() == pytest.approx(0.3, abs=0.03)
    assert f"3. Zero inflation: {zi}" in repr(selection)


@pytest.mark.parametrize(
    ("family", "mean"),
    [
        ("mse", 30),
        ("gp", 0.5),
        ("gp", 5),
        ("nb", 0.5),
        ("nb", 5),
        ("gamma", 5),
        ("inverse_gaussian", 5),
        ("tweedie", 1),
    ],
)
def test_true_family_is_selected(family, mean):
    y = simulate_family(200, family, mean)
    y = y.round().clip(0) if family == "mse" else y
    assert rml.auto_nmf_distribution(sparse.csr_array(y), 3, distribution="auto", seed=1).loss == family
    assert rml.nmf(y, 3, loss="auto", seed=1).loss_type == family


def test_comparison_table_has_correct_likelihoods_and_parameter_counts():
    y = simulate_data("nb", mean=2)
    y[5], y[7, 3] = 0, 900
    result = rml.auto_nmf_distribution(y, 2, criterion="aic", seed=1, zi="col", dispersion="global")
    table, mu = result.comparison.set_index("distribution"), result.models["mse"].prod()
    sigma = np.sqrt(((y - mu) ** 2).mean())
    inner, outer = (stats.norm.logsf(abs(y - mu) + edge, scale=sigma) for edge in (-0.5, 0.5))
    assert table.loc["mse", "nll"] == pytest.approx(
        -(inner + np.log1p(-np.exp(outer - inner))).sum(), rel=1e-9
    )
    assert table.loc["nb", "nll"] == pytest.approx(-compute_model_log_likelihood(result.models["nb"], y))
    assert table["df"].tolist() == [2 * 99 + 1, 2 * 99 + 1 + 40, 2 * 99 + 1 + 40]
    np.testing.assert_allclose(table["bic"] - table["aic"], table["df"] * (np.log(2400) - 2))
    assert "***" in repr(result)


def test_frequencies_are_not_compared_as_counts(hawaiibirds):
    with pytest.warns(UserWarning, match="gp and nb were not compared.*tweedie") as caught:
        result = rml.auto_nmf_distribution(hawaiibirds, 8, seed=42, maxit=30)
    assert (len(caught), result.loss, result.comparison["nll"].isna().tolist()) == (
        1,
        "mse",
        [False, True, True],
    )
    for scale in (1, 1000):
        assert (
            rml.auto_nmf_distribution(hawaiibirds * scale / 7, 8, "auto", seed=42, maxit=30).loss == "tweedie"
        )


def test_pbmc3k_diagnostics(pbmc3k):
    result = rml.auto_nmf_distribution(pbmc3k, 8, seed=42, maxit=6)
    model = result.models[result.loss]
    assert result.loss in ("gp", "nb")
    assert rml.score_test_distribution(pbmc3k, model).best_power == 1
    assert rml.diagnose_dispersion(pbmc3k, model).mode == "per_row"
    assert rml.diagnose_zero_inflation(pbmc3k, model).excess_zero_rate < 0.005


@pytest.mark.parametrize("diagnostic", DIAGNOSTICS)
def test_result_is_independent_of_storage_and_masked_values(diagnostic):
    y = simulate_family(0, "nb", 0.6)
    mask = np.random.default_rng(0).random(y.shape) < 0.2
    model = rml.nmf(y, 1, loss="nb", seed=1, mask=mask)
    expected = str(dict(diagnostic(np.where(mask, np.nan, y), model)))
    assert str(dict(diagnostic(sparse.csc_array(y + 77 * mask), model, mask=mask))) == expected
    assert str(dict(diagnostic(y + 77 * mask, model))) != expected


@pytest.mark.parametrize("compat", ["default", "R"])
def test_diagnostics_allocate_no_dense_matrix(compat):
    y = rml.simulate_counts(4000, 3000, 2, mean=0.01, seed=1).A
    model = rml.nmf(y, 2, loss="gp", seed=1, maxit=3)
    tracemalloc.start()
    for diagnostic in DIAGNOSTICS:
        diagnostic(y, model, compat=compat)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 3000 * 4


def test_invalid_arguments_raise():
    y = simulate_data("nb")
    model = rml.nmf(y, 2, seed=1)
    for call, message in [
        *((lambda diagnostic=diagnostic: diagnostic(y[1:], model), "shape") for diagnostic in DIAGNOSTICS),
        (lambda: rml.auto_nmf_distribution(y, 2, ["mse", "poisson"]), "'poisson'"),
        (lambda: rml.auto_nmf_distribution(y, 2, criterion="dic"), "criterion"),
        (lambda: rml.auto_nmf_distribution(y, 2, ["mse", "gamma"]), "cannot be compared"),
        (lambda: rml.auto_nmf_distribution(y + 0.5, 2, ["gp", "nb"]), "no distribution can be compared"),
        (lambda: rml.auto_nmf_distribution(y, [2, 3]), "one k"),
        (lambda: rml.auto_nmf_distribution(y, 2, **{"toll": 1}), "toll"),  # a misspelling of tol
        (lambda: rml.select_nmf_model(y, 2, zi="row"), "selects zi"),
        (lambda: rml.diagnose_zero_inflation(y - 1, model), "negative"),
        (
            lambda: rml.score_test_distribution(np.ones((9, 9)), rml.nmf(np.ones((9, 9)), 1)),
            "nearly constant",
        ),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            call()


@pytest.mark.parametrize(
    ("parameters", "choices"),
    [
        ({"mean": 500, "loss": "gp", "theta": 20}, {"loss": "gp", "zi": "none"}),
        ({"mean": 5000}, {"dispersion": "global", "zi": "none"}),
        ({"mean": 5, "theta": 0.3}, {"loss": "nb", "zi": "none"}),
    ],
)
def test_model_selection_is_correct_for_large_and_overdispersed_counts(parameters, choices):
    for seed in range(3):
        selection = rml.select_nmf_model(
            rml.simulate_counts(100, 80, 3, seed=seed, **parameters).A, 3, seed=1
        )
        assert {name: selection[name] for name in choices} == choices


def compute_positive_fraction(seed_count, **options):
    datasets = (rml.simulate_counts(100, 80, 3, mean=2, seed=seed, **options).A for seed in range(seed_count))
    return np.mean(
        [rml.diagnose_zero_inflation(y, rml.nmf(y, 3, loss="nb", seed=1)).has_zi for y in datasets]
    )


def test_overfitted_means_are_not_reported_as_zero_inflation():
    assert compute_positive_fraction(20, theta=0.3) <= 0.1


@pytest.mark.parametrize(("size", "dropout"), [(0.3, 0.3), (2, 0.15)])
def test_dropout_is_detected_among_overdispersed_counts(size, dropout):
    assert compute_positive_fraction(10, theta=size, dropout=dropout) >= 0.9


def test_bootstrap_of_a_submatrix_is_reproducible_for_every_storage(tmp_path):
    y = rml.simulate_counts(1500, 30, 3, mean=2, theta=0.3, seed=1).A
    mask = np.random.default_rng(0).random(y.shape) < 0.1
    model = rml.nmf(y, 3, loss="nb", seed=1, mask=mask)
    rml.st_write(y, tmp_path / "y.spz", chunk_cols=8)
    expected = rml.diagnose_zero_inflation(np.where(mask, np.nan, y.toarray()), model, 0.01)
    actual = rml.diagnose_zero_inflation(rml.stream(tmp_path / "y.spz", panel_cols=8), model, 0.01, mask=mask)
    assert actual.excess_zero_rate == pytest.approx(expected.excess_zero_rate, abs=1e-4)
    # A threshold of 1 gives a negative result, which is not corrected.
    assert actual.excess_zero_rate < rml.diagnose_zero_inflation(y, model, 1, mask=mask).excess_zero_rate


@pytest.mark.parametrize(("k", "seed"), [(1, 1), (3, 2), (8, 3), (12, 2), (30, 1)])
def test_score_test_of_frequencies_does_not_depend_on_the_mse_fit(hawaiibirds, k, seed):
    assert rml.score_test_distribution(hawaiibirds, rml.nmf(hawaiibirds, k, seed=seed)).best_power == 1


@pytest.mark.parametrize(("mean", "variance"), [(1, 0.25), (1, 1), (5, 1), (5, 9)])
def test_score_test_recovers_power_0_for_clipped_gaussian_data(mean, variance):
    for seed in SEEDS:
        y = simulate_family(seed, "mse", mean, variance).clip(0)
        assert rml.score_test_distribution(y, rml.nmf(y, 3, seed=seed)).best_power == 0
