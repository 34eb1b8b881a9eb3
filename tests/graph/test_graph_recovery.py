"""Recovery of planted factors. Each threshold applies to the median over five data sets."""

import numpy as np
import pandas as pd
from graph_data import (
    SAMPLE_COUNT,
    assert_objective_never_rises,
    draw_factor,
    draw_negative_binomial,
    fit_output,
    measure_recovery,
    scale_to_mean,
    simulate_rna_and_protein,
)
from scipy.optimize import linear_sum_assignment
from scipy.special import xlogy
from trials import assert_min_successes

import rcppml_py as rml

LOSSES = {"rna": "nb", "protein": "mse"}


def compute_medians(measure):
    return np.median([measure(np.random.default_rng(seed), seed) for seed in range(5)], axis=0)


def fit_modalities(rna, protein):
    model = rml.nmf({"rna": rna, "protein": protein}, 4, loss=LOSSES, seed=1)
    assert_objective_never_rises(model)
    return model


def test_each_input_has_a_separate_loss():
    def measure(rng, seed):
        scores, rna, protein, _ = simulate_rna_and_protein(seed)
        return measure_recovery(scores, fit_modalities(rna, protein).L1.scores)

    assert compute_medians(measure) >= 0.93


def test_units_do_not_matter():
    _, rna, protein, _ = simulate_rna_and_protein(0)
    expected, actual = (fit_modalities(rna, protein * unit).L1.H for unit in (1, 1000))
    order = linear_sum_assignment(expected @ actual.T, maximize=True)[1]
    assert np.linalg.norm(actual[order] - expected) <= 1e-4 * np.linalg.norm(expected)


def select_rank(seed):
    _, rna, protein, _ = simulate_rna_and_protein(seed)
    inputs = [rml.factor_input(rna, loss="nb"), rml.factor_input(protein)]
    shared, config = rml.factor_shared(*inputs), rml.factor_config(seed=1)
    search = rml.cross_validate_graph(
        inputs, lambda p: rml.nmf_layer(shared, p.k), {"k": range(2, 7)}, config, reps=1, verbose=False
    )
    return search.best_params["k"]


def test_search_selects_the_planted_rank():
    assert_min_successes((select_rank(seed) == 4 for seed in range(5)), 3)


def simulate_partial_overlap(seed):
    scores, rna, protein, protein_means = simulate_rna_and_protein(seed, is_complementary=False)
    names = [f"cell{index}" for index in range(SAMPLE_COUNT)]
    rna, protein = pd.DataFrame(rna, columns=names), pd.DataFrame(protein, columns=names)
    return scores, rna.iloc[:, 50:], protein.iloc[:, :150], protein_means, names


def test_absent_samples_are_predicted():
    def measure(rng, seed):
        scores, rna, protein, means, names = simulate_partial_overlap(seed)
        model = fit_modalities(rna, protein)
        order = pd.Index(model.samples).get_indexer(names)
        errors = (model.prod("protein")[:, order] - means)[:, 150:]
        relative_error = np.linalg.norm(errors) / np.linalg.norm(means[:, 150:])
        return measure_recovery(scores, model.L1.scores[:, order]), relative_error

    recovery, relative_error = compute_medians(measure)
    assert recovery >= 0.93
    assert relative_error <= 0.3


def test_column_order_changes_only_rounding():
    _, rna, protein, _, _ = simulate_partial_overlap(0)
    expected, actual = (
        fit_modalities(rna, protein),
        fit_modalities(rna, protein.sample(frac=1, axis=1, random_state=0)),
    )
    order = pd.Index(actual.samples).get_indexer(expected.samples)
    np.testing.assert_allclose(actual.L1.H[:, order], expected.L1.H, atol=1e-8)


