"""Markers, usage and comparisons of a fitted model's factors."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from rcppml_py._api.program_results import FactorComparison, Usage
from rcppml_py._api.summaries import cosine
from rcppml_py._arrays.convert import get_dimnames, promote_to_matrix
from rcppml_py._arrays.labels import Labels, get_axis_labels, match_labels
from rcppml_py._arrays.pairing import is_transposed_factor
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._nmf.feature_alignment import describe_absent_weight
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import require_model
from rcppml_py._programs.comparison import build_match_table, transform_profiles
from rcppml_py._programs.counts import open_counts
from rcppml_py._programs.donor_test import compute_usage_tests
from rcppml_py._programs.markers import compute_marker_table
from rcppml_py._programs.usage import compute_usage, get_sample_labels, get_usage_table, pair_sample_values
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.options import is_verbose
from rcppml_py._utils.types import MatrixLike, Streaming
from rcppml_py._utils.validation import check_choice, check_fraction, check_number, check_positive
from rcppml_py._utils.warnings import warn


def find_markers(
    model: NMFResult,
    data: MatrixLike,
    *,
    min_lfc: float = 1.0,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    verbose: bool | None = None,
) -> pd.DataFrame:
    """Test whether each feature's rate in a factor exceeds ``2**min_lfc`` times its rate in the others.

    Args:
        model: A non-negative model, from `find_programs` or `nmf`.
        data: Raw counts, features x samples, without NaN. Features are matched with the model's by name, and
            those that the model lacks are tested too.
        min_lfc: The log2 fold change of the null hypothesis. Near 0, the p-values are too small.
        streaming, panel_cols: See `stream`.
        threads, verbose: See `options`.

    Returns:
        A row for each `factor` and `feature` (a name, or else an index), with the log2 fold change `lfc`, the
        Wald `statistic`, its one-sided `p_value`, and the Benjamini-Hochberg `fdr` over the whole table.
        Rows are ordered by factor, and then by decreasing `statistic`.
    """
    require_model(model)
    min_lfc, verbose = check_number("min_lfc", min_lfc, 0, 30), is_verbose(verbose)
    if model.dim[2] < 2:
        raise ValueError("find_markers compares factors, so the model must have at least 2")
    dataset = open_counts(data, threads, streaming, panel_cols)
    with limit_blas_threads():
        return compute_marker_table(model, dataset, min_lfc, verbose)


def estimate_usage(
    model: NMFResult,
    data: MatrixLike,
    *,
    level: float = 0.95,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
) -> Usage:
    """Estimate the fraction of each sample's counts that each factor explains, with confidence limits.

    The overdispersion is that of a model from `find_programs`, or of ``loss="nb"`` by feature. For any other
    model it is estimated from `data`.

    Args:
        model: A non-negative model, from `find_programs` or `nmf`.
        data: Raw counts of the fitted samples or of new ones, without NaN; a vector is one sample. Features
            are matched with the model's by name.
        level: The confidence level of `lower` and `upper`.
        streaming, panel_cols: See `stream`.
        threads: See `options`.
    """
    require_model(model)
    level = check_positive("level", check_fraction("level", level))
    dataset = open_counts(promote_to_matrix(data, (-1, 1)), threads, streaming, panel_cols)
    with limit_blas_threads():
        return Usage(**compute_usage(model, dataset, level))


def compare_usage(
    model: NMFResult | Usage | pd.DataFrame,
    covariate: Any,
    donors: Any,
    *,
    adjust_for: pd.DataFrame | Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Test each factor's usage against a covariate of the samples, with donors as the replicates.

    The covariate may be constant within donors (cases and controls) or vary within them (before and after a
    treatment). Each donor has the same weight, whatever its sample count. Samples with a missing value or
    without counts are dropped, with a warning.

    Args:
        model: A model, the result of `estimate_usage`, or a samples x factors table of usages.
        covariate: A value for each sample. Numbers get a slope. Each other level is compared with the first,
            in the order of a categorical's categories, or else in sorted order.
        donors: Each sample's donor, or any other independent unit. A Series is matched by name, here and in
            the other arguments.
        adjust_for: Other covariates to include in the regression, by name.

    Returns:
        A row for each `factor` and `term`, with the difference or slope of the mean usage as `estimate`, its
        `se`, the t `statistic` and its `df`, the two-sided `p_value`, and the Benjamini-Hochberg `fdr`.
    """
    usage = get_usage_table(model)
    if not isinstance(adjust_for, pd.DataFrame | Mapping | None):
        raise TypeError(f"adjust_for must be a DataFrame or a dict, not a {type(adjust_for).__name__}")
    arguments = {"covariate": covariate, "donors": donors}
    if adjust_for is not None:
        arguments |= {f"adjust_for[{name!r}]": values for name, values in adjust_for.items()}
    table = pair_sample_values(arguments, get_sample_labels(model), len(usage))
    is_complete = table.notna().all(axis=1).to_numpy() & usage.to_numpy().any(axis=1)
    if not is_complete.any():
        raise ValueError(f"every sample has no counts, or a missing value in {' or '.join(arguments)}")
    if not is_complete.all():
        warn(f"{np.count_nonzero(~is_complete)} samples with a missing value or no counts are dropped")
    columns = {name: table[name][is_complete] for name in arguments}
    return compute_usage_tests(usage[is_complete], columns.pop("covariate"), columns.pop("donors"), columns)


