"""The training log, its export, and the plots of logs and of several models."""

import csv
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from guided_data import CLASSES, fit_planted_model
from matplotlib.figure import Figure

import rcppml_py as rml


def run_fit(logger, iteration_count=2, names=("fine", "coarse")):
    """Calls the logger as a fit does, with a multi-modal layer and an upper layer."""
    model = fit_planted_model()
    lower = SimpleNamespace(W={"a": model.w[:50], "b": model.w[50:]}, d=model.d, H=model.h, loss=5.0)
    upper = SimpleNamespace(W=model.h.T[:, :2], d=np.array([3.0, 1]), H=np.eye(2, 4), loss=2.0)
    logger.begin(names)
    for iteration in range(1, iteration_count + 1):
        if logger.is_due(iteration, iteration == iteration_count):
            logger.record(iteration, 100 / iteration, dict(zip(names, (lower, upper), strict=True)))
    return logger


def get_legend_labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_interval_and_last_iteration_are_logged():
    logger = rml.training_logger(interval=3)
    assert logger.to_frame().columns.tolist() == ["iteration", "wall_sec"]
    table = run_fit(run_fit(logger, 5), 20).to_frame()
    assert table["iteration"].tolist() == [3, 6, 9, 12, 15, 18, 20]
    assert table["wall_sec"].is_monotonic_increasing
    assert table.iloc[-1, 2:].to_dict() == {"total_loss": 5, "loss_L1": 5, "loss_L2": 2}


def test_norms():
    row = run_fit(rml.training_logger(log_loss=False, log_norms=True)).to_frame().iloc[0]
    assert row["fine_W_frobenius"] == pytest.approx(np.sqrt(np.sum(fit_planted_model().w ** 2)))
    assert row.filter(regex="coarse_[dH]").tolist() == pytest.approx([2**0.5, 4, 3, 1, 0.75])
    assert len(row) == 2 + 2 * 7


@pytest.mark.parametrize(
    ("settings", "feature_count", "classify"),
    [
        ({"layer": "fine"}, 4, rml.classify_embedding),
        ({"layer": 0, "method": "logistic"}, 4, rml.classify_logistic),
        ({"side": "W"}, 2, rml.classify_embedding),
    ],
)
def test_classifier(settings, feature_count, classify):
    table = run_fit(rml.training_logger(False, log_classifier={"labels": CLASSES, **settings}), 1).to_frame()
    expected = classify(fit_planted_model().h.T[:, :feature_count], CLASSES, seed=42)
    names = "accuracy", "macro_f1", "auc", "macro_precision", "macro_recall"
    assert list(table.iloc[0, 2:].items()) == [(f"clf_{name}", expected[name]) for name in names]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels": None}, "needs the key 'labels'"),
        ({"label": CLASSES}, "a key of log_classifier"),
        ({"method": "svm"}, "method"),
        ({"layer": "other"}, "the layers are"),
        ({"layer": 2}, "the layers are"),
        ({}, "side='H': labels has 600 values, but there are 4"),
    ],
)
def test_invalid_classifier_raises(settings, message):
    with pytest.raises(ValueError, match=message):
        run_fit(rml.training_logger(log_classifier={"labels": CLASSES, **settings}))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+1", "-1", "@a", " =1")),
        *((name, name) for name in ('a,"b"', "ʻiʻiwi", "a-b")),
        ("a;=1", "a;'=1"),
    ],
)
def test_exported_names_are_text(name, expected, tmp_path):
    logger, path = run_fit(rml.training_logger(log_norms=True), names=(name, "top")), tmp_path / "log.csv"
    table = rml.export_log(logger, path)
    pd.testing.assert_frame_equal(table, logger.to_frame())
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert (header[5], table.columns[5]) == (f"{expected}_W_frobenius", f"{name}_W_frobenius")
    np.testing.assert_array_equal(np.array(rows, dtype=float), table)


def test_log_plot_has_a_panel_for_each_group():
    logger = rml.training_logger(log_norms=True, log_classifier={"labels": CLASSES, "layer": 0})
    with pytest.raises(ValueError, match="logger is empty"):
        rml.plot_training_log(logger)
    axes = rml.plot_training_log(run_fit(logger, names=("_a", "$b$")), axes=Figure().subplots(3))
    assert list(map(get_legend_labels, axes)) == [
        ["total", "_a", r"\$b\$"],
        ["accuracy", "macro F1", "AUC"],
        ["_a W", "_a H", r"\$b\$ W", r"\$b\$ H"],
    ]
    assert axes[0].lines[0].get_xydata().tolist() == [[1, 100], [2, 50]]


def test_compare_losses():
    model = fit_planted_model()
    ax = rml.compare_nmf(model, model, ax=Figure().subplots())
    np.testing.assert_array_equal(ax.lines[1].get_ydata(), model.loss_history)
    assert get_legend_labels(ax) == ["Model 1", "Model 2"]


def test_sparsity_counts_exact_zeros():
    model = rml.NMFModel([[-1, 0], [0, 0]], [1, 1], [[1, -1], [0, 2]])
    ax = rml.compare_nmf(model, labels="signed", metric="sparsity", ax=Figure().subplots())
    assert [bar.get_height() for bar in ax.patches] == [0.75, 0.25]
    assert [bar.get_height() for bar in rml.plot_sparsity(model, Figure().subplots()).patches] == [
        0.5,
        1,
        0,
        0.5,
    ]
    for models, labels, message in (
        ([], None, "at least one"),
        ([model], "ab", "no loss history"),
        ([model], [1, 2], "labels has 2"),
    ):
        with pytest.raises(ValueError, match=message):
            rml.compare_nmf(*models, labels=labels)
