"""Plots of convergence and model selection."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._nmf.ranks import RankTable
from rcppml_py._nmf.scoring import require_model
from rcppml_py._nmf.selection import DistributionChoice
from rcppml_py._plotting.drawing import get_or_create_axes
from rcppml_py._utils.validation import check_choice, check_flag

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_convergence(model: NMFModel, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the loss at each iteration; with a holdout set, also the test loss and the best iteration."""
    require_model(model)
    misc = model.misc
    if misc.loss_history is None:
        raise ValueError("this model has no loss history: it was projected or built, not fitted")
    ax = get_or_create_axes(ax)
    for label, losses in ("training", misc.loss_history), ("test", misc.test_loss_history):
        if losses is not None:
            ax.plot(np.arange(1, len(losses) + 1), losses, marker=".", label=label)
    if misc.test_loss_history is not None:
        if misc.best_iter is not None:
            ax.axvline(misc.best_iter, color="grey", linestyle=":", label="best iteration")
        ax.legend(frameon=False)
    loss_kind = misc.loss_kind or "loss"
    ax.set(xlabel="Iteration", ylabel=loss_kind[0].upper() + loss_kind[1:])
    ax.set_title(f"{misc.loss_type}, k = {len(model.d)}")
    ax.locator_params(axis="x", integer=True)
    return ax


def plot_cross_validation(
    ranks: pd.DataFrame | NMFModel,
    *,
    train: bool | None = None,
    show_train: bool | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the test loss against the rank, with a point for each replicate and the best rank marked.

    Args:
        ranks: The table from `nmf` with several ranks, or a model fitted with ``k="auto"``.
        train: Also draw the training loss, which is the default.
        show_train: R's name for `train`.
        ax: The axes to draw on.
    """
    if train is not None and show_train is not None:
        raise TypeError("show_train is an alias of train; pass only one of them")
    if show_train is not None:
        train = check_flag("show_train", show_train)
    train = train is None or check_flag("train", train)
    frame: Any = ranks
    if isinstance(ranks, NMFModel) and ranks.misc.rank_search is not None:
        frame = ranks.misc.rank_search.table
        if ranks.misc.rank_search.min_support is not None:
            raise TypeError("find_programs selects the rank by support, not by a hold-out; use plot_support")
        if frame is None:
            raise TypeError('the rank search of compat="R" stores no trials; pass several ranks to nmf')
    if not isinstance(frame, pd.DataFrame) or not {"rep", "k", "test_mse"} <= set(frame):
        raise TypeError(
            'ranks must be the table from nmf with several ranks, or a model fitted with k="auto"'
        )
    table, ax = RankTable(frame), get_or_create_axes(ax)
    test_column = "rank_loss" if "rank_loss" in table else "test_mse"
    curves = {"test": test_column, "training": "train_mse"} if train else {"test": test_column}
    for label, column in curves.items():
        means = pd.DataFrame(table).groupby("k")[column].mean()
        (line,) = ax.plot(means.index, means.to_numpy(), label=label)
        ax.scatter(table["k"], table[column], s=14, color=line.get_color(), alpha=0.6, linewidths=0)
    ax.axvline(table.best_k, color="grey", linestyle=":", label=f"best: k = {table.best_k}")
    loss = f" ({table['loss_type'].iloc[0]})" if "loss_type" in table else ""
    ax.set(xlabel="Rank k", ylabel=f"Mean loss{loss}")
    ax.locator_params(axis="x", integer=True)
    ax.legend(frameon=False)
    return ax


def plot_distributions(
    choice: Any, criterion: Literal["bic", "aic"] | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """Plot the difference between each family's information criterion and the minimum.

    Args:
        choice: The result of `auto_nmf_distribution` or `select_nmf_model`.
        criterion: By default, the criterion that `choice` was selected by.
        ax: The axes to draw on.
    """
    choice = getattr(choice, "distribution_evidence", choice)
    if not isinstance(choice, DistributionChoice):
        raise TypeError(
            f"choice must be the result of auto_nmf_distribution or select_nmf_model, not {type(choice)}"
        )
    column = check_choice("criterion", criterion or choice.criterion, ("bic", "aic"))
    table = choice.comparison.sort_values(column)
    deltas = (table[column] - table[column].min()).to_numpy()
    ax = get_or_create_axes(ax)
    bars = ax.barh(table["distribution"], np.where(np.isfinite(deltas), deltas, 0))
    labels = ["best" if x == 0 else f"+{x:,.0f}" if np.isfinite(x) else "not scored" for x in deltas]
    ax.bar_label(bars, labels, padding=3)
    ax.margins(x=0.3)
    ax.yaxis.set_inverted(True)
    ax.locator_params(axis="x", nbins=5)
    ax.set(xlabel=f"{column.upper()} above the best", ylabel="Family")
    return ax
