import pickle

import numpy as np
import pytest

import rcppml_py as rml

DATA = np.random.default_rng(0).poisson(3, (12, 9)).astype(np.float64)


@pytest.mark.parametrize("method", ["predict", "reconstruct", "variance_explained"])
def test_svd_methods_can_be_pickled(method):
    original, arguments = getattr(rml.svd(DATA, 2), method), [DATA] if method == "predict" else []
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(original))(*arguments), original(*arguments))


def test_signed_normal_equations_with_l1_are_a_lasso():
    actual = rml.nnls(a=np.diag([2.0, 4.0, 1.0]), b=np.array([3.0, -2.5, 0.2]), L1=0.5, nonneg=False)
    np.testing.assert_allclose(actual.ravel(), [1.25, -0.5, 0], atol=1e-9)


def test_positional_argument_after_a_named_matrix_is_the_next_parameter():
    np.testing.assert_array_equal(rml.nmf(2, A=DATA, seed=1).w, rml.nmf(DATA, 2, seed=1).w)
    np.testing.assert_array_equal(rml.bipartition(1e-3, A=DATA).v, rml.bipartition(DATA, 1e-3).v)


def test_older_argument_of_a_composite_function_raises():
    with pytest.raises(TypeError, match="has no argument mask_zeros"):
        rml.consensus_nmf(DATA, 2, mask_zeros=True)


@pytest.mark.filterwarnings("ignore:.*Poisson limit")
@pytest.mark.parametrize("dispersion", ["per_row", "per_col", "global"])
def test_non_integer_sample_does_not_change_the_other_gp_scores(dispersion):
    counts = np.random.default_rng(1).negative_binomial(1, 0.2, (40, 12)).astype(np.float64)
    model, batch = rml.nmf(counts, 2, loss="gp", dispersion=dispersion, seed=1), counts.copy()
    batch[:, 0] *= 0.37
    expected, actual = model.predict(counts), model.predict(batch)
    np.testing.assert_allclose(actual.h[:, 1:], expected.h[:, 1:], atol=1e-4 * expected.h.max())
    assert (model.d @ actual.h[:, 0]) / (model.d @ expected.h[:, 0]) == pytest.approx(0.37, rel=0.35)


def test_k_max_without_automatic_rank_raises():
    with pytest.raises(ValueError, match="k_max"):
        rml.svd(DATA, 2, k_max=5)


def test_test_seed_of_zero_selects_the_split_of_cv_seed_zero():
    model = rml.nmf(DATA, 2, seed=1, test_fraction=0.2, cv_seed=0)
    assert model.evaluate(DATA, eval_set="test", test_seed=0) == pytest.approx(model.test_loss)
