"""Result types of the diagnostics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from rcppml_py._utils.result import Result
from rcppml_py._utils.types import DispersionMode, Floats, ZeroInflation

_POWER_NAMES = {0: "gaussian", 1: "gp", 2: "gamma", 3: "inverse_gaussian"}


def _format_table(rows: dict[str, Any]) -> str:
    width = max(map(len, rows))
    return "\n".join(
        f"{name:<{width}}  {f'{value:.4g}' if isinstance(value, float) else value}"
        for name, value in rows.items()
    )


@dataclass(frozen=True, eq=False, repr=False)
class NBDiagnostic(Result):
    """`T_NB` estimates 1 / size, the extra-Poisson variance divided by the squared mean."""

    T_NB: float
    overdispersed: bool

    @classmethod
    def from_statistic(cls, statistic: float) -> Self:
        return cls(float(statistic), bool(statistic > 0.1))


@dataclass(frozen=True, eq=False, repr=False)
class ScoreTest(Result):
    """The result of `score_test_distribution`.

    Attributes:
        scores: A row for each power: `power`, `T_stat`, `abs_T` and `distribution`.
        nb_diagnostic: For integer counts only.
        estimated_power: The power at which the variance grows with the mean.
        note: A caveat on the result, if any.
    """

    scores: pd.DataFrame
    best_power: float
    best_distribution: str
    nb_diagnostic: NBDiagnostic | None = None
    estimated_power: float | None = None
    note: str | None = None

    @classmethod
    def from_statistics(cls, powers: Sequence[float], statistics: Floats, **fields: Any) -> Self:
        names = [_POWER_NAMES.get(power, f"power_{power:g}") for power in powers]  # type: ignore[call-overload]
        scores = pd.DataFrame(
            {"power": powers, "T_stat": statistics, "abs_T": np.abs(statistics), "distribution": names}
        )
        best_index = int(np.abs(statistics).argmin())
        return cls(scores, powers[best_index], names[best_index], **fields)

    def __repr__(self) -> str:
        rows: dict[str, Any] = {"Best power": f"{self.best_power:g} ({self.best_distribution})"}
        if self.estimated_power is not None:
            rows["Estimated power"] = self.estimated_power
        if self.nb_diagnostic is not None:
            rows["T_NB"], rows["Overdispersed"] = self.nb_diagnostic.values()
        table = self.scores.to_string(index=False, float_format="{:.5g}".format)
        return "\n\n".join([table, _format_table(rows), *filter(None, [self.note])])


@dataclass(frozen=True, eq=False, repr=False)
class DispersionDiagnosis(Result):
    """The result of `diagnose_dispersion`.

    Attributes:
        mode: The `dispersion` to fit with.
        global_phi: The squared residuals divided by the model's variance function.
        row_cv, col_cv: The dispersion's coefficient of variation across rows and across columns.
        decided_by: "moments", or "likelihood" for count data whose moments show no variation.
    """

    mode: DispersionMode
    global_phi: float
    row_cv: float
    col_cv: float
    decided_by: str = "moments"

    @classmethod
    def from_statistics(cls, global_phi: float, row_cv: float, col_cv: float, threshold: float) -> Self:
        varying: DispersionMode = "per_row" if row_cv >= col_cv else "per_col"
        mode: DispersionMode = varying if max(row_cv, col_cv) > threshold else "global"
        return cls(mode, float(global_phi), float(row_cv), float(col_cv))

    def __repr__(self) -> str:
        titles = ("Recommended mode", "Global phi", "Row CV", "Column CV", "Decided by")
        return _format_table(dict(zip(titles, self.values(), strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class ZeroInflationDiagnosis(Result):
    """The result of `diagnose_zero_inflation`.

    Attributes:
        excess_zero_rate: The observed minus the expected fraction of zeros.
        zi_mode: The `zi` to fit with.
        row_excess, col_excess: That rate for each row and column, clipped at 0.
    """

    excess_zero_rate: float
    has_zi: bool
    zi_mode: ZeroInflation
    row_excess: Floats
    col_excess: Floats

    @classmethod
    def from_statistics(cls, rate: float, threshold: float, axis: ZeroInflation, *excess: Floats) -> Self:
        return cls(rate, rate > threshold, axis if rate > threshold else "none", *(x.clip(0) for x in excess))

    def __repr__(self) -> str:
        titles = ("Excess zero rate", "Zero inflation detected", "Recommended zi")
        return _format_table(dict(zip(titles, self.values(), strict=False)))
