"""Model summaries and simulators. test_nmf_compat.py compares them with R."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from synthetic_data import relative_error, simulate_data

import rcppml_py as rml

MODEL = rml.nmf(simulate_data("mse", mean=3, rank=4), 4, seed=1, L2=(0, 1e-4))


@pytest.mark.parametrize("method", ["cosine", "cor"])
def test_align_inverts_permutation(method):
    np.testing.assert_array_equal(rml.align(MODEL[[1, 2, 3, 0]], MODEL, method).w, MODEL.w)


def test_transpose_swaps_penalty_pairs():
    assert MODEL.t().L2 == (1e-4, 0)


def test_summary_accepts_any_grouping():
    labels = pd.Categorical(["z"] + ["a"] * 38 + [None], categories=["z", "unused", "a"])
    table = MODEL[0].summary(labels, "mean")
    assert table["group"].tolist() == ["z", "a"]
    assert table["stat"].tolist() == pytest.approx([MODEL.h[0, 0], MODEL.h[0, 1:39].mean()])
    assert rml.summary(MODEL, ["all"] * 60)["stat"].tolist() == pytest.approx([1] * 4)
    for arguments, message in (((["a"] * 40, "foo"), "stat"), ((["a"] * 7,), "7 labels")):
        with pytest.raises(ValueError, match=message):
            MODEL.summary(*arguments)


def test_names_select_summary_axis_of_square_model():
    model = rml.NMFModel([[1], [2]], [1], [[3, 4]], rownames=["g", "h"], colnames=["c", "d"])
    for index, expected in ((["h", "g"], [2, 1]), (["d", "c"], [4, 3]), (None, [3, 4])):
        assert model.summary(pd.Series(["a", "b"], index))["stat"].tolist() == expected


def test_align_raises_on_duplicate_names():
    first, second = (rml.NMFModel(np.ones((3, 1)), [1], [[1]], rownames=list(x)) for x in ("aab", "baa"))
    with pytest.raises(ValueError, match="'a' is repeated"):
        rml.align(first, second)


def test_cosine_accepts_vectors_and_matrices():
    matrix, vector = np.array([[3.0, 0, 4], [4, 0, -3]]), np.array([30.0, 40])
    for actual in (
        rml.cosine(vector, matrix),
        rml.cosine(sparse.csc_array(matrix), vector),
        rml.cosine(matrix)[0],
    ):
        np.testing.assert_allclose(actual, [1, 0, 0], atol=1e-15)
    assert rml.cosine(vector, -vector) == pytest.approx(-1)
    assert np.isnan(rml.cosine(vector, vector * 0))
    with pytest.raises(ValueError, match="y is required"):
        rml.cosine(vector)


def test_matching_accepts_negative_and_constant_costs():
    assert dict(rml.bipartiteMatch([[-1, -5], [-4, 0]]))["cost"] == -9
    assert rml.bipartiteMatch(np.ones((3, 3))).assignment.tolist() == [0, 1, 2]


def test_simulators_validate_shape_and_apply_sigma():
    with pytest.raises(ValueError, match="do not fit"):
        rml.simulateNMF(3, 10, 4)
    assert np.linalg.matrix_rank(rml.simulateSwimmer().toarray()) == 13
    assert (
        rml.simulateSwimmer(2, "gaussian", 5, seed=1).sum()
        > 2 * rml.simulateSwimmer(2, "gaussian", seed=1).sum()
    )


@pytest.mark.parametrize(("loss", "theta"), [("gp", 0.5), ("nb", 4)])
def test_simulated_counts_have_requested_parameters(loss, theta):
    dropout = np.linspace(0, 0.5, 200)
    truth = rml.simulate_counts(
        300, 200, 2, mean=8, loss=loss, theta=theta, dropout=dropout, zi="col", seed=1
    )
    model = rml.nmf(truth.A, 2, loss=loss, dispersion="global", zi="col", seed=1)
    assert (truth.w * truth.d @ truth.h).mean() == pytest.approx(8)
    assert relative_error(model.prod(), truth.w * truth.d @ truth.h) < 0.12
    assert model.theta[0] == pytest.approx(theta, rel=0.1)
    assert np.abs(model.pi_col - dropout).mean() < 0.03
