"""The scree plot of an SVD."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from rcppml_py._api.models.svd import SVDModel
from rcppml_py._api.svd_postprocessing import variance_explained
from rcppml_py._plotting.drawing import get_or_create_axes
from rcppml_py._utils.validation import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_AXIS_LABELS = {
    "variance": "Fraction of variance explained",
    "cumulative": "Cumulative fraction of variance explained",
    "d": "Singular value",
    "test_loss": "Test loss",
}


def plot_scree(
    model: SVDModel,
    show: Literal["variance", "cumulative", "d", "test_loss"] = "variance",
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """A scree plot of the result of `svd` or `pca`.

    Args:
        model: The decomposition.
        show: Each factor's fraction of the variance, the cumulative fraction, d, or the test loss at each
            rank with the best rank marked.
        ax: The axes to draw on.
    """
    fractions = variance_explained(model)
    curves = {
        "variance": fractions,
        "cumulative": np.cumsum(fractions),
        "d": model.d,
        "test_loss": model.misc.test_loss,
    }
    values = curves[check_choice("show", show, _AXIS_LABELS)]
    if values is None:
        raise ValueError('this model has no test loss; fit it with test_fraction or k="auto"')
    ax = get_or_create_axes(ax)
    ax.plot(np.arange(1, len(values) + 1), values, marker="o", markersize=4)
    if show == "test_loss":
        best_rank = int(np.argmin(values)) + 1
        ax.axvline(best_rank, color="grey", linestyle=":", label=f"best: k = {best_rank}")
        ax.legend(frameon=False)
    ax.set(xlabel="Factor" if show in ("variance", "d") else "Rank k", ylabel=_AXIS_LABELS[show])
    ax.locator_params(axis="x", integer=True)
    return ax
