"""`nnls` and `predict`: solve for one factor with the other fixed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py._api.labelled_arguments import get_pairing, parse_paired_mask
from rcppml_py._api.legacy_arguments import factor_normal_equations, resolve_nnls_arguments
from rcppml_py._api.modes import get_mode
from rcppml_py._api.svd_postprocessing import predict as predict_svd
from rcppml_py._arrays.convert import promote_to_matrix
from rcppml_py._arrays.labels import Labels, get_axis_labels, has_labels
from rcppml_py._arrays.named import attach_names
from rcppml_py._arrays.pairing import is_transposed_factor
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._graph.result import GraphResult
from rcppml_py._nmf.feature_alignment import warn_if_features_are_absent
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.projection_checks import (
    require_effective_arguments,
    warn_if_only_fixed_factor_is_penalized,
)
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import require_model
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.options import Compat, resolve_thread_count
from rcppml_py._utils.types import (
    DispersionMode,
    LossName,
    MaskLike,
    MatrixLike,
    Pair,
    Resource,
    Streaming,
)
from rcppml_py._utils.validation import check_number, check_pair


def nnls(
    *arguments: MatrixLike,
    w: MatrixLike = None,
    h: MatrixLike = None,
    A: MatrixLike = None,
    L1: Pair = (0, 0),
    L2: Pair = (0, 0),
    loss: LossName = "mse",
    upper_bound: Pair = (0, 0),
    nonneg: bool | Sequence[bool] = (True, True),
    mask: MaskLike = None,
    L21: Pair = (0, 0),
    angular: Pair = (0, 0),
    target_H: MatrixLike = None,
    target_lambda: Pair = (0, 0),
    warm_start: MatrixLike = None,
    dispersion: DispersionMode = "per_row",
    theta_init: float = 0,
    theta_min: float = 0,
    theta_max: float = 5,
    nb_size_init: float = 10,
    nb_size_min: float = 0.01,
    nb_size_max: float = 1e6,
    gamma_phi_init: float = 1,
    gamma_phi_min: float = 1e-6,
    gamma_phi_max: float = 1e4,
    tweedie_power: float = 1.5,
    irls_max_iter: int = 5,
    irls_tol: float = 1e-4,
    cd_maxit: int = 100,
    cd_tol: float = 1e-8,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    resource: Resource = "auto",
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
    a: MatrixLike = None,
    b: MatrixLike = None,
    fast_nnls: bool = False,
) -> Any:
    """Minimises the loss of ``w @ h`` on `A` over one factor, with the other fixed. Nothing is rescaled.

    Features are matched by name when the factor and the data both have names. Unless `L21` or `angular` is
    used, each sample's solution is independent of the other samples. Options shared with `nmf` have the same
    meaning, and one that cannot affect the solution raises `ValueError`.

    Args:
        w, h: Exactly one of them. A factor whose shape matches only when transposed is transposed.
        A: The data; a vector is one sample.
        upper_bound: The maximum entry of the result.
        target_H, target_lambda: A target for h, which requires `w`.
        warm_start: An initial solution, of the result's shape.
        dispersion: For "gp" and "nb". "per_col" fits one value for each sample, and "none" is Poisson. The
            other modes fix it at `theta_init` or `nb_size_init`, since fitting it would couple the samples.
        gamma_phi_init, gamma_phi_min, gamma_phi_max: With ``compat="R"`` only.
        cd_maxit, cd_tol: With ``compat="R"`` only. Otherwise the solution is exact; with `a` and `b` they are
            accepted and without effect.
        a, b: Instead of w and A, solve the normal equations ``a x = b - L1``, as the older releases do.
        fast_nnls: Accepted and without effect.
        *arguments: w, h and A by position.
    """
    has_normal_equations = a is not None or b is not None
    if has_normal_equations:
        if arguments or a is None or b is None or any(value is not None for value in (w, h, A)):
            raise TypeError("pass both a= and b= as keywords to solve the normal equations a x = b")
        if loss != "mse" or mask is not None:
            raise TypeError("loss and mask do not apply to the normal equations a x = b")
        # L1 is linear only where x is non-negative.
        linear_L1, L1 = (check_pair("L1", L1)[1], 0) if check_pair("nonneg", nonneg)[1] else (0, L1)
        (w, A), compat = factor_normal_equations(a, b, linear_L1), "default"
    w, h, A = resolve_nnls_arguments(arguments, w, h, A)
    if (w is None) == (h is None):
        raise ValueError("pass exactly one of w and h")
    solves_w = w is None
    mode = get_mode(compat)
    vector_shape = (1, -1) if solves_w else (-1, 1)
    A, thread_count = promote_to_matrix(A, vector_shape), resolve_thread_count(threads)
    dataset = Dataset.from_matrix(
        A, thread_count, "A", streaming, panel_cols, mode.resolve_resource(resource)
    )
    pairing = get_pairing(mode)
    parsed_mask = parse_paired_mask(mask, dataset, pairing)
    factor = promote_to_matrix(load_matrix(h if solves_w else w), vector_shape)
    fixed = load_finite_array("h" if solves_w else "w", factor)
    names = get_axis_labels(factor, 0), get_axis_labels(factor, 1)
    if solves_w:
        if target_H is not None:
            raise ValueError("target_H is a target for h, so it requires w= instead of h=")
        dataset, parsed_mask = dataset.transposed(), parsed_mask.transposed()
        fixed, names = fixed.T, names[::-1]
    features, samples = dataset.labels
    # R orients the factor by its shape alone.
    if is_transposed_factor(
        names if pairing.by_label else (None, None), fixed.shape, features, dataset.shape[0]
    ):
        fixed, names = fixed.T, names[::-1]
    default_names = [f"nmf{index + 1}" for index in range(fixed.shape[1])]
    factor_names = list(names[1] or ()) if has_labels(names[1]) else default_names
    strategy, row_count = mode.projection, dataset.shape[0]
    dataset, parsed_mask, rows = strategy.align_features(dataset, parsed_mask, len(fixed), names[0])
    warn_if_features_are_absent(fixed, rows, row_count, factor_names)

    def pair_with_result(name: str, values: MatrixLike, factors: Labels) -> MatrixLike:
        if solves_w:
            return pairing.pair_matrix(name, load_matrix(values), (samples, factors), "superset", ("A", "h"))
        return pairing.pair_matrix(name, load_matrix(values), (factors, samples), "superset", ("w", "A"))

    # The rows of a target with a negative weight are batches, not factors.
    has_factor_rows = check_number("target_lambda", check_pair("target_lambda", target_lambda)[1]) > 0
    target_H = pair_with_result("target_H", target_H, names[1] if has_factor_rows else None)
    initial = None
    if warm_start is not None:
        initial = load_finite_array("warm_start", pair_with_result("warm_start", warm_start, names[1]))
        initial = initial if solves_w else initial.T
    if initial is not None and initial.shape != (dataset.shape[1], fixed.shape[1]):
        raise ValueError(f"warm_start must have the shape of the result, not {np.shape(warm_start)}")
    penalties = dict(L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound, nonneg=nonneg)
    conditional_arguments: dict[str, Any] = dict(
        dispersion=dispersion,
        theta_init=theta_init,
        theta_min=theta_min,
        theta_max=theta_max,
        nb_size_init=nb_size_init,
        nb_size_min=nb_size_min,
        nb_size_max=nb_size_max,
        gamma_phi_init=gamma_phi_init,
        gamma_phi_min=gamma_phi_min,
        gamma_phi_max=gamma_phi_max,
        tweedie_power=tweedie_power,
        irls_max_iter=irls_max_iter,
        irls_tol=irls_tol,
        cd_maxit=cd_maxit,
        cd_tol=cd_tol,
    )
    # The defaults need no validation, but those of the dispersion differ from nmf's.
    defaults = nnls.__kwdefaults__ or {}
    fit_arguments: dict[str, Any] = {
        name: check_pair(name, value)[not solves_w] if name in penalties else value
        for name, value in dict(penalties, target_lambda=target_lambda, **conditional_arguments).items()
        if loss != "mse" or value is not defaults[name]
    }
    options = NMFOptions.from_arguments(
        fixed.shape[1], loss=loss, target_H=target_H, threads=threads, verbose=verbose, **fit_arguments
    )
    if mode.rejects_ineffective_options:
        if has_normal_equations:  # the older signature has these two, and its scripts pass them
            del conditional_arguments["cd_maxit"], conditional_arguments["cd_tol"]
        require_effective_arguments(options, conditional_arguments, defaults)
        warn_if_only_fixed_factor_is_penalized(penalties, int(not solves_w))
    x = strategy.nnls(dataset, parsed_mask, fixed.take(rows, axis=0), options, initial)
    if has_normal_equations:
        return x.T
    if solves_w:
        return attach_names(x, dataset.names[1], factor_names)
    return attach_names(x.T, factor_names, dataset.names[1])


def predict(
    object: NMFResult | SVDResult | GraphResult,
    data: MatrixLike = None,
    *,
    L1: float | None = None,
    L2: float | None = None,
    mask: MaskLike = None,
    upper_bound: float | None = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    resource: Resource = "auto",
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
    newdata: MatrixLike = None,
    Z: Any = None,
) -> Any:
    """A model of new samples: the same w and d, with the h that fits `data` under the model's loss.

    Dispersion and dropout by row are the model's, and by column are fitted to each new sample. Features
    are matched by name when the model and the data both have names, with a warning if the data lacks over 20%
    of a factor's weight. A sample's scores do not depend on the others.

    Args:
        object: The model. For the result of `svd` or `pca`, see `SVDModel.predict`, and for that of
            `fit`, `GraphModel.predict`.
        data: Features x samples; a vector is one sample. NaN is treated as missing.
        L1, L2, upper_bound: For h; by default the model's. Its other penalties and `symmetric` couple the
            samples, and are not applied. A projective model's h is w' data, at the fit's scale.
        mask: Entries to exclude, as for `nmf`, in addition to the zeros of a model fitted with
            ``mask="zeros"``.
        streaming, panel_cols: See `stream`.
        resource: See `nmf`.
        compat, threads, verbose: See `options`. `compat` defaults to the model's.
        newdata: `SVDModel.predict`'s name for `data`.
        Z: For a factor graph, the covariates of the new samples.
    """
    if (data is None) == (newdata is None):
        raise TypeError("predict needs exactly one of data and newdata")
    data = newdata if data is None else data
    has_option = any(value is not None for value in (L1, L2, mask, upper_bound, verbose))
    if isinstance(object, GraphResult):
        if has_option or panel_cols or streaming != "auto" or compat not in (None, object.compat):
            raise TypeError("the prediction of a factor graph takes only the options Z, threads and resource")
        return object.predict(data, Z, threads=threads, resource=resource)
    if Z is not None:
        raise TypeError("Z needs a factor graph with a factor_condition")
    if isinstance(object, SVDResult):
        if has_option or panel_cols or streaming != "auto" or resource != "auto":
            raise TypeError("the prediction of an SVD takes only the options threads and compat")
        return predict_svd(object, data, threads=threads, compat=compat)
    require_model(object)
    mode = get_mode(compat or object.misc.compat)
    data, resource = promote_to_matrix(data, (-1, 1)), mode.resolve_resource(resource)
    dataset = Dataset.from_matrix(
        data, resolve_thread_count(threads), "data", streaming, panel_cols, resource
    )
    parsed_mask = parse_paired_mask(mask, dataset, get_pairing(mode))
    strategy, row_count = mode.projection, dataset.shape[0]
    dataset, parsed_mask, rows = strategy.align_features(
        dataset, parsed_mask, object.dim[0], object._labels[0]
    )
    warn_if_features_are_absent(object.w, rows, row_count, object.factor_names)
    requested = {"L1": L1, "L2": L2, "upper_bound": upper_bound}
    penalties: dict[str, Any] = {
        name: object.misc[name][1] if value is None else check_number(name, value)
        for name, value in requested.items()
    }
    options = NMFOptions.from_arguments(object.dim[2], threads=threads, verbose=verbose, **penalties)
    ht, misc = strategy.predict(object, rows, dataset, parsed_mask, options)
    has_default_index = object.has_default_index[0], dataset.has_default_index[1]
    return replace(object, h=ht.T, misc=misc, colnames=dataset.names[1], has_default_index=has_default_index)
