"""A model's mean loss on data."""

from dataclasses import replace
from typing import Any

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.dispersion import Dispersion
from rcppml_py._fitting.losses import COUNT_LOSSES, ScaledLoss
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import MEAN_FLOOR, build_core_count_model, build_core_model, compute_observed_mean


def compute_mean_loss(
    model: NMFResult, data: Dataset, loss: str, power: float, split: _core.Holdout | None
) -> tuple[float, int]:
    """The mean loss, and the number of entries. `split` restricts both to one part of a hold-out."""
    is_likelihood = loss == "nb" and data.is_counts
    if is_likelihood:
        scaled_loss = ScaledLoss.from_likelihood("nb", data, is_poisson=False)
    else:
        scaled_loss = ScaledLoss.from_deviance(loss, power, data)
    floor = MEAN_FLOOR * (1 if loss in COUNT_LOSSES and data.is_counts else scaled_loss.data_scale)
    objective = _core.Objective(data.load(scaled_loss.data_scale), scaled_loss.build_core_loss(floor, split))
    if is_likelihood:
        total = _compute_nb_loss(model, objective, scaled_loss)
    else:
        deviance = objective.compute_loss(build_core_model(model, scaled_loss)) * scaled_loss.loss_scale
        total = deviance / (2 if loss in COUNT_LOSSES else 1)
    entry_count = data.count if split is None else compute_observed_mean(objective)[0]
    return total / entry_count if entry_count else 0.0, entry_count


def _compute_nb_loss(model: NMFResult, objective: _core.Objective, scaled_loss: ScaledLoss) -> float:
    if model.misc.loss_type == "nb" and model.misc.theta is not None:
        return objective.compute_loss(build_core_count_model(model, scaled_loss))
    dispersion, core_model = Dispersion.from_defaults("nb", "per_row"), build_core_model(model, scaled_loss)
    core_model.dispersion = dispersion.build_initial_values(model.dim[:2])
    return objective.fit_dispersion(core_model, dispersion.build_core_options(), 1e-10)


def select_scored_entries(data: Dataset, mask: Mask, missing_only: bool) -> Dataset:
    if not missing_only:
        return data.apply_mask(mask)
    if not mask.zeros and mask.entries is None:
        raise ValueError('missing_only needs a mask: "zeros", or a matrix that marks some entries')
    if not mask.zeros:
        return data.select_entries(mask.entries)
    return replace(data, zeros=_core.ObservedZeros.all).mask_nonzeros(excluding=mask.entries)


def select_scored_part(
    data: Dataset, mask: Mask, missing_only: bool, test_entries: Any, is_test: bool
) -> Dataset:
    """Like `select_scored_entries`, inside or outside a test set that a sparse boolean matrix marks."""
    if missing_only and not mask.zeros and mask.entries is not None:
        # A second selection would lose the stored zeros of the first.
        return data.select_entries(mask.entries * test_entries if is_test else mask.entries > test_entries)
    data = select_scored_entries(data, mask, missing_only)
    return data.select_entries(test_entries) if is_test else data.apply_mask(Mask(entries=test_entries))
