"""The fitted means, losses and hold-outs of graphs, against direct computations and `nmf`."""

import numpy as np
import pandas as pd
import pytest
from graph_data import draw_factor, fit_output
from sklearn.metrics import mean_tweedie_deviance

import rcppml_py as rml

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(draw_factor(RNG, 40, 3) @ draw_factor(RNG, 3, 80))
MASK = RNG.random(COUNTS.shape) < 0.2


def test_private_scores_include_the_sample_scale():
    counts = pd.DataFrame(rml.data("pbmc_mini").toarray()[:400]).add_prefix("cell").iloc[:, ::2]
    first, second = counts[::2], counts[1::2].loc[:, np.arange(counts.shape[1]) % 5 > 0]
    inputs = rml.factor_input(first, "a", loss="poisson"), rml.factor_input(second, "b", loss="poisson")
    shared, private = rml.nmf_layer(rml.factor_shared(*inputs), 2), rml.nmf_layer(inputs[1], 2)
    model = fit_output(rml.factor_add(shared, private), maxit=40, tol=0)
    mean, is_absent = model.prod("b"), ~counts.columns.isin(second.columns)
    scale = np.asarray(model.L1.sample_scale["b"])
    assert scale.min() < 0.01
    np.testing.assert_allclose(mean, model.L1.W["b"] @ model.L1.scores * scale + model.L2.W @ model.L2.scores)
    assert mean[:, ~is_absent].sum() == pytest.approx(second.to_numpy().sum(), rel=1e-3)
    assert mean[:, is_absent].sum() == pytest.approx(counts.to_numpy()[1::2, is_absent].sum(), rel=0.5)
    predicted = model.predict({"a": first, "b": second})["L2"]
    assert np.linalg.norm(predicted - model.L2.H) < 0.1 * np.linalg.norm(model.L2.H)


def test_tweedie_fit_matches_nmf():
    joint = fit_output(rml.nmf_layer(rml.factor_input(COUNTS, loss="tweedie", weight=2), 3))
    actual, expected = (
        mean_tweedie_deviance(COUNTS.ravel(), model.prod().ravel() + 1e-10, power=1.5)
        for model in (joint, rml.nmf(COUNTS, 3, loss="tweedie", seed=1))
    )
    assert actual <= 1.01 * expected


@pytest.mark.parametrize("options", [{"L2": 0.5}, {"mask": MASK}, {"robust": True}, {"scale": True}])
def test_svd_layer_reports_its_squared_error(options):
    model = fit_output(rml.svd_layer(rml.factor_input(COUNTS), 2, **options))
    errors = (COUNTS - model.prod()) ** 2 / (COUNTS.var(axis=1)[:, None] if "scale" in options else 1)
    assert model.total_loss == pytest.approx(errors[~MASK].sum() if "mask" in options else errors.sum())


def test_model_of_one_input_has_its_loss():
    graph = rml.nmf({"a": COUNTS[:20], "b": COUNTS[20:]}, 3, loss={"a": "nb"}, sample_scale=False, seed=1)
    model = graph.get_model("a")
    assert (model.misc.loss_type, graph.get_model("b").misc.loss_type) == ("nb", "mse")
    expected = graph.predict({"a": COUNTS[:20]})
    assert np.linalg.norm(model.predict(COUNTS[:20]).h - expected) < 0.05 * np.linalg.norm(expected)


def test_search_uses_one_holdout_for_all_covariates():
    """Covariates without an effect change the test loss less than another hold-out does."""
    counts = np.random.default_rng(0).negative_binomial(1, 0.02, (20, 10)).repeat(6, axis=1)
    node, index = rml.factor_input(counts, loss="poisson"), np.arange(60)
    sources = [node, rml.factor_condition(node, index % 2), rml.factor_condition(node, index % 3 == 0)]
    search = rml.cross_validate_graph(
        node, lambda p: rml.nmf_layer(sources[p.source], 1), {"source": range(3)}, reps=3, verbose=False
    )
    losses = search.results.pivot(index="rep", columns="source", values="test_loss").to_numpy()
    np.testing.assert_allclose(losses, np.tile(losses[:, :1], 3), rtol=0.08)
