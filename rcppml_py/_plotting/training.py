"""Plots that compare models, and of a training log."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.summaries import sparsity
from rcppml_py._guided.training_log import TrainingLogger, require_logger
from rcppml_py._nmf.scoring import require_model
from rcppml_py._plotting.drawing import add_side_legend, escape_mathtext, get_group_colors, get_or_create_axes
from rcppml_py._utils.optional import import_optional
from rcppml_py._utils.validation import check_choice
from rcppml_py._utils.warnings import warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_HORIZONTAL_LABEL_CHARACTERS = 24  # in all, of the ticks of one axis


def compare_nmf(
    *models: NMFModel,
    labels: Sequence[Any] | None = None,
    metric: Literal["loss", "sparsity"] = "loss",
    smooth: bool = True,
    span: float = 0.3,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot each model's loss by iteration, or the fraction of exact zeros in its w and h.

    Args:
        *models: The models.
        labels: A name for each; by default "Model 1", "Model 2", ...
        metric: "loss" or "sparsity".
        smooth, span: Without effect, as in R.
        ax: The axes to draw on.
    """
    if not models:
        raise ValueError("compare_nmf needs at least one model")
    for model in models:
        require_model(model)
    if labels is None:
        labels = [f"Model {number}" for number in range(1, len(models) + 1)]
    labels = [labels] if isinstance(labels, str) else list(labels)
    if len(labels) != len(models):
        raise ValueError(f"labels has {len(labels)} values, but there are {len(models)} models")
    if check_choice("metric", metric, ("loss", "sparsity")) == "loss":
        return _plot_losses(models, labels, ax)
    fractions = {name: [np.mean(model[name] == 0) for model in models] for name in ("w", "h")}
    return _plot_zero_fractions(labels, fractions, ax)


def _plot_losses(models: Sequence[NMFModel], labels: list[Any], ax: "Axes | None") -> "Axes":
    for model, label in zip(models, labels, strict=True):
        if model.misc.loss_history is None:
            raise ValueError(
                f"the model {label!r} has no loss history: it was projected or built, not fitted"
            )
    loss_kinds = list(dict.fromkeys(model.misc.loss_kind or "loss" for model in models))
    if len(loss_kinds) > 1:
        warn(f"the models' losses are not comparable: {', '.join(loss_kinds)}")
    ax = get_or_create_axes(ax)
    histories = (model.misc["loss_history"] for model in models)
    curves = [pd.Series(losses, range(1, len(losses) + 1)) for losses in histories]
    loss_kind = loss_kinds[0] if len(loss_kinds) == 1 else "loss"
    _plot_curves(ax, list(zip(labels, curves, strict=True)), loss_kind[0].upper() + loss_kind[1:])
    return ax


def plot_sparsity(model: NMFModel, ax: "Axes | None" = None) -> "Axes":
    """Plot each factor's fraction of exact zeros in w and in h."""
    fractions = sparsity(model).groupby("model", sort=False)["sparsity"].agg(list).to_dict()
    ax = _plot_zero_fractions(model.factor_names, fractions, ax)
    ax.set_xlabel("Factor")
    return ax


def plot_training_log(logger: TrainingLogger, *, axes: "Sequence[Axes] | None" = None) -> "list[Axes]":
    """Plot the logged losses, classifier metrics and Frobenius norms by iteration, in a panel for each.

    Args:
        logger: The log of a fit.
        axes: The axes to draw on: one for each of those three groups that was logged.
    """
    table = require_logger(logger).to_frame().set_index("iteration")
    if table.empty:
        raise ValueError("logger is empty; pass it to fit(net, logger=) first")
    names = logger.layer_names
    layer_losses = [(name, f"loss_L{number}") for number, name in enumerate(names, 1) if len(names) > 1]
    groups = {
        "Loss": [("total", "total_loss"), *layer_losses],
        "Classifier": [("accuracy", "clf_accuracy"), ("macro F1", "clf_macro_f1"), ("AUC", "clf_auc")],
        "Frobenius norm": [(f"{name} {side}", f"{name}_{side}_frobenius") for name in names for side in "WH"],
    }
    groups = {title: columns for title, columns in groups.items() if columns[0][1] in table}
    if not groups:
        raise ValueError("logger has only times; create it with log_loss, log_norms or log_classifier")
    if axes is None:
        figure = import_optional("matplotlib.pyplot", "plot").figure(
            figsize=(6.4, 1 + 2.4 * len(groups)), layout="constrained"
        )
        axes = figure.subplots(len(groups))
    panels: list[Axes] = np.ravel(np.array(axes, dtype=object)).tolist()
    if len(panels) != len(groups):
        raise ValueError(
            f"axes has {len(panels)} items, but the log has {len(groups)} panels: {list(groups)}"
        )
    for ax, (title, columns) in zip(panels, groups.items(), strict=True):
        _plot_curves(ax, [(label, table[column]) for label, column in columns], title)
    return panels


def _plot_curves(ax: "Axes", curves: "list[tuple[Any, pd.Series[Any]]]", y_label: str) -> None:
    lines = [
        ax.plot(values.index, values.to_numpy(), marker=".", color=color, label=str(label))[0]
        for (label, values), color in zip(curves, get_group_colors(len(curves)), strict=True)
    ]
    ax.set(xlabel="Iteration", ylabel=y_label)
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    add_side_legend(ax, lines)


def _plot_zero_fractions(names: Sequence[Any], fractions: dict[Any, Any], ax: "Axes | None") -> "Axes":
    """`fractions` has a value for each name, for w and for h."""
    ax, positions = get_or_create_axes(ax), np.arange(len(names))
    bars = [
        ax.bar(positions + offset, values, 0.4, label=label)
        for offset, (label, values) in zip((-0.2, 0.2), fractions.items(), strict=True)
    ]
    tick_labels = [escape_mathtext(name) for name in names]
    is_crowded = sum(map(len, tick_labels)) > _MAX_HORIZONTAL_LABEL_CHARACTERS
    ax.set_xticks(positions, tick_labels, rotation=90 * is_crowded)
    ax.set(ylim=(0, 1), ylabel="Fraction of zeros")
    add_side_legend(ax, bars)
    return ax
