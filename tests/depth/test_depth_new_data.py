"""The training depths and covariates are reused only for the training matrix."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from depth_cases import simulate_depth_counts
from fixture_paths import SAVED_MODEL_DIRECTORY
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import rcppml_py as rml
from rcppml_py import _core

BATCH = np.resize(list("ab"), 40)
DEPTH = np.geomspace(0.5, 2, 40)


def simulate_rarefied(seed):
    return np.random.default_rng(seed).multinomial(300, np.arange(1, 16) / 120, 40).T


def move_counts(counts):
    """Changes 4 entries, and preserves every row sum and column sum."""
    result = counts.copy()
    result[-2:, :2] += [[1, -1], [-1, 1]]
    return result


def remove_checksum(model):
    """Round trip through a pickle without the checksum attribute, as release 0.2.1 wrote it."""
    training = replace(model.training)
    del vars(training)["checksum"]
    return pickle.loads(pickle.dumps(replace(model, training=training)))


COUNTS = simulate_rarefied(0)
NEW_COUNTS = {"resampled": simulate_rarefied(1), "reordered": COUNTS[:, ::-1], "edited": move_counts(COUNTS)}


@pytest.fixture(params=["fitted", "saved", "without_checksum"])
def fit_model(request, tmp_path):
    def fit(*arguments, **options):
        model = rml.nb_depth_model(*arguments, **options)
        if request.param == "saved":
            model.save(tmp_path / "model.npz")
            return rml.load(tmp_path / "model.npz")
        return remove_checksum(model) if request.param == "without_checksum" else model

    return fit


@pytest.mark.parametrize("new_counts", NEW_COUNTS.values(), ids=NEW_COUNTS)
def test_new_counts_with_equal_totals_require_covariates_and_depth(fit_model, new_counts):
    assert_array_equal(new_counts.sum(axis=0), COUNTS.sum(axis=0))
    with_covariates, with_depth = fit_model(COUNTS, None, "offset", BATCH), fit_model(COUNTS, DEPTH)
    for model, message in (
        (with_covariates, "covariates is missing the model's columns"),
        (with_depth, "depth is required"),
    ):
        for method in model.residuals, model.logpmf, model.residual_blocks:
            with pytest.raises(ValueError, match=message):
                method(new_counts)
        for test in model.test_slope, model.test_curvature:
            with pytest.raises(ValueError, match="fitted to"):
                test(new_counts)


def test_new_counts_use_supplied_covariates(fit_model):
    model = fit_model(COUNTS, slope="offset", covariates=BATCH, alpha=0)
    new_counts, new_batch = NEW_COUNTS["resampled"], BATCH[::-1]
    mean = np.column_stack([COUNTS[:, level == BATCH].mean(axis=1) for level in new_batch])
    expected = stats.poisson.logpmf(new_counts, mean)
    assert_allclose(model.logpmf(new_counts, covariates=new_batch), expected, rtol=1e-7)


@pytest.mark.parametrize("scale", [1, 2**30])
def test_training_counts_are_recognized_in_every_storage(fit_model, scale):
    counts = COUNTS * scale
    model = fit_model(counts, DEPTH, covariates=BATCH)
    expected = model.residuals(counts, DEPTH, covariates=BATCH)
    for data in (
        counts,
        np.asfortranarray(counts, np.float32),
        pd.DataFrame(counts).add_prefix("cell"),
        sparse.csr_matrix(counts),
        sparse.csc_array(counts.astype(float)),
        sparse.coo_array(counts),
        rml.stream(sparse.csc_array(counts), panel_cols=7),
    ):
        assert_array_equal(model.residuals(data), expected)


@pytest.mark.parametrize("instruction_set", _core.instruction_sets())
def test_model_without_checksum_recognizes_degenerate_genes(instruction_set, use_instruction_set):
    counts, depth, _ = simulate_depth_counts(0, genes=500, cells=40, log_means=(-5, 2))
    model = remove_checksum(rml.nb_depth_model(counts, depth, covariates=BATCH))
    assert {"all_zero", "infinite_slope", "unstable_slope"} <= set(model.status)
    use_instruction_set(instruction_set)
    assert_array_equal(model.residuals(counts), model.residuals(counts, depth, covariates=BATCH))


def test_version_1_file_rejects_new_counts_with_equal_totals(pbmc_mini):
    model = rml.load(SAVED_MODEL_DIRECTORY / "depth-1.npz")
    counts = pbmc_mini[:12, :40].toarray()
    assert_allclose(model.logpmf(counts).sum(axis=1), model.loglik, rtol=1e-6)
    with pytest.raises(ValueError, match="covariates is missing the model's columns"):
        model.logpmf(np.random.default_rng(0).permuted(counts, axis=0))
