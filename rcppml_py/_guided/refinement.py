"""`compute_target` and `refine` in the default mode."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rcppml_py._arrays.named import attach_index
from rcppml_py._data.dataset import Dataset
from rcppml_py._guided.classes import Classes
from rcppml_py._guided.refit import Refit, get_norm, normalize_model
from rcppml_py._guided.target import compute_class_offsets, compute_norm, compute_target_norm, whiten_offsets
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.types import Floats

_ROUNDING_ERROR = 1e-12  # of a class mean, relative to the largest one
# These describe the factors before the refinement, or a hold-out that its cycles do not exclude.
_STALE_FIELDS = "loss", "kkt_residual", "train_loss", "test_loss", "rank_loss"
_HOLDOUT_FIELDS = "test_fraction", "cv_seed"


@dataclass(frozen=True)
class RefineOptions:
    labels: Classes | None
    batch: Classes | None
    strength: float
    cycles: int
    nonneg: bool
    whiten: bool

    @cached_property
    def centered_batches(self) -> Floats | None:
        """The batch indicators minus their means. A sample without a batch has a column of zeros."""
        if self.batch is None or self.batch.count < 2 or not self.strength:
            return None
        fractions = self.batch.sizes / self.batch.sizes.sum()
        return self.batch.expand_columns(np.eye(self.batch.count) - fractions[:, None])

    def clip(self, values: Floats) -> Floats:
        return np.maximum(values, 0) if self.nonneg else values


class GuidanceStrategy:
    """The default mode. R's is `_compat.guided.RGuidanceStrategy`."""

    min_target_norm = 0.0

    def compute_offsets(self, h: Floats, classes: Classes, whiten: bool) -> Floats:
        """The target's column for each class."""
        center, offsets = compute_class_offsets(h, classes)
        if np.abs(offsets).max() <= _ROUNDING_ERROR * np.abs(center).max():
            return np.zeros_like(offsets)
        if not whiten:
            return offsets
        scale = compute_target_norm(offsets, classes) / np.sqrt(classes.sizes.sum())
        return whiten_offsets(offsets / scale, classes)

    def compute_matrix_target(self, h: Floats, classes: Classes, whiten: bool) -> Floats:
        return classes.expand_columns(self.compute_offsets(h, classes, whiten))

    def compute_model_target(self, model: NMFResult, classes: Classes, whiten: bool) -> Floats:
        """In the units of diag(d) h, which is what `nmf` compares a target with."""
        scores = model.d[:, None] * model.h
        center, unwhitened = compute_class_offsets(scores, classes)
        offsets = self.compute_offsets(scores, classes, whiten)
        offsets *= compute_target_norm(unwhitened, classes) / (compute_target_norm(offsets, classes) or 1)
        return np.where(classes.is_labelled, classes.expand_columns(center + offsets), scores)

    def shift_scores(self, h: Floats, options: RefineOptions) -> Floats:
        """Moves each labelled sample in the direction of its class."""
        if (labels := options.labels) is None:
            return options.clip(h)
        offsets = self.compute_offsets(h, labels, options.whiten)
        if (target_norm := compute_target_norm(offsets, labels)) > self.min_target_norm:
            offsets = offsets / target_norm * compute_norm(h)
        return options.clip(h + labels.expand_columns(options.strength * offsets))

    def resolve_nonneg(self, h: Floats) -> bool:
        """The default of `nonneg`. Clipping signed scores would discard about half of them."""
        return bool(h.min() >= 0)

    def refine_matrix(self, h: Floats, options: RefineOptions, has_data: bool = False) -> Floats:
        if options.cycles or has_data:
            raise ValueError("cycles and data need a model from nmf() as x, since a matrix has no w to refit")
        return self._correct_scores(h, options)

    def refine_model(
        self,
        model: NMFResult,
        data: Dataset | None,
        options: RefineOptions,
        transpose: Callable[[Any], NMFResult],
    ) -> NMFResult:
        """`transpose` returns the model of the transposed data."""
        if not options.nonneg and model.misc.loss_type != "mse":
            raise ValueError(f'nonneg=False needs loss="mse", not "{model.misc.loss_type}"')
        fields: dict[str, Any] = dict.fromkeys(_STALE_FIELDS + _HOLDOUT_FIELDS * bool(options.cycles))
        norm, nonneg = get_norm(model), (model.misc.nonneg[0], options.nonneg)
        model = replace(model, misc=replace(model.misc, nonneg=nonneg))
        model = normalize_model(replace(model, h=self._correct_scores(model.h, options)), norm)
        if data is not None:
            refit = Refit(data, options.centered_batches, options.strength, transpose)
            for _ in range(options.cycles):
                model = refit.solve_factors(model, norm)
                model = normalize_model(replace(model, h=self.shift_scores(model.h, options)), norm)
            fields["loss"], fields["loss_kind"] = refit.compute_loss(model)
        return replace(model, misc=replace(model.misc, **fields))

    def _correct_scores(self, h: Floats, options: RefineOptions) -> Floats:
        if (batch := options.batch) is not None:
            means = batch.compute_means(h)
            effects = means - np.average(means, axis=1, weights=batch.sizes, keepdims=True)
            h = h - batch.expand_columns(options.strength * effects)
        return self.shift_scores(h, options)


def record_guided_samples(model: NMFResult, labels: Classes | None) -> NMFResult:
    """Adds the labelled samples to ``misc.guided``."""
    if labels is None:
        return model
    is_guided = labels.is_labelled | np.asarray(False if model.misc.guided is None else model.misc.guided)
    return replace(model, misc=replace(model.misc, guided=attach_index(is_guided, model.colnames)))
