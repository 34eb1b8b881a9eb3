"""R's dispersion and zero-inflation steps."""

import numpy as np

from rcppml_py import _core
from rcppml_py._compat.data import RData
from rcppml_py._core import DROPOUT_AXES, ROWS, get_dispersion_axis, get_other_axis
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.types import DispersionMode, Floats

_Statistic = _core.compat.Statistic


class DispersionState:
    """The dispersion and dropout estimates of a fit without a hold-out."""

    densifies_theta = False

    def __init__(self, data: RData, options: NMFOptions) -> None:
        self.data, self.options, self.settings = data, options, options.dispersion
        self.mode: DispersionMode = self.settings.mode
        self.objective = data.build_objective(options.loss, _core.Part.train)
        initial_value = self.settings.fixed_value if self.mode == "none" else self.settings.initial
        self.values = np.full(data.shape[self.axis.value], initial_value, dtype=np.float64)
        self.dropout_axis = DROPOUT_AXES.get(options.zi)
        self.dropout = np.empty(0)
        if self.dropout_axis is not None:
            observed, nonzeros = data.build_objective(options.loss).get_moments(self.dropout_axis).T[:2]
            self.dropout = np.minimum(0.3, (1 - nonzeros / observed) / 2)

    @property
    def axis(self) -> _core.Axis:
        return get_dispersion_axis(self.mode)

    @property
    def parameter(self) -> _core.AxisParameter:
        return _core.AxisParameter(self.axis, self.values)

    @property
    def zero_parameter(self) -> _core.AxisParameter:
        """R looks the dispersion up by row even when it is by column, if the vector is long enough."""
        m = self.data.shape[0]
        return _core.AxisParameter(ROWS, self.values[:m]) if m <= len(self.values) else self.parameter

    def update(self, model: _core.Model) -> None:
        if self.mode != "none" and self.options.loss != "mse":
            {"gp": self.update_theta, "nb": self.update_size}.get(self.options.loss, self.update_phi)(model)
            if self.mode == "global":
                self.values[:] = self.compute_pooled_value()
        for _ in range(0 if self.dropout_axis is None else self.options.zi_em_iters):
            self.update_dropout(model)
            self.apply_theta_min()

    def compute_sums(self, model: _core.Model, statistic: _Statistic) -> Floats:
        model.dispersion = self.parameter
        densifies = self.densifies_theta and statistic == _Statistic.theta
        return _core.compat.compute_sums(self.objective, self.axis, model, statistic, densifies=densifies).T

    def sum_mean_powers(self, model: _core.Model, stored_sums: Floats, power: int) -> Floats:
        """Sums mean**power over each row or column. `stored_sums` covers only the stored entries."""
        if not self.data.is_sparse:
            return stored_sums
        updated, fixed = model.get_factor(self.axis) * model.d, model.get_factor(get_other_axis(self.axis))
        return np.asarray(
            updated @ fixed.sum(axis=0) if power == 1 else (updated @ (fixed.T @ fixed) * updated).sum(axis=1)
        )

    def compute_pooled_value(self) -> float:
        return float(
            self.values.mean() if self.options.loss == "gp" else np.sort(self.values)[len(self.values) // 2]
        )

    def update_theta(self, model: _core.Model) -> None:
        means = None
        for _ in range(5):
            alpha, gamma, total, stored_sums = self.compute_sums(model, _Statistic.theta)
            means = self.sum_mean_powers(model, stored_sums, 1) if means is None else means
            beta = total - means + alpha - gamma
            with np.errstate(all="ignore"):
                root = (np.sqrt(beta**2 + 4 * alpha * gamma) - beta) / (2 * alpha)
            is_valid = (alpha > 1e-15) & (beta**2 + 4 * alpha * gamma > 0) & np.isfinite(root) & (root >= 0)
            self.values = np.where(is_valid, np.minimum(root, self.settings.maximum), self.values)

    def update_size(self, model: _core.Model) -> None:
        stored_squares, excess, stored_sums = self.compute_sums(model, _Statistic.size)[:3]
        squares = self.sum_mean_powers(model, stored_squares, 2)
        sums = self.sum_mean_powers(model, stored_sums, 1)
        excess = excess + (squares - stored_squares) - (sums - stored_sums)
        size = np.clip(squares / np.maximum(excess, 1e-10), self.settings.minimum, self.settings.maximum)
        self.values = np.where((squares > 1e-10) & (excess > 1e-10), size, self.settings.maximum)

    def update_phi(self, model: _core.Model) -> None:
        squares, count = self.compute_sums(model, _Statistic.phi)[:2]
        phi = np.clip(squares / np.maximum(count, 1), self.settings.minimum, self.settings.maximum)
        self.values = np.where(count > 0, phi, self.values)

    def update_dropout(self, model: _core.Model) -> None:
        axis = self.dropout_axis
        assert axis is not None
        model.dispersion, model.dropout = self.zero_parameter, _core.AxisParameter(axis, self.dropout)
        sums = _core.compat.compute_sums(self.objective, axis, model, _Statistic.dropout, densifies=True)
        probabilities, zeros = sums.T[:2]
        mean = np.clip(probabilities / self.data.shape[1 - axis.value], 0.001, 0.999)
        self.dropout = np.where(zeros > 0, mean, self.dropout)

    def apply_theta_min(self) -> None:
        if self.options.loss == "gp":
            row_values = self.values[: self.data.shape[0]]
            np.maximum(row_values, self.settings.minimum, out=row_values)


class ValidationDispersionState(DispersionState):
    """The dispersion and dropout estimates of a fit with a hold-out."""

    densifies_theta = True

    def __init__(self, data: RData, options: NMFOptions) -> None:
        super().__init__(data, options)
        if options.loss == "gp" and self.mode == "per_col":
            self.mode, self.values = "per_row", np.zeros(data.shape[0])

    @property
    def zero_parameter(self) -> _core.AxisParameter:
        return self.parameter

    def sum_mean_powers(self, model: _core.Model, stored_sums: Floats, power: int) -> Floats:
        return stored_sums

    def compute_pooled_value(self) -> float:
        return float(self.values.mean()) if self.options.loss == "nb" else super().compute_pooled_value()

    def apply_theta_min(self) -> None:
        """`theta_min` is not used here."""
