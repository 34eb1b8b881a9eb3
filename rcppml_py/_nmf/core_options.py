"""Translates `NMFOptions` into the back end's options, in the default mode."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from rcppml_py import _core
from rcppml_py._core import AXES, DROPOUT_AXES
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.losses import COUNT_LOSSES, ScaledLoss
from rcppml_py._fitting.penalties import FactorPenalties, require_laplacian
from rcppml_py._nmf.huber_bias import tabulate_score_bias
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.warnings import warn

# Below this, the bias of the Huber weights among small counts is a difference of nearly equal terms.
_MIN_SKEWED_HUBER_DELTA = 0.05
_INITIAL_DROPOUT_SD = 0.5


def check_combination(data: Dataset, options: NMFOptions) -> None:
    """Raises `ValueError` for combinations of options that are unsupported, or that R would ignore."""
    w, h = options.penalties
    is_tied, is_complete = options.is_tied, data.count == math.prod(data.shape)
    has_h_penalty = (
        h.graph is not None
        or h.target is not None
        or any(getattr(h, option) not in (0, getattr(w, option)) for option in ("L1", "L2", "L21", "angular"))
    )
    for is_invalid, message in [
        (
            not options.traits.is_signed and not (w.nonneg and h.nonneg),
            f'nonneg=False needs loss="mse": the mean of "{options.loss}" must stay positive',
        ),
        (
            options.zi != "none" and data.zeros == _core.ObservedZeros.none,
            'zi cannot be combined with mask="zeros", which masks every zero',
        ),
        (options.symmetric and not options.is_least_squares, 'symmetric needs loss="mse" without robust'),
        (
            is_tied and has_h_penalty,
            "h is computed from w in a projective or symmetric fit, so it takes no separate penalty",
        ),
        (
            is_tied and options.h_init is not None,
            "h is computed from w in a projective or symmetric fit, so it takes no h_init",
        ),
        (
            options.solver == "cholesky" and any(side.L1 and not side.nonneg for side in (w, h)),
            'solver="cholesky" does not support L1 with nonneg=False; pass solver="auto"',
        ),
        (options.targets_w, "there is a target for h only, so target_lambda[0] must be 0"),
        (
            h.target_lambda < 0
            and not (options.is_least_squares and is_complete and not options.test_fraction),
            'a negative target_lambda needs loss="mse" on all the entries',
        ),
        (
            h.target_lambda < -1,
            f"target_lambda={h.target_lambda:g} removes more than the target explains; the minimum is -1",
        ),
        (
            len(options.seeds) > 1 and options.w_init is not None,
            "w_init would replace each of the seeds; pass either w_init or several seeds",
        ),
        (
            len(options.ranks) == 1 and len(options.cv_seeds) > 1,
            "a single k takes one cv_seed; pass a list of ranks for replicates",
        ),
        (
            bool(options.cv_seeds) and not options.test_fraction,
            "cv_seed has no effect without test_fraction or several ranks",
        ),
        (
            options.cv_k_range[0] > options.cv_k_range[1],
            f"cv_k_range must be increasing, not {options.cv_k_range}",
        ),
    ]:
        if is_invalid:
            raise ValueError(message)
    for penalties, row_count in zip(options.penalties, data.shape, strict=True):
        check_penalties(penalties, row_count, options.norm)


def check_penalties(penalties: FactorPenalties, row_count: int, norm: str) -> None:
    require_laplacian(penalties)
    if not penalties.upper_bound or norm == "none":
        return
    if not penalties.nonneg:
        raise ValueError('upper_bound with nonneg=False needs norm="none"')
    if penalties.upper_bound < (min_bound := row_count ** (-1 if norm == "L1" else -0.5)):
        raise ValueError(
            f"upper_bound for {penalties.name} must be at least {min_bound:.3g}, since its {norm} norms are 1"
        )


def warn_if_counts_unsupported(data: Dataset, options: NMFOptions, has_count_scale: bool = False) -> None:
    if options.loss not in COUNT_LOSSES or data.stats.negatives or data.stats.infinities:
        return
    if not (data.is_counts or has_count_scale) and (
        options.dispersion.mode != "none" or options.zi != "none"
    ):
        warn(
            f'the data is not integer counts, so loss="{options.loss}" fits its Poisson limit, with no '
            'dispersion or zero inflation; pass dispersion="none" to confirm, or try loss="tweedie"'
        )
    masks_zeros = data.zeros == _core.ObservedZeros.none
    if data.is_counts and masks_zeros and data.stats.ones > data.stats.nonzeros / 4:
        warn(
            'with mask="zeros" the fitted mean is conditional on a non-zero count; on counts '
            "this low it is far above the rate, and the dispersion is underestimated"
        )


def needs_count_scale(data: Dataset, options: NMFOptions) -> bool:
    """Whether nb is fitted by quasi-likelihood."""
    # Without d, a penalty or a bound on one factor has no counterpart in the rescaled data.
    if options.norm == "none" and any(
        penalties.L2 or penalties.upper_bound or not penalties.is_core_supported
        for penalties in options.penalties
    ):
        return False
    return options.loss == "nb" and options.dispersion.mode != "none" and data.stats.has_non_integers


def select_scaled_loss(data: Dataset, options: NMFOptions, count_scale: float | None) -> ScaledLoss:
    if count_scale is not None:
        return ScaledLoss.from_quasi_likelihood(data, count_scale)
    if options.loss in COUNT_LOSSES and data.is_counts:
        return ScaledLoss.from_likelihood(
            options.loss, data, options.loss == "gp" and options.dispersion.mode == "none"
        )
    loss = ScaledLoss.from_deviance(options.loss, options.power, data)
    # With d fixed at 1, the factors must include the scale of the data.
    return replace(loss, data_scale=1.0) if options.norm == "none" else loss


def uses_single_precision(data: Dataset, options: NMFOptions, loss: ScaledLoss) -> bool:
    if options.precision == "auto":
        return loss.supports_single_precision(data)
    return options.precision == "float32"


def build_fit_options(
    data: Dataset,
    options: NMFOptions,
    loss: ScaledLoss,
    training: _core.Holdout | None = None,
    residual_floor: float | None = None,
) -> _core.FitOptions:
    """`residual_floor` overrides the value derived from the data, in the data's units."""
    fit_options = _core.FitOptions()
    fit_options.loss = loss.build_core_loss(holdout=training)
    if not loss.is_likelihood and 0 < (max_abs := data.fitted_stats.max_abs / loss.data_scale) < 1e-5:
        fit_options.loss.mean_floor = 1e-20 * max_abs  # the default floor assumes values near 1
    fit_options.norm = _core.Norm.__members__[options.norm]
    loop = fit_options.loop
    loop.max_iterations, loop.tolerance = options.maxit, options.tol
    loop.max_stalled_iterations = options.patience if options.patience > 0 else options.maxit
    for axis, penalties in zip(AXES, options.penalties, strict=True):
        _set_update_options(fit_options.get_update(axis), options, penalties, loss)
    if loss.has_dispersion:
        # Dropout and dispersion explain the same zeros, so adjusting only one would bias the other.
        fit_options.dispersion = options.dispersion.build_core_options(
            options.regularize and options.zi == "none"
        )
    fit_options.dropout_axis = DROPOUT_AXES.get(options.zi) if loss.is_likelihood else None
    fit_options.dropout_steps = options.zi_em_iters
    fit_options.huber_delta = get_huber_delta(options)
    fit_options.may_zero_factors = tuple(
        bool(L1 or any(options.get_pair("L21"))) for L1 in options.get_pair("L1")
    )
    if data.count > data.stats.nonzeros > 0:
        # Among zeros, the smallest observed non-zero is never an outlier, however small its mean.
        fit_options.loss.residual_floor = data.fitted_stats.min_abs / loss.data_scale
        fit_options.starts_from_poisson = loss.family == _core.Family.tweedie and not options.projective
    if residual_floor is not None:
        fit_options.loss.residual_floor = residual_floor / loss.data_scale
    if options.huber_delta and options.loss != "mse":
        stats = data.fitted_stats
        is_scaled = stats.nonzeros and not loss.is_likelihood
        # A power of 2 keeps the table's nodes independent of the other samples.
        scale = 2.0 ** round(math.log2(stats.abs_sum / stats.nonzeros / loss.data_scale)) if is_scaled else 1
        fit_options.loss.bias_mean_scale = scale
        fit_options.tabulate_bias = partial(tabulate_score_bias, loss, scale, fit_options.loss.residual_floor)
    fit_options.may_promote_precision = options.precision == "auto"
    return fit_options


