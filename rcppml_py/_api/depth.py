"""`nb_depth_model`, `size_factors` and `scale_by_depth`."""

from typing import Any, Literal

import pandas as pd
from numpy.typing import ArrayLike

from rcppml_py._api.models.depth import DepthModel
from rcppml_py._arrays.labels import has_labels
from rcppml_py._arrays.named import attach_names
from rcppml_py._depth.checksum import compute_totals_and_checksum
from rcppml_py._depth.covariates import Covariates
from rcppml_py._depth.design import build_design
from rcppml_py._depth.genes import fit_genes
from rcppml_py._depth.inputs import (
    compute_cell_totals,
    format_invalid_names,
    get_cell_labels,
    open_counts,
    require_counts_in_every_cell,
    validate_depth,
    validate_gene_parameter,
)
from rcppml_py._depth.scaling import divide_by_depth
from rcppml_py._depth.size_factors import compute_median_ratios
from rcppml_py._depth.training import Training
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Floats, MatrixLike, Streaming
from rcppml_py._utils.validation import check_choice
from rcppml_py._utils.warnings import warn


def nb_depth_model(
    counts: MatrixLike,
    depth: ArrayLike | None = None,
    slope: Literal["estimate", "offset"] = "estimate",
    covariates: MatrixLike = None,
    *,
    alpha: ArrayLike | None = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
) -> DepthModel:
    """Fit a negative binomial to each gene by maximum likelihood.

    The log mean is beta0 + beta1 log(depth), and the variance is mean + alpha mean^2. `depth`,
    `covariates` and `alpha` are paired with `counts` by name if both have names.

    Args:
        counts: Genes x cells, sparse or dense.
        depth: Each cell's relative depth, used without rescaling. Defaults to its total count divided by the
            mean total.
        slope: "offset" fixes beta1 at 1.
        covariates: A DataFrame, matrix or vector with a row for each cell. Numeric columns enter the log mean
            unchanged. Other columns are categorical, with the first level as the reference.
        alpha: Fixes the dispersion, at one value or one for each gene. 0 is the Poisson model.
        streaming, panel_cols: See `stream`.
        threads: The maximum thread count; see `options`.
    """
    is_offset = check_choice("slope", slope, ("estimate", "offset")) == "offset"
    dataset = open_counts(counts, resolve_thread_count(threads), streaming, panel_cols)
    (gene_count, cell_count), (gene_names, cell_names) = dataset.shape, dataset.names
    totals, checksum = compute_totals_and_checksum(dataset)
    cell_labels = get_cell_labels(counts, dataset, depth)
    if depth is None:
        if gene_count == 1:
            raise ValueError(
                "counts has 1 feature(s), so the default depth is proportional to it; pass depth="
            )
        require_counts_in_every_cell(totals, cell_names)
    training = Training(
        depth=totals / totals.mean() if depth is None else validate_depth(depth, cell_count, cell_labels),
        covariates=Covariates.from_argument(covariates, cell_count, cell_labels),
        totals=totals,
        is_depth_from_totals=depth is None,
        fixed_alpha=None
        if alpha is None
        else validate_gene_parameter("alpha", alpha, gene_count, dataset.labels[0]),
        checksum=checksum,
        cell_names=list(cell_labels or ()) if has_labels(cell_labels) else None,
        has_default_index=(dataset.has_default_index[0], isinstance(cell_labels, range)),
    )
    design = build_design(training.depth, training.covariates, is_offset=is_offset)
    fits = fit_genes(dataset, design, training.fixed_alpha)
    if (is_failed := fits["status"] == "not_converged").any():
        warn(
            f"the fit did not converge for {format_invalid_names(is_failed, gene_names, 'gene')}",
            RuntimeWarning,
        )

    index, labels = None if gene_names is None else pd.Index(gene_names), training.covariates.labels
    beta, se = (fits[name].T[design.coefficient_index] for name in ("coefficients", "standard_errors"))
    return DepthModel(
        beta0=beta[-2],
        beta1=beta[-1],
        alpha=fits["alpha"],
        genes=index,
        slope=slope,
        se_beta0=se[-2],
        se_beta1=se[-1],
        loglik=fits["loglik"],
        converged=fits["converged"],
        status=fits["status"],
        empty_level=fits["empty_level"] if labels else None,
        mean_count=fits["total"] / cell_count,
        nonzeros=fits["nonzeros"],
        coefficients=pd.DataFrame(beta[:-2].T, index, labels) if labels else None,
        se_coefficients=pd.DataFrame(se[:-2].T, index, labels) if labels else None,
        depth=training.depth.copy(),
        training=training,
    )


def size_factors(counts: MatrixLike, method: Literal["total", "median_ratio"] = "total") -> Floats:
    """Each cell's relative depth, with a mean of 1.

    Args:
        counts: Genes x cells.
        method: "total" is the cell's total count. "median_ratio" pools genes of similar abundance until zeros
            are rare, and takes the median over pools of the ratio of the cell's count to the mean count. It
            is robust to a few dominant genes. If that median is 0, the cell's relative total is used.
    """
    check_choice("method", method, ("total", "median_ratio"))
    dataset = open_counts(counts, resolve_thread_count(None))
    totals = compute_cell_totals(dataset)
    require_counts_in_every_cell(totals, dataset.names[1])
    factors = totals if method == "total" else compute_median_ratios(dataset, totals)
    return factors / float(factors.mean())


def scale_by_depth(counts: MatrixLike, depth: ArrayLike | None = None) -> Any:
    """Divides each count by its cell's depth (default: `size_factors`). Preserves names and sparsity."""
    dataset = open_counts(counts, resolve_thread_count(None))
    labels = get_cell_labels(counts, dataset, depth)
    depth = size_factors(dataset) if depth is None else validate_depth(depth, dataset.shape[1], labels)
    return attach_names(divide_by_depth(dataset, depth), *dataset.names)
