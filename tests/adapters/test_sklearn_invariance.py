"""scikit-learn's conventions for `random_state` and for the independence of samples."""

import numpy as np
import pytest
from scipy import sparse

pytest.importorskip("sklearn")

from rcppml_py.sklearn import NMF


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    mean = rng.gamma(1, 1, (40, 3)) @ rng.gamma(1, 1, (3, 30)) * rng.gamma(3, 1 / 3, (40, 30))
    return rng.poisson(mean + 0.5).astype(float)


def test_default_random_state_is_numpy_global(counts):
    components = []
    for seed in 0, 0, 1:
        np.random.seed(seed)  # noqa: NPY002
        components.append(NMF(3, max_iter=3).fit(counts).components_)
    np.testing.assert_array_equal(components[0], components[1])
    assert not np.array_equal(components[0], components[2])


@pytest.mark.filterwarnings("ignore:.*integer")
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize(
    "parameters",
    [{}, {"mask_zeros": True}, {"nmf_options": {"sparse": True}}, {"loss": "gp"}, {"loss": "nb"}],
    ids=str,
)
def test_scores_are_independent_of_batch(counts, parameters, convert):
    estimator = NMF(3, random_state=0, max_iter=8, **parameters).fit(counts)
    batch = np.vstack([np.zeros(30), np.full(30, np.nan), counts[0], counts[1] * 0.37])
    expected = estimator.transform(convert(batch))
    actual = np.vstack([estimator.transform(convert(sample[None])) for sample in batch])
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)
