"""The contract of whole fits: every back end gives the in-memory CPU's result, and keeps the factors."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import laplacian

import rcppml_py as rml
from rcppml_py import _core

RANK = 3
CHAIN = laplacian(sparse.diags_array([np.ones(49), np.ones(49)], offsets=[-1, 1]))
MASK = sparse.csc_array(np.random.default_rng(1).random((70, 50)) < 0.15)
CASES = {
    "mse": {},
    "poisson": {"loss": "poisson"},
    "gp": {"loss": "gp"},
    "nb": {"loss": "nb"},
    "nb per column": {"loss": "nb", "dispersion": "per_col"},
    "nb global": {"loss": "nb", "dispersion": "global"},
    "tweedie": {"loss": "tweedie"},
    "gamma": {"loss": "gamma", "mask": "zeros"},
    "inverse_gaussian": {"loss": "inverse_gaussian", "mask": "zeros"},
    "nb with row dropout": {"loss": "nb", "zi": "row"},
    "gp with column dropout": {"loss": "gp", "zi": "col"},
    "masked mse": {"mask": MASK},
    "masked nb": {"loss": "nb", "mask": MASK},
    "mse hold-out": {"test_fraction": 0.1, "patience": 0},
    "nb hold-out": {"loss": "nb", "test_fraction": 0.1, "patience": 0},
    "L1 and L2": {"L1": 0.02, "L2": 0.01},
    "poisson L1 and L2": {"loss": "poisson", "L1": 0.1, "L2": 0.01},
    "signed": {"nonneg": False},
    "robust mse": {"robust": True},
    "robust nb": {"loss": "nb", "robust": True},
    "L21 and angular": {"L21": 0.1, "angular": 0.05},
    "graph": {"graph_H": CHAIN, "graph_lambda": (0, 0.01)},
    "target": {"target_H": np.ones((RANK, 50)), "target_lambda": (0, 0.01)},
    "upper bound": {"upper_bound": 0.06},
    "projective": {"projective": True},
    "single-precision mse": {"precision": "float32"},
    "single-precision nb": {"loss": "nb", "precision": "float32"},
}


def get_arguments(backend, case):
    # With so few columns their leverages cost a cluster one round trip for each row.
    if backend.name == "dask" and case == "nb per column":
        pytest.skip("too slow on a cluster")
    return {"seed": 1, "tol": 0, "maxit": 3 if backend.name == "dask" else 10, **CASES[case]}


@pytest.mark.parametrize("case", CASES)
def test_fit_matches_the_cpu_and_is_reproducible(backend, counts, case):
    arguments, matrix = get_arguments(backend, case), sparse.csc_array(counts)
    expected = rml.nmf(counts, RANK, resource="cpu", threads=1, **arguments)
    actual = backend.fit(matrix, RANK, **arguments)
    assert np.linalg.norm(actual.prod() - expected.prod()) <= 1e-3 * np.linalg.norm(expected.prod())
    assert actual.misc.loss == pytest.approx(expected.misc.loss, rel=1e-4)
    repeated = backend.fit(matrix, RANK, **arguments)
    np.testing.assert_array_equal(repeated.prod(), actual.prod())


@pytest.mark.parametrize("case", CASES)
def test_iterations_transfer_no_arrays(backend, counts, case, monkeypatch):
    if backend.name == "dask":
        pytest.skip("test_cluster.py measures the messages themselves")
    fit_model, stages = _core.fit_model, []

    def fit_and_count(data, model, options, observe=None):
        transfer_counts = []
        stages.append(transfer_counts)

        def count_transfers(iteration, loss):
            is_done = observe is not None and observe(iteration, loss)
            if iteration:
                transfer_counts.append(data.backend.transfer_count)
            return is_done

        return fit_model(data, model, options, count_transfers)

    monkeypatch.setattr(_core, "fit_model", fit_and_count)
    backend.fit(sparse.csc_array(counts), RANK, **get_arguments(backend, case))
    assert len(stages[-1]) == 10
    assert len(set(stages[-1])) == 1


def test_default_fit_with_both_starts_matches_the_cpu(backend, counts):
    expected = rml.nmf(counts, RANK, loss="nb", seed=2, resource="cpu")
    actual = backend.fit(sparse.csr_array(counts), RANK, loss="nb", seed=2)
    assert actual.misc.loss == pytest.approx(expected.misc.loss, rel=1e-4)


@pytest.mark.filterwarnings("ignore:the highest rank tried")
def test_rank_table_matches_the_cpu(backend, counts):
    expected = rml.nmf(counts, [2, 3], seed=1, maxit=10, resource="cpu")
    actual = backend.fit(counts, [2, 3], seed=1, maxit=10)
    np.testing.assert_allclose(actual["test_mse"], expected["test_mse"], rtol=1e-4)


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_projections_match_the_cpu(backend, counts, loss):
    model, stored = rml.nmf(counts, RANK, loss=loss, seed=1, resource="cpu"), backend.store(counts)
    expected, actual = model.predict(counts, resource="cpu"), model.predict(stored, resource=backend.resource)
    np.testing.assert_allclose(actual.h, expected.h, atol=1e-4 * expected.h.max())
    expected = rml.nnls(w=model.w, A=counts, loss=loss, resource="cpu")
    actual = rml.nnls(w=model.w, A=stored, loss=loss, resource=backend.resource)
    np.testing.assert_allclose(actual, expected, atol=1e-4 * expected.max())


def test_pca_matches_numpy(backend, counts):
    actual = rml.pca(backend.store(counts), RANK, resource=backend.resource)
    expected = np.linalg.svd(counts - counts.mean(axis=1, keepdims=True), compute_uv=False)
    np.testing.assert_allclose(actual.d, expected[:RANK], rtol=1e-4)