def get_huber_delta(options: NMFOptions) -> float:
    if options.loss == "mse" or not options.huber_delta:
        return options.huber_delta
    return max(options.huber_delta, _MIN_SKEWED_HUBER_DELTA)


def set_regularization(fit_options: _core.FitOptions, options: NMFOptions) -> None:
    if not options.regularize or options.is_tied:
        return
    # The Dirichlet prior excludes zeros, which conflicts with L1.
    fit_options.estimates_prior = tuple(options.loss == "mse" or not L1 for L1 in options.get_pair("L1"))
    if fit_options.dropout_axis is not None:
        fit_options.dropout_prior = _core.DropoutPrior(0, _INITIAL_DROPOUT_SD)


def _set_update_options(
    update: _core.UpdateOptions, options: NMFOptions, penalties: FactorPenalties, loss: ScaledLoss
) -> None:
    update.l1 = penalties.L1 / (loss.data_scale if options.loss == "mse" else 1)
    update.l2 = penalties.L2 * loss.data_scale**2 / loss.loss_scale
    update.max_newton_steps, update.newton_tolerance = options.irls_max_iter, options.irls_tol
    update.solver.lower = 0 if penalties.nonneg else -np.inf
    if options.solver == "cholesky":
        update.solver.method = _core.Method.clipped
    is_lasso = penalties.L1 and not penalties.nonneg
    if is_lasso:
        update.l1, update.solver.lasso = 0, update.l1
    if is_lasso or options.solver == "cd":
        update.solver.method = _core.Method.descent
        update.solver.sweeps, update.solver.tolerance = options.max_sweeps, options.sweep_tolerance


