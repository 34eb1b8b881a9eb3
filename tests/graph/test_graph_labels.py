"""Arrays and pandas' default index in factor graphs, `assess` and `refine`."""

import numpy as np
import pandas as pd
import pytest
from graph_data import fit_output

import rcppml_py as rml

FRAME = pd.DataFrame(np.random.default_rng(0).gamma(1, 3, (12, 40)))
REVERSED_LABELS = pd.Series(np.arange(40) // 20)[::-1]
OPTIONS = {"seed": 1, "maxit": 5, "tol": 0}


def fit_shared(first, second, **options):
    return rml.nmf({"a": first, "b": second}, 2, **OPTIONS, **options)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fit_shared(FRAME, FRAME.iloc[:, ::-1]),
        lambda: fit_shared(FRAME.iloc[:, :30], FRAME.iloc[:, 10:]),
        lambda: fit_output(rml.nmf_layer(rml.factor_condition(rml.factor_input(FRAME), REVERSED_LABELS), 2)),
        lambda: rml.assess(fit_shared(FRAME, FRAME), REVERSED_LABELS),
        lambda: rml.assess(fit_shared(FRAME, FRAME).get_model("a"), REVERSED_LABELS),
        lambda: rml.assess(rml.svd(FRAME, 2), REVERSED_LABELS),
        lambda: rml.refine(rml.nmf(FRAME, 2, **OPTIONS), labels=REVERSED_LABELS),
        lambda: rml.fit(
            rml.factor_net(node := rml.factor_input(FRAME), rml.nmf_layer(node, 2)),
            rml.training_logger(log_classifier={"labels": REVERSED_LABELS}),
        ),
    ],
)
def test_default_index_in_another_order_raises(call):
    with pytest.raises(ValueError, match="pairing is ambiguous"):
        call()


def test_predict_pairs_a_reordered_default_index(tmp_path):
    fit_shared(FRAME, FRAME**2).save(tmp_path / "graph.npz")
    svd = fit_output(rml.svd_layer(rml.factor_input(FRAME, "a"), 2))
    for model in rml.load(tmp_path / "graph.npz"), svd:
        np.testing.assert_allclose(model.predict({"a": FRAME[::-1]}), model.predict({"a": FRAME}), atol=1e-9)


def test_arrays_are_paired_by_position():
    values, mask = FRAME.to_numpy(), FRAME[::-1] > 8
    actual, expected = (fit_shared(values, values, mask={"a": x}) for x in (mask, mask.to_numpy()))
    assert actual.total_loss == expected.total_loss
    for x in actual, actual.L1.H.T:
        scores = [rml.assess(x, y, metrics="silhouette") for y in (REVERSED_LABELS, REVERSED_LABELS.array)]
        assert scores[0].metrics == scores[1].metrics
