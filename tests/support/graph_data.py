"""Data with planted factors for the factor graphs, and the recovery of their scores."""

import numpy as np
from scipy.optimize import linear_sum_assignment

import rcppml_py as rml
from rcppml_py._graph.nodes import InputNode

SAMPLE_COUNT = 200


def draw_factor(rng, *shape):
    return rng.gamma(0.5, 2, shape)


def scale_to_mean(means, mean):
    return means * mean / means.mean()


def draw_negative_binomial(rng, means, size):
    return rng.poisson(means * rng.gamma(size, 1 / size, means.shape)).astype(float)


def measure_recovery(true_scores, scores):
    """The minimum correlation of the true score rows with their optimally matched fitted rows."""
    count = len(true_scores)
    correlations = np.nan_to_num(np.corrcoef(true_scores, np.asarray(scores))[:count, count:])
    return correlations[linear_sum_assignment(correlations, maximize=True)].min()


def simulate_rna_and_protein(seed, is_complementary=True):
    """With `is_complementary` each input has two equal loadings, and the RNA's depth varies."""
    rng = np.random.default_rng(seed)
    scores, w_rna, w_protein = (
        draw_factor(rng, 4, SAMPLE_COUNT),
        draw_factor(rng, 150, 4),
        draw_factor(rng, 20, 4),
    )
    depth = np.exp(rng.normal(0, 0.7 * is_complementary, SAMPLE_COUNT))
    if is_complementary:
        w_rna[:, 1], w_protein[:, 3] = w_rna[:, 0], w_protein[:, 2]
    rna = draw_negative_binomial(rng, scale_to_mean(w_rna @ scores * depth, 2), 2)
    protein_means = scale_to_mean(w_protein @ scores, 100)
    return scores, rna, rng.normal(protein_means, 30), protein_means


def fit_output(output, **config):
    inputs = output.list_nodes(InputNode)
    return rml.fit(rml.factor_net(inputs, output, rml.factor_config(**{"seed": 1} | config)))


def assert_objective_never_rises(model):
    history = model.objective_history
    assert (np.diff(history) <= 1e-12 * abs(history[0])).all()