def set_constraints(
    fit_options: _core.FitOptions,
    options: NMFOptions,
    loss: ScaledLoss,
    backend: _core.Backend,
    is_bounded: bool,
) -> None:
    """Sets the penalties other than L1 and L2, the ties between factors and, if `is_bounded`, the bounds."""
    if not (is_bounded or options.is_tied) and all(options.get_pair("is_core_supported")):
        return
    factors = [_core.FactorConstraints() for _ in AXES]
    for axis, factor, penalties in zip(AXES, factors, options.penalties, strict=True):
        factor.l2, factor.l21, factor.angular = penalties.L2, penalties.L21, penalties.angular
        factor.is_nonnegative, factor.upper_bound = penalties.nonneg, penalties.upper_bound * is_bounded
        factor.graph = penalties.load_graph(backend, loss.data_scale**2 / loss.loss_scale)
        if penalties.target is not None and penalties.target_lambda > 0:
            factor.target, factor.target_weight = penalties.target, penalties.target_lambda
        if factor.upper_bound and options.norm == "none":
            fit_options.get_update(axis).solver.upper = factor.upper_bound / loss.data_scale
    constraints = _core.ConstraintOptions()
    constraints.factors = factors
    constraints.is_projective, constraints.is_symmetric = options.projective, options.symmetric
    constraints.data_scale, constraints.loss_scale = loss.data_scale, loss.loss_scale
    fit_options.constraints = constraints


def build_initial_model(
    data: Dataset, options: NMFOptions, loss: ScaledLoss, initial: InitialFactors
) -> _core.Model:
    w, ht, k = initial.w, initial.ht, initial.w.shape[1]
    if options.traits.is_signed:
        # A random h is a poor warm start for the first solve, so d = 0 discards it.
        return _core.Model(w, np.full(k, (initial.has_user_h and initial.has_user_w) / loss.data_scale), ht)
    if min(w.min(), ht.min()) < 0:
        raise ValueError(f'initial factors for loss="{options.loss}" cannot have negative values')
    # A mean of 0 at a positive entry has no usable gradient.
    w, ht = (np.maximum(factor, 1e-6 * factor.mean() or 1) for factor in (w, ht))
    model = _core.Model(w, np.full(k, 1 / loss.data_scale), ht)
    if loss.has_dispersion:
        model.dispersion = options.dispersion.build_initial_values(data.shape)
    return model
