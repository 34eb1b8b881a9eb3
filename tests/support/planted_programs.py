"""Simulated cells with identity and activity programs, and scores of their recovery."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

IDENTITY_COUNT, ACTIVITY_COUNT = 6, 2
_TYPE_PROBABILITIES = 0.3, 0.25, 0.2, 0.13, 0.1, 0.02
_ACTIVE_TYPES = (0, 1), (1, 2, 3)
_NB_SIZE = 10


@dataclass(frozen=True)
class PlantedPrograms:
    counts: sparse.csc_array
    w: np.ndarray  # each column sums to 1
    usage: np.ndarray  # cells x programs
    cell_types: np.ndarray
    markers: np.ndarray  # programs x marker indices


def simulate_programs(seed, gene_count=1500, cell_count=1500, depth=1500, marker_count=50, fold_change=5):
    """With `fold_change=1` all programs are equal, so the mean has rank 1."""
    random, k = np.random.default_rng(seed), IDENTITY_COUNT + ACTIVITY_COUNT
    w = np.tile(random.lognormal(0, 1.6, (gene_count, 1)), k)
    expressed = np.flatnonzero(w[:, 0] > np.median(w[:, 0]))
    markers = random.choice(expressed, (k, marker_count), replace=False)
    w[markers, np.arange(k)[:, None]] *= fold_change ** random.normal(1, 0.15, markers.shape)
    w /= w.sum(axis=0)
    cell_types = random.choice(IDENTITY_COUNT, cell_count, p=_TYPE_PROBABILITIES)
    usage = np.zeros((cell_count, k))
    for program, types in enumerate(_ACTIVE_TYPES, IDENTITY_COUNT):
        is_active = np.isin(cell_types, types) & (random.random(cell_count) < 0.25)
        usage[:, program] = is_active * random.uniform(0.1, 0.45, cell_count)
    usage[np.arange(cell_count), cell_types] = 1 - usage.sum(axis=1)
    means = w @ usage.T * (depth * random.lognormal(0, 0.35, cell_count))
    counts = random.negative_binomial(_NB_SIZE, _NB_SIZE / (_NB_SIZE + means))
    return PlantedPrograms(sparse.csc_array(counts, dtype=float), w, usage, cell_types, markers)


def compute_usage(model):
    scores = model.h.T * model.d
    return scores / scores.sum(axis=1, keepdims=True)


def match_usages(expected, actual):
    """For each column of `expected`, its matched column of `actual` and their correlation."""
    correlations = np.corrcoef(expected.T, actual.T)[: expected.shape[1], expected.shape[1] :]
    rows, columns = linear_sum_assignment(correlations, maximize=True)
    return columns, correlations[rows, columns]


def score_markers(planted, model, table):
    """The top-list precision, the count of true calls, and the false fraction at an FDR of 5%."""
    factors = match_usages(planted.usage, compute_usage(model))[0]
    precisions, true_count = [], 0
    for markers, factor in zip(planted.markers, factors, strict=True):
        rows = table[table["factor"] == model.factor_names[factor]]
        is_marker = rows["feature"].isin(markers)
        precisions.append(is_marker.iloc[: len(markers)].mean())
        true_count += int((is_marker & (rows["fdr"] < 0.05)).sum())
    return np.mean(precisions), true_count, 1 - true_count / max((table["fdr"] < 0.05).sum(), 1)


def simulate_donor_usage(random, design, donor_count, factor_count=4, effect=0.0):
    """Usages, a covariate and donors. `design` is "groups", "unbalanced", "paired" or "numeric"."""
    donors = np.repeat(np.arange(donor_count), random.integers(10, 120, donor_count))
    covariate = {
        "groups": donors % 2 == 0,
        "unbalanced": donors % 3 == 0,
        "paired": random.random(len(donors)) < 0.5,
        "numeric": random.normal(size=donor_count)[donors],
    }[design]
    logits = random.normal(0, 0.5, (donor_count, factor_count))[donors]
    if design == "paired":  # each donor has a different response, with a mean of 0
        logits += random.normal(0, 0.2, (donor_count, factor_count))[donors] * (2 * covariate[:, None] - 1)
    logits[:, 0] += effect * covariate
    weights = random.gamma(0.5, np.exp(logits))
    return weights / weights.sum(axis=1, keepdims=True), covariate, donors
