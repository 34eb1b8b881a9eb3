"""The depth model's residuals as a transformer."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from rcppml_py._api.depth import nb_depth_model
from rcppml_py._depth.blocks import ResidualType, validate_clip
from rcppml_py.sklearn._input import cast_to_input_precision, validate_and_transpose


class DepthResiduals(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replaces counts (cells x genes) with their residuals from `rcppml_py.nb_depth_model`.

    A cell's depth is its total count divided by the mean total of the fitted cells. A cell without counts is
    excluded from the fit and has residuals of 0. The result is dense.

    Args:
        type: "pearson", "deviance" or "response".
        clip: The bound on Pearson residuals.
        slope: "offset" makes every mean proportional to depth.
        alpha: Fixes the dispersion; 0 is Poisson.
        threads: For the fit; see `options`.

    Attributes:
        model_: The `DepthModel`.
        mean_total_: The total count of a cell of depth 1.
    """

    def __init__(
        self,
        type: ResidualType = "pearson",
        *,
        clip: float | None = None,
        slope: Literal["estimate", "offset"] = "estimate",
        alpha: float | None = None,
        threads: int | None = None,
    ) -> None:
        self.type = type
        self.clip = clip
        self.slope = slope
        self.alpha = alpha
        self.threads = threads

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit each gene. `y` is ignored."""
        validate_clip(self.type, self.clip)
        counts = validate_and_transpose(self, X, is_fit=True, min_samples=2)
        totals = _sum_columns(counts)
        if not totals.any():
            raise ValueError("X has no counts")
        counts = counts if totals.all() else counts[:, totals > 0]
        self.model_ = nb_depth_model(counts, slope=self.slope, alpha=self.alpha, threads=self.threads)
        self.mean_total_ = float(totals[totals > 0].mean())
        return self

    def transform(self, X: Any) -> Any:
        """Return the residuals, cells x genes."""
        data = validate_and_transpose(self, X, is_fit=False)
        totals = _sum_columns(data)
        depth = np.where(totals > 0, totals / self.mean_total_, 1)
        residuals = self.model_.residuals(data, depth, type=self.type, clip=self.clip)
        residuals[:, totals == 0] = 0
        return cast_to_input_precision(data, residuals).T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _sum_columns(counts: Any) -> Any:
    return np.asarray(counts.sum(axis=0, dtype=np.float64))
