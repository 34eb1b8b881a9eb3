import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import rcppml_py as rml
from rcppml_py.sklearn import NMF, DepthResiduals


class IntegerInputDepthResiduals(DepthResiduals):
    """scikit-learn's checks pass integers to an estimator that is tagged as categorical."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags


def get_failed_checks(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    assert sum(result["status"] == "passed" for result in results) > 10
    return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


@pytest.fixture(scope="module")
def cells(pbmc_mini):
    subset = pbmc_mini[:100, :90]
    return pd.DataFrame(subset.toarray().T, subset.colnames, subset.rownames)


@pytest.mark.filterwarnings("ignore:.*(whole|integer)")
@pytest.mark.parametrize("loss", ["mse", "gp", "nb", "tweedie", "gamma", "inverse_gaussian"])
@pytest.mark.filterwarnings("ignore:.*values are negative")  # some checks fit centred data
def test_nmf_passes_check_estimator(loss):
    assert not get_failed_checks(NMF(loss=loss, mask_zeros=loss in ("gamma", "inverse_gaussian")))


def test_depth_residuals_fail_only_checks_with_non_integer_input():
    failed_checks = get_failed_checks(DepthResiduals())
    assert failed_checks
    for name, error in failed_checks.items():
        assert "be integers" in f"{error} {error.__cause__}", name
    # After rounding, the samples of some checks have equal totals, so the slope is unidentifiable.
    assert not get_failed_checks(IntegerInputDepthResiduals(slope="offset"))


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_nmf_estimator_equals_fit_of_transpose(cells, loss):
    estimator, model = NMF(3, loss=loss, random_state=4), rml.nmf(cells.T, 3, loss=loss, seed=4)
    scores = estimator.fit_transform(cells)
    np.testing.assert_allclose(estimator.components_, model.w.T)
    np.testing.assert_allclose(estimator.inverse_transform(scores), model.prod().T)
    np.testing.assert_allclose(estimator.transform(cells), model.predict(cells.T).h.T * model.d)
    assert estimator.model_.rownames == list(cells.columns)
    from_sparse = NMF(3, loss=loss, random_state=4).fit_transform(sparse.csr_matrix(cells))
    np.testing.assert_allclose(from_sparse, scores, rtol=1e-5, atol=1e-6)
    assert estimator.score(cells) > NMF(1, loss=loss, random_state=4).fit(cells).score(cells)


@pytest.mark.parametrize("options", [{"L2": 0.5}, {"max_iter": 2}, {"nmf_options": {"compat": "R"}}], ids=str)
def test_fit_transform_equals_transform_when_training_scores_differ(cells, options):
    estimator = NMF(3, random_state=0, **options)
    np.testing.assert_array_equal(estimator.fit_transform(cells), estimator.transform(cells))


def test_options_and_random_state(cells):
    first, repeated, other = (NMF(random_state=np.random.RandomState(n)).fit(cells) for n in (0, 0, 1))
    assert first.loss_ == repeated.loss_ != other.loss_
    unit_norm_components = NMF(nmf_options={"norm": "L2"}).fit(cells).components_
    np.testing.assert_allclose(np.linalg.norm(unit_norm_components, axis=1), 1)


@pytest.mark.parametrize("estimator", [NMF(), DepthResiduals()], ids=repr)
def test_streamed_matrix_raises(cells, estimator):
    with pytest.raises(TypeError, match="to_memory"):
        estimator.fit(rml.stream(cells.T))


def test_new_cells_use_fitted_depth_scale(cells):
    train, new = cells[:60], cells[60:].copy()
    expected = rml.nb_depth_model(train.T).residuals(new.T, type="pearson", clip=4).T
    new.iloc[0] = expected[0] = 0
    fitted = DepthResiduals(clip=4).fit(pd.concat([train, new[:1]]))
    np.testing.assert_allclose(fitted.transform(new), expected)


@pytest.mark.parametrize(
    "steps",
    [[NMF(loss="nb", max_iter=15)], [DepthResiduals(clip=5), NMF(nonneg=False)]],
    ids=["nb", "residuals"],
)
def test_grid_search_recovers_true_classes(steps):
    rng, labels = np.random.default_rng(0), np.arange(90) % 3
    means = rng.gamma(2, 2, (3, 40))[labels] * rng.lognormal(0, 0.3, (90, 1))
    counts = pd.DataFrame(rng.poisson(means)).add_prefix("gene").add_prefix("cell", axis=0)
    pipeline = make_pipeline(*steps, StandardScaler(), LogisticRegression()).set_output(transform="pandas")
    grid = {"nmf__n_components": [1, 3], "nmf__random_state": [0]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(counts, labels)
    assert search.best_params_["nmf__n_components"] == 3
    assert search.best_score_ > 0.95
    scores = search.best_estimator_[:-1].transform(counts)
    assert (list(scores), list(scores.index)) == (["nmf0", "nmf1", "nmf2"], list(counts.index))


def test_tweedie_power_does_not_affect_another_loss():
    values = np.random.default_rng(0).gamma(2, size=(12, 6))
    actual, expected = (NMF(2, random_state=0, tweedie_power=power).fit(values) for power in (1.3, None))
    np.testing.assert_array_equal(actual.components_, expected.components_)
