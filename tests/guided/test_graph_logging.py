"""The training log and `assess` with fitted factor graphs."""

import numpy as np
import pandas as pd
import pytest
from guided_data import CLASSES, simulate_planted_counts, withhold_odd_labels

import rcppml_py as rml

FRAME = pd.DataFrame(simulate_planted_counts()[:40, :90]).rename(columns="cell{}".format)
LABELS = pd.Series(CLASSES[:90], FRAME.columns)


def build_net(kind, **options):
    inputs = [rml.factor_input(FRAME)]
    if kind == "shared":
        inputs = [rml.factor_input(FRAME[:20], "a"), rml.factor_input(FRAME[20:], "b")]
    layer = rml.nmf_layer(rml.factor_shared(*inputs) if kind == "shared" else inputs[0], k=4, **options)
    output = rml.nmf_layer(layer, k=2) if kind == "stacked" else layer
    return rml.factor_net(inputs, output, rml.factor_config(maxit=20, tol=0, seed=1))


@pytest.mark.parametrize("compat", ["default", "R"])
@pytest.mark.parametrize("kind", ["single", "shared", "stacked"])
def test_logger_changes_no_fitted_value(kind, compat):
    logger = rml.training_logger(log_norms=True, interval=3)
    expected, actual = (rml.fit(build_net(kind), logger=x, compat=compat) for x in (None, logger))
    for name, layer in expected.layers.items():
        np.testing.assert_equal(*([x.W, x.d, x.H] for x in (actual.layers[name], layer)))
    table = logger.to_frame()
    assert actual.logger is logger
    assert table["iteration"].tolist() == [3, 6, 9, 12, 15, 18, 20]
    assert table["total_loss"].iloc[-1] == pytest.approx(actual.total_loss)


@pytest.mark.parametrize("kind", ["single", "shared"])
def test_labels_are_paired_by_name(kind):
    logger = rml.training_logger(log_classifier={"labels": LABELS[::-1]}, interval=10)
    result = rml.fit(build_net(kind), logger=logger)
    assert logger.to_frame()["clf_accuracy"].min() > 0.8
    assert rml.assess(result, LABELS[::-1], metrics="silhouette").metrics["silhouette"] > 0.2


@pytest.mark.parametrize("kind", ["single", "shared", "stacked"])
def test_guided_samples_are_not_scored(kind, tmp_path):
    target = rml.compute_target(rml.nmf(FRAME, 4, seed=1), withhold_odd_labels(LABELS))
    rml.fit(build_net(kind, H=rml.H(target=target, target_lambda=0.01))).save(tmp_path / "graph.npz")
    assert rml.assess(rml.load(tmp_path / "graph.npz"), LABELS, metrics="ari").params.n_samples == 45


def test_model_of_one_input_retains_the_guided_samples():
    target = rml.compute_target(rml.nmf(FRAME, 4, seed=1), withhold_odd_labels(LABELS))
    graph = rml.fit(build_net("shared", H=rml.H(target=target, target_lambda=0.01)))
    assert rml.assess(graph.get_model("a"), LABELS, metrics="ari").params.n_samples == 45
    with pytest.raises(TypeError, match=r"pass x\.get_model"):
        rml.refine(graph, labels=LABELS)


@pytest.mark.parametrize("config", [{"loss": "auto"}, {"seed": [1, 2]}])
def test_logger_rejects_several_fits(config):
    node = rml.factor_input(FRAME, **{name: x for name, x in config.items() if name == "loss"})
    net = rml.factor_net(node, rml.nmf_layer(node, 2), rml.factor_config(seed=config.get("seed")))
    with pytest.raises(ValueError, match="a logger records one fit"):
        rml.fit(net, rml.training_logger())