def test_shared_and_private_factors():
    def measure(rng, seed):
        scores = draw_factor(rng, 4, SAMPLE_COUNT)
        counts = [
            rng.poisson(scale_to_mean(draw_factor(rng, row_count, 3) @ scores[rows], 3))
            for row_count, rows in ((100, [0, 1, 2]), (60, [0, 1, 3]))
        ]
        first, second = (rml.factor_input(matrix, name) for matrix, name in zip(counts, "ab", strict=True))
        shared = rml.nmf_layer(rml.factor_shared(first, second), 2)
        model = fit_output(
            rml.factor_add(shared, rml.nmf_layer(first, 1), rml.nmf_layer(second, 1)), loss="poisson"
        )
        assert_objective_never_rises(model)
        pairs = zip(np.split(scores, [2, 3]), model.layers.values(), strict=True)
        ratio = (model.prod("a").sum() + model.prod("b").sum()) / sum(map(np.sum, counts))
        return *(measure_recovery(truth, layer.scores) for truth, layer in pairs), ratio

    *recoveries, total_ratio = compute_medians(measure)
    assert min(recoveries) >= 0.9
    assert abs(total_ratio - 1) <= 0.02


def test_batch_multiplies_a_count_mean():
    def measure(rng, seed):
        batch, effects = np.arange(SAMPLE_COUNT) % 2, rng.normal(size=150)
        means = (
            draw_factor(rng, 150, 3) @ draw_factor(rng, 3, SAMPLE_COUNT) * np.exp(np.outer(effects, batch))
        )
        counts = rml.factor_input(
            draw_negative_binomial(rng, scale_to_mean(means, 2), 5), "counts", loss="nb"
        )
        model = fit_output(rml.nmf_layer(rml.factor_condition(counts, batch), 4))
        assert_objective_never_rises(model)
        proportions = (model.L1.H / np.maximum(model.L1.H.sum(axis=0), 1e-300)).T
        residuals = batch - proportions @ np.linalg.lstsq(proportions, batch)[0]
        return 1 - residuals.var() / batch.var(), np.corrcoef(
            effects, model.L1.coefficients["counts"].iloc[:, 0]
        )[0, 1]

    r_squared, correlation = compute_medians(measure)
    assert r_squared <= 0.1
    assert correlation >= 0.93


def test_covariates_add_to_a_gaussian_mean():
    def measure(rng, seed):
        scores, effects = draw_factor(rng, 3, SAMPLE_COUNT), rng.normal(0, 5, (150, 2))
        covariates = np.column_stack([np.arange(SAMPLE_COUNT) % 2, rng.normal(size=SAMPLE_COUNT)])
        means = (
            scale_to_mean(draw_factor(rng, 150, 3) @ scores, 3)
            + effects @ (covariates - covariates.mean(axis=0)).T
        )
        model = fit_output(
            rml.nmf_layer(rml.factor_condition(rml.factor_input(rng.normal(means, 0.5), "x"), covariates), 3)
        )
        assert_objective_never_rises(model)
        correlation = np.corrcoef(effects.ravel(), model.L1.coefficients["x"].to_numpy().ravel())[0, 1]
        return measure_recovery(scores, model.L1.scores), correlation

    assert compute_medians(measure).min() >= 0.98


def compute_deviance(counts, means):
    return 2 * np.sum(xlogy(counts, counts) - xlogy(counts, means) - counts + means)


def test_two_layers_are_fitted_jointly():
    def measure(rng, seed):
        coarse = draw_factor(rng, 2, SAMPLE_COUNT)
        fine = np.repeat(coarse, 3, axis=0) * rng.gamma(2, 0.5, (6, SAMPLE_COUNT))
        counts = rng.poisson(scale_to_mean(draw_factor(rng, 150, 6) @ fine, 5))
        lower = rml.nmf_layer(rml.factor_input(counts), 6, name="fine")
        model = fit_output(rml.nmf_layer(lower, 2, name="coarse"), loss="poisson")
        assert_objective_never_rises(model)
        reference = rml.nmf(counts, 2, loss="poisson", seed=1)
        ratio = compute_deviance(counts, model.prod()) / compute_deviance(counts, reference.prod())
        return measure_recovery(fine, model.fine.scores), measure_recovery(coarse, model.coarse.scores), ratio

    fine_recovery, coarse_recovery, deviance_ratio = compute_medians(measure)
    assert fine_recovery >= 0.95
    assert coarse_recovery >= 0.85
    assert deviance_ratio <= 1.01
