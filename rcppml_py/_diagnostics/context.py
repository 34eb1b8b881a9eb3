"""A model and its data, loaded into the back end for the diagnostics."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import build_core_model
from rcppml_py._nmf.strategy import fit_nmf
from rcppml_py._utils.types import Floats


class DiagnosticContext:
    """Values are divided by the data's typical non-zero value, unless the data is counts."""

    def __init__(self, data: Dataset, model: NMFResult, data_scale: float) -> None:
        self.data, self.model, self.data_scale = data, model, data_scale
        squared_error = ScaledLoss(_core.Family.gaussian, 0, False, data_scale)
        self._backend_data = data.load(data_scale, squared_error.supports_single_precision(data))

    @classmethod
    def from_model(cls, data: Dataset, model: NMFResult) -> Self:
        data_scale = ScaledLoss.from_deviance("mse", 0, data).data_scale
        if data.count == 0:
            raise ValueError("data has no observed entries: all are masked or NaN")
        return cls(data, model, 1.0 if data.is_counts else data_scale)

    @classmethod
    def from_refit(cls, data: Dataset, rank: int, **kwargs: Any) -> Self:
        """From a seeded fit in the default mode, with `kwargs` as for `nmf`."""
        options = NMFOptions.from_arguments(rank, seeds=(0,), threads=data.threads, verbose=False, **kwargs)
        # The caller cannot act on a warning about an internal fit, which may be of simulated data.
        options = replace(options, is_internal=True, changed_arguments=frozenset())
        model = fit_nmf(data, Mask(expects_nan=True), options)
        return cls.from_model(data, model)

    def build_objective(
        self, family: _core.Family = _core.Family.gaussian, power: float = 0, floor: float | None = None
    ) -> _core.Objective:
        is_likelihood = family != _core.Family.gaussian
        return _core.Objective(
            self._backend_data, ScaledLoss(family, power, is_likelihood, 1).build_core_loss(floor)
        )

    def build_mean_model(self, scale: float = 1) -> _core.Model:
        """The model's mean before dropout."""
        return build_core_model(
            self.model, ScaledLoss(_core.Family.gaussian, 0, False, self.data_scale / scale)
        )

    def build_marginal_model(self) -> _core.Model:
        """The expected value of the data: the model's mean after dropout."""
        retention = [
            1 - np.asarray(0 if pi is None else pi).reshape(-1, 1)
            for pi in (self.model.pi_row, self.model.pi_col)
        ]
        return _core.Model(
            self.model.w * retention[0], self.build_mean_model().d, self.model.h.T * retention[1]
        )

    @cached_property
    def typical_mean(self) -> float:
        means = self.build_marginal_model()
        w, ht = (means.get_factor(axis).mean(axis=0) for axis in (_core.Axis.rows, _core.Axis.columns))
        if not (mean := float(w * means.d @ ht)) > 0:
            raise ValueError(f"the average fitted mean of model must be positive, not {mean:g}")
        return mean

    def compute_moments(self, axis: _core.Axis) -> Floats:
        """Per row or column: the entry count, the non-zero count, and the sums of y and y^2."""
        return self.build_objective().get_moments(axis).T
