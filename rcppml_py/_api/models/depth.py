"""`DepthModel`: per-gene parameters, and the predictions, residuals and tests derived from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.labels import Labels, get_axis_labels, has_labels, match_labels
from rcppml_py._arrays.named import NamedArray, attach_names
from rcppml_py._arrays.selection import IndexSelector, resolve_indices
from rcppml_py._data.dataset import Dataset
from rcppml_py._depth.blocks import Block, ResidualType, validate_clip
from rcppml_py._depth.cells import Cells
from rcppml_py._depth.checksum import compute_totals_and_checksum
from rcppml_py._depth.covariates import Covariates, Term
from rcppml_py._depth.design import build_design
from rcppml_py._depth.genes import fit_genes
from rcppml_py._depth.inputs import get_cell_labels, open_counts, validate_gene_parameter
from rcppml_py._depth.training import Training
from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.html import render_frame, render_panel
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats, MatrixLike, Names
from rcppml_py._utils.validation import check_fraction, check_integer

_CHUNK_SIZE = 1 << 17  # entries of a result computed at once, which bounds the temporaries
# Bounds on the convergence error and the rounding error of a gene's log-likelihood.
_LOGLIK_TOLERANCE, _LOGLIK_TOLERANCE_PER_COUNT = 1e-5, 1e-13
_COEFFICIENT_TOLERANCE = 1e-2  # in standard errors
_NON_TABLE_FIELDS = "genes", "slope", "coefficients", "se_coefficients", "depth", "training"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DepthModel(Result):
    """For each gene, log mean = beta0 + beta1 log(depth) + covariates, and variance = mean + alpha mean^2.

    `nb_depth_model` fits one. ``DepthModel(beta0=..., beta1=..., alpha=...)`` builds one from numbers or
    vectors, with the genes' names from ``genes`` or from a Series; the other fields are then None.

    The methods return genes x cells, with the genes in the model's order; ``counts`` is paired with them by
    name. ``genes=`` and ``cells=`` select a subset by name, index, slice or mask.

    ``depth`` and ``covariates`` default to those of the fitted cells if ``counts`` equals the training
    matrix in every entry. Other counts require ``covariates``, and also ``depth`` unless the model was fitted
    with the default depth.
    """

    beta0: Floats
    beta1: Floats
    alpha: Floats
    genes: "pd.Index[Any] | None" = None
    slope: str | None = None
    se_beta0: Floats | None = None
    se_beta1: Floats | None = None
    loglik: Floats | None = None
    converged: NDArray[np.bool_] | None = None
    status: NDArray[np.str_] | None = None
    empty_level: NDArray[np.bool_] | None = None
    mean_count: Floats | None = None
    nonzeros: NDArray[np.int64] | None = None
    coefficients: pd.DataFrame | None = None
    se_coefficients: pd.DataFrame | None = None
    depth: Floats | None = None
    training: Training | None = None

    def __post_init__(self) -> None:
        parameters = "beta0", "beta1", "alpha"
        if self.genes is not None:
            object.__setattr__(self, "genes", pd.Index(self.genes))
        candidates = self._names, *(get_axis_labels(getattr(self, name)) for name in parameters)
        labels = next(filter(has_labels, candidates), None)
        if self.genes is None and labels is not None:
            object.__setattr__(self, "genes", pd.Index(labels))
        gene_count = len(labels or ()) or max(np.size(getattr(self, name)) for name in parameters)
        for name in parameters:
            object.__setattr__(
                self, name, validate_gene_parameter(name, getattr(self, name), gene_count, labels)
            )

    @property
    def table(self) -> pd.DataFrame:
        """The per-gene fields, indexed by gene name."""
        return self._build_gene_frame(
            {name: value for name, value in self.items() if name not in _NON_TABLE_FIELDS}
        )

    def mean(
        self, depth: ArrayLike | None = None, *, covariates: MatrixLike = None, genes: IndexSelector = None
    ) -> NamedArray:
        """The expected count of each gene at each depth."""
        cells = Cells.from_depth(self.training, depth, covariates)
        return self._evaluate_blocks(cells, genes, lambda block, _: block.mean())

    def variance(
        self, depth: ArrayLike | None = None, *, covariates: MatrixLike = None, genes: IndexSelector = None
    ) -> NamedArray:
        """The variance of each gene's count at each depth."""
        cells = Cells.from_depth(self.training, depth, covariates)
        return self._evaluate_blocks(cells, genes, lambda block, _: block.variance())

    def logpmf(
        self,
        counts: MatrixLike,
        depth: ArrayLike | None = None,
        *,
        covariates: MatrixLike = None,
        genes: IndexSelector = None,
        cells: IndexSelector = None,
    ) -> NamedArray:
        """The log probability of each count."""
        return self._score_counts(
            self._resolve_cells(counts, depth, covariates, cells), genes, Block.compute_log_pmf
        )

    def residuals(
        self,
        counts: MatrixLike,
        depth: ArrayLike | None = None,
        *,
        type: ResidualType = "response",
        clip: float | None = None,
        covariates: MatrixLike = None,
        genes: IndexSelector = None,
        cells: IndexSelector = None,
    ) -> NamedArray:
        """Observed minus fitted counts.

        ``type="response"`` leaves them unscaled, "pearson" divides them by the standard deviation and clips
        them to [-clip, clip], and "deviance" returns the signed square root of the deviance.
        """
        score = partial(Block.compute_residuals, residual_type=type, clip=validate_clip(type, clip))
        return self._score_counts(self._resolve_cells(counts, depth, covariates, cells), genes, score)

    def residual_blocks(
        self,
        counts: MatrixLike,
        depth: ArrayLike | None = None,
        *,
        size: int = 256,
        type: ResidualType = "response",
        clip: float | None = None,
        covariates: MatrixLike = None,
    ) -> Iterator[NamedArray]:
        """The rows of `residuals` in order, ``size`` genes at a time."""
        size = check_integer("size", size, 1)
        score = partial(Block.compute_residuals, residual_type=type, clip=validate_clip(type, clip))
        cells = _convert_to_csr(self._resolve_cells(counts, depth, covariates, None))
        starts = range(0, len(self.beta0), size)
        return (self._score_counts(cells, slice(start, start + size), score) for start in starts)

    def test_slope(self, counts: MatrixLike) -> pd.DataFrame:
        """Likelihood-ratio tests of beta1 = 1 on the fitted counts, with Benjamini and Hochberg's FDR."""
        return self._run_test(counts, Training.test_slope)

    def test_curvature(self, counts: MatrixLike) -> pd.DataFrame:
        """Likelihood-ratio tests for a term in the squared log depth, in addition to an estimated slope."""
        return self._run_test(counts, Training.test_curvature)

    def compute_confidence_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals by gene, in columns ("beta0", "lower"), ("beta0", "upper"), and likewise for
        "beta1" and each covariate. An estimated alpha widens them by the residual degrees of freedom."""
        level = check_fraction("level", level)
        if self.training is None:
            raise ValueError("confidence intervals need standard errors; fit the model with nb_depth_model")
        labels = ["beta0", "beta1", *self.training.covariates.labels]
        estimates, errors = self._stack_coefficients()
        critical_value = self.training.compute_critical_value(level, len(labels) - (self.slope == "offset"))
        # An infinite standard error gives (-inf, inf), also for an estimate of -inf.
        centres = np.where(np.isinf(errors), 0, estimates)
        bounds = centres[..., None] + errors[..., None] * [-critical_value, critical_value]
        columns = pd.MultiIndex.from_product([labels, ["lower", "upper"]])
        return pd.DataFrame(bounds.reshape(len(bounds), -1), self.genes, columns).rename_axis("gene")

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load` reads. An existing file is replaced atomically."""
        save_model(self, path, DEPTH_RECORD_TYPES)

    def _repr_html_(self) -> str:
        cells = "" if self.depth is None else f" in {len(self.depth)} cells"
        return render_panel(
            f"Depth model of {len(self.beta0)} genes{cells}", {"table": render_frame(self.table)}
        )

    @property
    def _names(self) -> Names:
        return None if self.genes is None else self.genes.tolist()

    @property
    def _labels(self) -> Labels:
        has_default_index = self.training is not None and self.training.has_default_index[0]
        return range(len(self.beta0)) if has_default_index else self._names

    def _build_gene_frame(self, columns: dict[str, Any]) -> pd.DataFrame:
        return pd.DataFrame(columns, index=self.genes).rename_axis("gene")

    def _validate_counts(self, counts: MatrixLike) -> Dataset:
        dataset = open_counts(counts, resolve_thread_count(None))
        if dataset.shape[0] != len(self.beta0):
            raise ValueError(
                f"counts has {dataset.shape[0]} genes (rows), but the model has {len(self.beta0)}; pass all "
                "genes and select a subset with genes="
            )
        order = match_labels("counts", dataset.labels[0], "the model", self._labels, "same")
        if order is None:
            return dataset
        dataset = dataset.map_panels(lambda panel: panel.matrix[order])
        return replace(dataset, names=(self._names, dataset.names[1]))

    def _resolve_cells(
        self, counts: MatrixLike, depth: ArrayLike | None, covariates: MatrixLike, cells: IndexSelector
    ) -> Cells:
        dataset = self._validate_counts(counts)
        labels, is_training_data = get_cell_labels(counts, dataset, depth), self._is_training_data(dataset)
        return Cells.from_counts(
            self.training, dataset, depth, covariates, cells, labels=labels, is_training_data=is_training_data
        )

    def _is_training_data(self, counts: Dataset) -> bool:
        training = self.training
        if training is None:
            return False
        totals, checksum = compute_totals_and_checksum(counts)
        if training.checksum is not None:
            return checksum == training.checksum
        # Equal totals are not sufficient: all rarefied cells have the same one.
        return np.array_equal(totals, training.totals) and self._matches_refit(training, counts)

    def _matches_refit(self, training: Training, counts: Dataset) -> bool:
        """Whether `counts`, with the training depths and covariates, reproduces this model's fit."""
        design = build_design(training.depth, training.covariates, is_offset=self.slope == "offset")
        fits = fit_genes(counts, design, training.fixed_alpha)
        estimates, errors = self._stack_coefficients()
        refitted = np.roll(fits["coefficients"][:, design.coefficient_index], 2, axis=1)
        is_identified = np.isfinite(errors) & fits["converged"][:, None]
        differences = np.abs(refitted[is_identified] - estimates[is_identified])
        loglik_tolerance = _LOGLIK_TOLERANCE + _LOGLIK_TOLERANCE_PER_COUNT * fits["total"]
        return bool(
            np.all(fits["total"] / counts.shape[1] == self.mean_count)
            and np.all(fits["nonzeros"] == self.nonzeros)
            and np.all(differences <= _COEFFICIENT_TOLERANCE * errors[is_identified])
            and np.all(np.abs(fits["loglik"] - self.loglik) <= loglik_tolerance, where=fits["converged"])
        )

    def _stack_coefficients(self) -> tuple[Floats, Floats]:
        """Estimates and standard errors of a fitted model, as genes x (beta0, beta1, covariates)."""
        assert self.se_beta0 is not None
        assert self.se_beta1 is not None
        estimates, errors = np.c_[self.beta0, self.beta1], np.c_[self.se_beta0, self.se_beta1]
        if self.coefficients is None or self.se_coefficients is None:
            return estimates, errors
        return np.c_[estimates, self.coefficients], np.c_[errors, self.se_coefficients]

    def _run_test(
        self, counts: MatrixLike, test: Callable[[Training, Dataset], dict[str, Any]]
    ) -> pd.DataFrame:
        dataset = self._validate_counts(counts)
        if self.training is None or not self._is_training_data(dataset):
            raise ValueError("counts must be the matrix that the model was fitted to by nb_depth_model")
        return self._build_gene_frame(test(self.training, dataset))

    def _build_block(self, cells: Cells, genes: NDArray[np.intp]) -> Block:
        log_mean = self.beta0[genes, None] + self.beta1[genes, None] * np.log(cells.depth)
        if self.coefficients is not None:
            log_mean += (cells.covariates @ self.coefficients.to_numpy()[genes].T).T
        return Block(log_mean, self.alpha[genes])

    def _score_counts(
        self, cells: Cells, genes: IndexSelector, score: Callable[[Block, Floats, int], Floats]
    ) -> NamedArray:
        indices = resolve_indices("gene", genes, len(self.beta0), self._labels)
        threads = resolve_thread_count(None)
        cells = _convert_to_csr(
            replace(cells, counts=cells.counts if genes is None else cells.counts[indices])
        )
        return self._evaluate_blocks(
            cells, indices, lambda block, rows: score(block, cells.get_dense_counts(rows), threads)
        )

    def _evaluate_blocks(
        self, cells: Cells, genes: IndexSelector, evaluate_block: Callable[[Block, slice], Floats]
    ) -> NamedArray:
        indices = resolve_indices("gene", genes, len(self.beta0), self._labels)
        result = np.empty((len(indices), len(cells.depth)))
        step = max(1, _CHUNK_SIZE // max(1, len(cells.depth)))
        for start in range(0, len(indices), step):
            rows = slice(start, start + step)
            result[rows] = evaluate_block(self._build_block(cells, indices[rows]), rows)
        return attach_names(result, None if self.genes is None else self.genes[indices], cells.names)


def _convert_to_csr(cells: Cells) -> Cells:
    return replace(cells, counts=cells.counts.tocsr()) if is_sparse(cells.counts) else cells


# These tags and the records' field names are the file format: renaming one needs a new version.
DEPTH_RECORD_TYPES: RecordTypes = {
    "depth_model": DepthModel,
    "training": Training,
    "covariates": Covariates,
    "term": Term,
}
