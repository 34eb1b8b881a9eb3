"""The steps of `nnls` and `predict` that depend on the mode."""

from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.labels import Labels
from rcppml_py._arrays.named import attach_index
from rcppml_py._core import COLUMNS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.dispersion import Dispersion
from rcppml_py._fitting.losses import COUNT_LOSSES, convert_theta_to_dispersion
from rcppml_py._nmf.feature_alignment import match_features
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.projection import FixedParameters, Projection
from rcppml_py._nmf.regularization import Prior
from rcppml_py._nmf.result import Misc, NMFResult
from rcppml_py._nmf.strategy import apply_fit_mask
from rcppml_py._utils.types import DispersionMode, Floats, Names

# The fields of `Misc` that describe the model, and not the history of its fit.
_MODEL_FIELDS = (
    *("loss_type", "tweedie_power", "dispersion_mode", "theta", "dispersion", "pi_row", "count_scale"),
    *("robust_delta", "robust_scale", "robust_dispersion", "robust_floor"),
    *("poisson_weight", "prior", "projection_scale", "support", "overdispersion"),
    *("L1", "L2", "nonneg", "upper_bound", "mask_zeros", "leverage_sum"),
)


class ProjectionStrategy:
    """The default mode. R's is `_compat.projection.RProjectionStrategy`."""

    def align_features(
        self, data: Dataset, mask: Mask, row_count: int, names: Labels
    ) -> tuple[Dataset, Mask, Any]:
        """Restricts the data and the mask to a factor's rows. Also returns their indices in the factor."""
        aligned, positions = match_features(data, row_count, names)
        if mask.entries is not None and aligned.shape != data.shape:
            common_names = set(aligned.names[0] or ())
            is_common = [name in common_names for name in data.names[0] or ()]
            mask = replace(mask, entries=mask.entries[is_common])
        return aligned, mask, positions

    def nnls(
        self, data: Dataset, mask: Mask, w: Floats, options: NMFOptions, initial: Floats | None
    ) -> Floats:
        """h transposed."""
        dispersion = options.dispersion
        if (
            options.loss == "gp"
            and dispersion.initial == dispersion.minimum == 0
            and dispersion.mode != "per_col"
        ):
            options = options.with_loss("gp", dispersion="none")
        return Projection(apply_fit_mask(data, mask), w, options, FixedParameters()).solve(initial)[0]

    def predict(
        self, model: NMFResult, rows: Any, data: Dataset, mask: Mask, options: NMFOptions
    ) -> tuple[Floats, Misc]:
        misc, d = model.misc, model.d
        penalties = replace(options.penalties[1], nonneg=bool(misc.nonneg[1]))
        mask = replace(mask, zeros=mask.zeros or bool(misc.mask_zeros))
        data = apply_fit_mask(data, mask)
        if misc.projection_scale is not None and misc.L1[1] == penalties.L1 and misc.L2[1] == penalties.L2:
            return _project_linearly(model, rows, data, penalties.upper_bound)
        # The lasso has a single weight, so its coefficients include d, as in the fit.
        scale = np.where(d > 0, d, 1) if penalties.L1 and not penalties.nonneg else np.ones(len(d))
        options = _apply_model_loss(options, misc)
        fixed = _get_fixed_parameters(model, rows, options, scale)
        # The penalties apply to diag(d) h, and the bound to h.
        linear_l1, l2 = penalties.L1 * (penalties.nonneg and misc.loss_type == "mse"), penalties.L2
        fixed = replace(
            fixed,
            l1_weights=linear_l1 * d if linear_l1 else None,
            l2_weights=l2 * (d / scale) ** 2 if l2 else None,
        )
        penalties = replace(penalties, L1=penalties.L1 - linear_l1, L2=0)
        options = replace(options, penalties=(options.penalties[0], penalties))
        ht, fitted = Projection(data, model.w.take(rows, axis=0) * (d / scale), options, fixed).solve()
        return ht if (scale == 1).all() else ht / scale, _build_projected_misc(
            misc, options, fitted, data.names[1], len(ht)
        )


