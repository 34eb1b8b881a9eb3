"""Counts with planted classes and batches."""

from functools import cache

import numpy as np

import rcppml_py as rml

SAMPLE_COUNT = 600
CLASSES = np.arange(SAMPLE_COUNT) % 3
BATCHES = np.arange(SAMPLE_COUNT) // 3 % 2


@cache
def simulate_planted_counts():
    """200 x 600, with a factor for each class and one for the batch."""
    rng = np.random.default_rng(0)
    w, h = rng.gamma(0.5, 1, (200, 4)), rng.gamma(2, 0.25, (4, SAMPLE_COUNT))
    h[CLASSES, np.arange(SAMPLE_COUNT)] += 2
    h[3] = 2 * BATCHES
    counts = rng.poisson(w @ h).astype(float)
    counts.flags.writeable = False
    return counts


@cache
def fit_planted_model():
    return rml.nmf(simulate_planted_counts(), 4, seed=1)


def withhold_odd_labels(labels):
    return [None if index % 2 else label for index, label in enumerate(labels)]
