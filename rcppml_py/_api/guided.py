"""`compute_target` and `refine`: factors guided by sample labels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rcppml_py._api.labelled_arguments import get_pairing, parse_paired_mask
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.modes import Mode, get_mode
from rcppml_py._arrays.convert import get_dimnames
from rcppml_py._arrays.labels import Labels, get_axis_labels
from rcppml_py._arrays.named import attach_names
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._graph.result import GraphResult
from rcppml_py._guided.classes import Classes
from rcppml_py._guided.refinement import RefineOptions, record_guided_samples
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import open_model_data
from rcppml_py._nmf.strategy import apply_fit_mask
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.options import Compat
from rcppml_py._utils.types import Floats, MaskLike, MatrixLike, Names, Streaming
from rcppml_py._utils.validation import check_flag, check_integer, check_number


@dataclass(frozen=True)
class _Scores:
    """The h of a model, or a factors x samples matrix."""

    h: Floats
    names: tuple[Names, Names]
    sample_labels: Labels
    mode: Mode

    @classmethod
    def from_argument(cls, name: str, x: NMFResult | MatrixLike, compat: Compat | None) -> Self:
        if isinstance(x, NMFResult):
            if not all(np.isfinite(values).all() for values in (x.w, x.d, x.h)):
                raise ValueError(f"{name} contains NaN or Inf")
            names = list(x.factor_names), x.colnames
            return cls(x.h, names, x._labels[1], get_mode(compat or x.misc.compat))
        if isinstance(x, GraphResult):
            raise TypeError(f"{name} is a fitted factor graph; pass {name}.get_model(input) for one layer")
        matrix = load_matrix(x)
        h = load_finite_array(name, matrix)
        return cls(h, get_dimnames(matrix), get_axis_labels(matrix, 1), get_mode(compat))

    def encode_labels(self, name: str, labels: Any) -> Classes:
        return Classes.from_labels(name, labels, self.h.shape[1], self.sample_labels, get_pairing(self.mode))


def compute_target(
    H: NMFResult | MatrixLike, labels: Any, whiten: bool = True, *, compat: Compat | None = None
) -> Any:
    """A factors x samples matrix for `nmf`'s `target_H`, in which the samples of a class have one column.

    Args:
        H: A model, or a factors x samples matrix. A model's target is in the units of ``diag(d) @ h``, for a
            fit with ``seed=model.w``: the class centroid, or the sample's current scores if its label is
            missing. A matrix's target is the class mean minus the mean of the class means, or 0.
        labels: A class for each sample. None and NaN are missing. A Series is matched by name.
        whiten: Equalize the distances between the classes, by whitening their centroids.
        compat: See `options`; by default a model's. With "R", a model stands for its h.
    """
    scores = _Scores.from_argument("H", H, compat)
    classes, whiten = scores.encode_labels("labels", labels), check_flag("whiten", whiten)
    with limit_blas_threads():
        if isinstance(H, NMFResult):
            target = scores.mode.guidance.compute_model_target(H, classes, whiten)
        else:
            target = scores.mode.guidance.compute_matrix_target(scores.h, classes, whiten)
    return attach_names(target, *scores.names)


def refine(
    x: NMFResult | MatrixLike,
    data: MatrixLike = None,
    labels: Any = None,
    batch: Any = None,
    lambda_: float = 0.8,
    cycles: int = 0,
    nonneg: bool | None = None,
    whiten: bool = True,
    *,
    mask: MaskLike = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    compat: Compat | None = None,
) -> Any:
    """Moves each sample's scores towards its class, and subtracts the differences between batch means.

    A refined model keeps its norm, names, factor order, dispersion and dropout. Its ``misc.guided`` marks the
    samples whose labels were used, which `assess` does not score. Its ``misc.loss`` is that on `data`, or
    None without `data`.

    Args:
        x: A model, or a factors x samples matrix. The result is of the same kind.
        data: The matrix that the model was fitted to, in any form that `nmf` takes. `cycles` requires it.
        labels: A class for each sample. A sample whose label is None or NaN is not moved. A Series is matched
            by name. Optional with `batch`.
        batch: A batch for each sample, in the same form. Any signal that is confounded with the batches is
            removed too.
        lambda_: From 0 to 1: the norm of the shift relative to that of h, and the fraction of the batch
            differences to subtract.
        cycles: How many times to solve for w and then h, under the model's loss, `L1`, `L2` and
            `upper_bound`, and to shift h again. A model with another penalty raises `ValueError`. With
            `batch` the loss must be "mse", on all entries.
        nonneg: Set negative scores to 0. By default True, unless `x` has negative scores.
        whiten: See `compute_target`.
        mask: Entries of `data` to exclude, as for `nmf`.
        streaming, panel_cols: See `stream`.
        threads, compat: See `options`. `compat` defaults to a model's.
    """
    scores = _Scores.from_argument("x", x, compat)
    strategy = scores.mode.guidance
    if labels is None and batch is None:
        raise ValueError("refine needs labels= or batch=; its second positional argument is data")
    options = RefineOptions(
        labels=None if labels is None else scores.encode_labels("labels", labels),
        batch=None if batch is None else scores.encode_labels("batch", batch),
        strength=check_number("lambda_", lambda_, 0, 1),
        cycles=check_integer("cycles", cycles, 0),
        nonneg=strategy.resolve_nonneg(scores.h) if nonneg is None else check_flag("nonneg", nonneg),
        whiten=check_flag("whiten", whiten),
    )
    if data is None and (mask is not None or streaming != "auto" or panel_cols):
        raise ValueError("mask, streaming and panel_cols have no effect without data")
    if not isinstance(x, NMFResult):
        with limit_blas_threads():
            return attach_names(strategy.refine_matrix(scores.h, options, data is not None), *scores.names)
    dataset = None
    if data is not None:
        dataset = open_model_data(x, data, threads, streaming, panel_cols)
        dataset = apply_fit_mask(dataset, parse_paired_mask(mask, dataset, get_pairing(scores.mode)))
        dataset.require_finite()
    elif options.cycles:
        raise ValueError(f"cycles={options.cycles} needs data, the matrix that the model was fitted to")
    with limit_blas_threads():
        model = strategy.refine_model(x, dataset, options, NMFModel.t)
    return record_guided_samples(model, options.labels)