def _apply_model_loss(options: NMFOptions, misc: Misc) -> NMFOptions:
    """`options` with the model's loss. A dispersion that is not per column becomes per row, or "none"."""
    mode: DispersionMode = "per_col"
    if misc.dispersion_mode != "per_col":
        poisson_limit = Dispersion.from_defaults(misc.loss_type, "none").fixed_value
        mode = "none" if misc.theta is None or np.all(misc.theta == poisson_limit) else "per_row"
    options = replace(options, huber_delta=misc.robust_delta or 0.0).with_loss(
        misc.loss_type,
        zi="none" if misc.pi_col is None else "col",
        dispersion=mode,
        tweedie_power=misc.tweedie_power,
    )
    if misc.loss_type == "gp" and mode == "per_col":
        # A sample's theta_max must not depend on the rest of the batch.
        maximum = max(options.dispersion.maximum, float(np.max(misc["theta"])))
        options = replace(options, dispersion=replace(options.dispersion, maximum=maximum))
    return options


def _get_fixed_parameters(model: NMFResult, rows: Any, options: NMFOptions, scale: Floats) -> FixedParameters:
    """The model's parameters for the features `rows`, and its prior on h times `scale`."""
    misc, mode, prior = model.misc, options.dispersion.mode, model.misc.prior or Prior()

    def select_rows(values: Any) -> Any:
        return None if values is None else np.asarray(values)[rows]

    dispersion = prior_terms = dropout_prior = None
    if mode == "per_row":
        dispersion = convert_theta_to_dispersion(misc.loss_type, select_rows(misc.theta))
    if prior.precision is not None or (prior.dirichlet_weight is not None and not options.penalties[1].L1):
        prior_terms = prior.get_terms(COLUMNS).rescale(scale / np.where(model.d > 0, model.d, np.inf))
    if prior.dropout_sd is not None:
        dropout_prior = _core.DropoutPrior(prior["dropout_mean"], prior.dropout_sd)
    return FixedParameters(
        dispersion=dispersion,
        dropout=select_rows(misc.pi_row),
        poisson_weight=None if mode == "per_col" else select_rows(misc.poisson_weight),
        regularizes_columns=misc.poisson_weight is not None and mode == "per_col",
        count_scale=misc.count_scale,
        leverage_sum=misc.leverage_sum,
        residual_scale=misc.robust_scale,
        residual_floor=misc.robust_floor,
        robust_dispersion=misc.robust_dispersion,
        prior=prior_terms,
        dropout_prior=dropout_prior,
    )


def _project_linearly(model: NMFResult, rows: Any, data: Dataset, upper_bound: float) -> tuple[Floats, Misc]:
    """A projective model's h is w' data, with the fit's scale."""
    misc = model.misc
    data.require_finite()
    product = _core.Objective(data.load(), _core.LossConfig()).multiply(COLUMNS, model.w[rows])
    ht = np.clip(product * misc["projection_scale"], 0 if misc.nonneg[1] else -np.inf, upper_bound or np.inf)
    return ht, _build_projected_misc(misc, None, None, data.names[1], len(ht))


def _build_projected_misc(
    misc: Misc, options: NMFOptions | None, fitted: _core.Model | None, names: Names, sample_count: int
) -> Misc:
    """The model's fields without the fit history, and with the parameters of the new samples."""
    fields = {name: misc[name] for name in _MODEL_FIELDS}
    if misc.dispersion_mode == "per_col":
        name = "theta" if misc.loss_type in COUNT_LOSSES else "dispersion"
        values = (
            options.dispersion.convert_core_values(fitted.dispersion.values)
            if options and fitted and fitted.dispersion.values.size
            else np.full(sample_count, np.median(misc[name]))
        )
        fields[name] = attach_index(values, names)
        if misc.poisson_weight is not None:
            fields["poisson_weight"] = attach_index(
                fitted.poisson_weight.values if fitted else np.zeros(sample_count), names
            )
    if misc.pi_col is not None:
        has_dropout = fitted and fitted.dropout.values.size
        fields["pi_col"] = attach_index(
            fitted.dropout.values if fitted and has_dropout else np.zeros(sample_count), names
        )
    return Misc(**fields, projected=True)
