"""Selects the rows of a count matrix, and pairs them with a model's."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._data.dataset import Dataset
from rcppml_py._data.storage.base import Panel
from rcppml_py._nmf.feature_alignment import locate_features, warn_if_features_are_absent
from rcppml_py._nmf.result import NMFResult
from rcppml_py._programs.counts import Counts
from rcppml_py._utils.types import Floats

_MIN_DETECTION_FRACTION = 0.005
_RESIDUAL_NB_SIZE = 100  # of the null model (Lause et al. 2021)
# A feature with less is mostly counting noise, which unit scaling would weight as much as signal.
_MIN_RESIDUAL_VARIANCE = 1.5
_MIN_FEATURES_PER_FACTOR = 40
_MIN_RELATIVE_VARIANCE = 0.01  # limits the weight of a nearly constant feature


def select_variable_features(counts: Counts, max_count: int, rank: int) -> NDArray[np.intp]:
    """The rows with the highest variance of Pearson residuals, in ascending order."""
    sample_count = counts.data.shape[1]
    eligible = np.flatnonzero(counts.row_moments[:, 1] >= _MIN_DETECTION_FRACTION * sample_count)
    if rank > min(len(eligible), sample_count):
        raise ValueError(
            f"k={rank} exceeds the number of samples ({sample_count}) or of features that are non-zero in "
            f"{_MIN_DETECTION_FRACTION:.1%} of the samples ({len(eligible)})"
        )
    scores = counts.compute_residual_variances(_RESIDUAL_NB_SIZE)[eligible]
    count = max(int(np.count_nonzero(scores > _MIN_RESIDUAL_VARIANCE)), _MIN_FEATURES_PER_FACTOR * rank)
    return np.sort(eligible[np.argsort(-scores, kind="stable")[: min(count, max_count)]])


def compute_row_deviations(counts: Counts) -> Floats:
    _, _, means, mean_squares = counts.row_moments.T / counts.data.shape[1]
    return np.asarray(np.sqrt(np.maximum(mean_squares - means**2, _MIN_RELATIVE_VARIANCE * means**2)))


def select_rows(data: Dataset, rows: NDArray[np.intp], scales: Floats | None = None) -> Dataset:
    """The rows, without names, each multiplied by its element of `scales`."""

    def transform(panel: Panel) -> Any:
        matrix = panel.matrix[rows]
        return matrix if scales is None else sparse.diags_array(scales) @ matrix

    return replace(data.map_panels(transform, len(rows)), names=(None, None))


def require_count_profiles(model: NMFResult) -> None:
    if not (np.isfinite(model.w).all() and model.w.min() >= 0 and model.w.any()):
        raise ValueError("the model's w must be finite, non-negative and not all 0")


def match_profiles(model: NMFResult, data: Dataset) -> tuple[Floats, NDArray[np.intp]]:
    """The model's w in the order of the data's rows, and their indices in w: zeros and -1 if it lacks one."""
    require_count_profiles(model)
    positions = locate_features(data, model.dim[0], model._labels[0])
    is_modelled = positions >= 0
    row_count = np.count_nonzero(is_modelled)
    warn_if_features_are_absent(model.w, positions[is_modelled], int(row_count), model.factor_names)
    return model.w[positions] * is_modelled[:, None], positions
