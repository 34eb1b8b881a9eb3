"""Each sample's fraction of counts in each factor, with its uncertainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._arrays.labels import Labels, get_axis_labels, has_labels, match_labels
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.open import load_finite_array
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf.feature_alignment import match_features, warn_if_features_are_absent
from rcppml_py._nmf.result import NMFResult
from rcppml_py._programs.counts import Counts, divide_or_zero, normalize_sums
from rcppml_py._programs.features import require_count_profiles
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_BACKGROUND_FRACTION = 1e-3  # of the mean profile in each factor, so that no count has a mean of 0


@dataclass(frozen=True, eq=False, repr=False)
class UsageResult(Result):
    usage: pd.DataFrame
    se: pd.DataFrame
    lower: pd.DataFrame
    upper: pd.DataFrame
    misfit: "pd.Series[float]"
    level: float
    has_default_index: bool = False  # of the data's columns


def get_usage_table(source: NMFResult | UsageResult | pd.DataFrame) -> pd.DataFrame:
    """Samples x factors. A model's are the columns of diag(d) h, as fractions of the fitted totals."""
    if isinstance(source, UsageResult):
        return source.usage
    if isinstance(source, pd.DataFrame):
        values = load_finite_array("the usage table", source)
        if values.min() < 0:
            raise ValueError("the usage table has negative values")
        return pd.DataFrame(values, source.index, source.columns)
    if not isinstance(source, NMFResult):
        raise TypeError(f"model must be an NMFModel, a Usage or a DataFrame, not a {type(source).__name__}")
    if min(source.w.min(), source.d.min(), source.h.min()) < 0:
        raise ValueError("usage is defined only for a model with no negative values")
    usage = normalize_sums(source.h.T * (source.d * source.w.sum(axis=0)), 1)
    return pd.DataFrame(usage, source.colnames, list(source.factor_names))


def get_sample_labels(source: NMFResult | UsageResult | pd.DataFrame) -> Labels:
    """None if the data was an array, although its usage table has a default index."""
    if isinstance(source, NMFResult):
        return source._labels[1]
    if isinstance(source, pd.DataFrame):
        return get_axis_labels(source)
    labels = get_axis_labels(source.usage)
    return labels if has_labels(labels) or source.has_default_index else None


def pair_sample_values(arguments: dict[str, Any], labels: Labels, sample_count: int) -> pd.DataFrame:
    """A column for each argument, in the order of the samples.

    If the samples have no `labels`, the first argument that has names gives the order of the others.
    """
    columns, owner = {}, "the samples"
    for name, values in arguments.items():
        if not isinstance(values, dict) and np.ndim(values) != 1:
            raise TypeError(f"{name} must have one value for each sample, not be a {type(values).__name__}")
        series = pd.Series(values)
        argument_labels = get_axis_labels(series) if isinstance(values, pd.Series | dict) else None
        if (order := match_labels(name, argument_labels, owner, labels)) is not None:
            series = series.iloc[order]
        elif labels is None or (has_labels(argument_labels) and not has_labels(labels)):
            labels, owner = argument_labels, name
        if len(series) != sample_count:
            raise ValueError(f"{name} has {len(series)} values, for {sample_count} samples")
        columns[name] = series.reset_index(drop=True)
    return pd.DataFrame(columns)


def compute_usage(model: NMFResult, data: Dataset, level: float) -> UsageResult:
    from scipy.special import ndtri

    require_count_profiles(model)
    row_count = data.shape[0]
    data, rows = match_features(data, model.dim[0], model._labels[0])
    warn_if_features_are_absent(model.w, rows, row_count, model.factor_names)
    counts, profiles = Counts(data), normalize_sums(model.w, 0)
    mean_profile = normalize_sums(profiles @ (model.d * model.w.sum(axis=0) * model.h.sum(axis=1)), 0)
    profiles = (profiles + _BACKGROUND_FRACTION * mean_profile[:, None] * profiles.any(axis=0))[rows]
    fixed = normalize_sums(profiles, 0)
    with Progress(3, False, None, "estimate_usage") as progress:
        x = counts.solve_factor(COLUMNS, fixed)
        progress.report(1, np.nan)
        overdispersion = _get_model_overdispersion(model)
        if overdispersion is None:
            overdispersion = counts.estimate_overdispersion(fixed * x.sum(axis=0), normalize_sums(x, 0))
        else:
            overdispersion = overdispersion[rows]
        misfit = counts.compute_misfit(x, fixed, overdispersion)
        progress.report(2, np.nan)
        # Usage refers to all the model's features, so that a panel of genes does not favor some factors.
        scores = divide_or_zero(x, profiles.sum(axis=0))
        usage, totals = normalize_sums(scores, 1), scores.sum(axis=1, keepdims=True)
        variances = counts.compute_contrast_variances(COLUMNS, scores, profiles, usage, overdispersion)
    se = divide_or_zero(np.sqrt(variances), totals)
    half_width = ndtri((1 + level) / 2) * se
    if (is_empty := totals[:, 0] == 0).any():
        warn(
            f"{np.count_nonzero(is_empty)} samples have no count in the model's features, so their usage is "
            "0, with an infinite se and limits of 0 and 1"
        )
        se[is_empty] = half_width[is_empty] = np.inf
    tables = usage, se, np.clip(usage - half_width, 0, 1), np.clip(usage + half_width, 0, 1)
    usage_table, se_table, lower, upper = (
        pd.DataFrame(table, data.names[1], list(model.factor_names)) for table in tables
    )
    misfit_series = pd.Series(misfit, usage_table.index)
    return UsageResult(usage_table, se_table, lower, upper, misfit_series, level, data.has_default_index[1])


def _get_model_overdispersion(model: NMFResult) -> Floats | None:
    """Each feature's alpha in the variance mu + alpha mu^2, if the model has one."""
    misc = model.misc
    if misc.overdispersion is not None:
        return np.asarray(misc.overdispersion)
    if misc.loss_type == "nb" and misc.dispersion_mode in ("per_row", "global") and misc.theta is not None:
        return 1 / np.asarray(misc.theta)
    return None
