"""Guided NMF and assessment under compat="R": R's recorded results, and behavior that they do not cover."""

import numpy as np
import pandas as pd
import pytest
import r_reference
from guided_data import BATCHES, CLASSES, fit_planted_model, simulate_planted_counts

import rcppml_py as rml


@pytest.mark.parametrize(
    "case", [case["name"] for case in r_reference.load_reference("guided")["cases"] if case["expect"]]
)
def test_guided_matches_r_reference(case):
    r_reference.assert_case_matches("guided", case)


def test_model_selects_its_mode():
    model = rml.nmf(simulate_planted_counts(), 4, seed=1, maxit=3, compat="R")
    refined = rml.refine(model, labels=CLASSES)
    np.testing.assert_array_equal(refined.d, model.d)
    np.testing.assert_array_equal(
        rml.compute_target(model, CLASSES), rml.compute_target(model.h, CLASSES, compat="R")
    )
    assert rml.assess(refined, CLASSES, metrics="ari").params.n_samples == 600
    with pytest.raises(ValueError, match="label leakage"):
        rml.assess(refined, CLASSES, metrics="ari", compat="default")


def test_ignored_batch_warns():
    h = fit_planted_model().h
    with pytest.warns(UserWarning, match="batch has no effect"):
        actual = rml.refine(h, labels=CLASSES, batch=BATCHES, cycles=2, compat="R")
    np.testing.assert_array_equal(actual, rml.refine(h, labels=CLASSES, compat="R"))
    with pytest.raises(ValueError, match="needs labels"):
        rml.refine(h, batch=BATCHES, compat="R")


def test_tied_scores_rank_the_earlier_sample_higher():
    labels = np.repeat([0, 1], 10)
    result = rml.classify_logistic(np.ones((20, 1)), labels, test_idx=[0, 1, 10, 11], compat="R")
    assert result.per_class_auc.tolist() == [1, 0]


def test_svd_is_scored_by_feature():
    decomposition = rml.svd(simulate_planted_counts(), 3, seed=1)
    assert rml.assess(decomposition, CLASSES[:200], metrics="ari", compat="R").params.n_samples == 200
    with pytest.raises(ValueError, match="600 values, but there are 200"):
        rml.assess(decomposition, CLASSES, metrics="ari", compat="R")


def test_unused_categories_are_dropped():
    h, labels = fit_planted_model().h, pd.Categorical(CLASSES, categories=[7, 0, 1, 2])
    np.testing.assert_array_equal(*(rml.compute_target(h, x, compat="R") for x in (labels, CLASSES)))
    assert rml.classify_embedding(h.T, labels, seed=1, compat="R").macro_f1 > 0.97