def compare_factors(
    model: NMFResult,
    reference: NMFResult | MatrixLike,
    method: Literal["cosine", "cor", "residual"] = "cosine",
) -> FactorComparison:
    """Compare a model's factors with a catalogue or with another model, of any rank.

    Args:
        model: The model.
        reference: A model, or a features x factors matrix, DataFrame or file. If both sides have feature
            names, the features that they have in common are compared.
        method: "cosine" is the convention for mutational signatures, and "cor" is Pearson's correlation.
            "residual" is the cosine of each factor's Pearson residuals from the mean factor of its side. Use
            it for gene programs, whose shared housekeeping genes dominate the other two.
    """
    require_model(model)
    check_choice("method", method, ("cosine", "cor", "residual"))
    w, (reference_w, features, names) = model.w, _load_reference(reference, model)
    order = match_labels("reference", features, "the model", model._labels[0], "overlap")
    if order is None and len(w) != len(reference_w):
        raise ValueError(
            f"the model has {len(w)} features and reference {len(reference_w)}, and no names to match"
        )
    if order is not None:
        rows = np.flatnonzero(order >= 0)
        for side, values, common, factors in (
            ("the model", w, rows, model.factor_names),
            ("reference", reference_w, order[rows], names),
        ):
            if description := describe_absent_weight(values, common, factors):
                warn(f"comparing the {len(rows)} common features; in {side}, {description}")
        w, reference_w = w[rows], reference_w[order[rows]]
    cosines = cosine(transform_profiles(w, method), transform_profiles(reference_w, method))
    similarity = pd.DataFrame(cosines, list(model.factor_names), names)
    return FactorComparison(similarity, build_match_table(similarity), method, len(w))


def _load_reference(reference: NMFResult | MatrixLike, model: NMFResult) -> tuple[Any, Labels, list[str]]:
    """Its features x factors array, and the names of both."""
    if isinstance(reference, NMFResult):
        return reference.w, reference._labels[0], list(reference.factor_names)
    matrix = promote_to_matrix(load_matrix(reference), (-1, 1))
    w, names = load_finite_array("reference", matrix), get_dimnames(matrix)
    is_transposed = is_transposed_factor(names, w.shape, model.rownames, model.dim[0])
    if is_transposed:
        w, names = w.T, names[::-1]
    factor_names = pd.Index(map(str, names[1] or [f"reference{n + 1}" for n in range(w.shape[1])]))
    if factor_names.has_duplicates:
        raise ValueError(
            f"reference has several factors named {factor_names[factor_names.duplicated()][0]!r}"
        )
    return w, get_axis_labels(matrix, int(is_transposed)), factor_names.tolist()
