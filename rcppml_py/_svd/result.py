"""Result types of the SVD."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rcppml_py._arrays.named import AxisValues
from rcppml_py._fitting.result import FactorResult
from rcppml_py._svd.overlaps import Overlaps
from rcppml_py._utils.options import Compat
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats, Names


@dataclass(frozen=True, eq=False, repr=False)
class SVDMisc(Result):
    """The metadata of a decomposition, under R's field names.

    Attributes:
        method: The requested method, or the one that "auto" selected.
        k_selected: The number of factors fitted.
        row_means, row_sds: The centre and the scale of each row. A constant row has an sd of 1.
        frobenius_norm_sq: The sum of squares of the centred and scaled entries that were fitted.
        test_loss: The mean squared error on the held-out entries at each rank from 1; with `robust`, the
            mean absolute error.
        converged: False if the solver stopped at `maxit`.
    """

    centered: bool = False
    scaled: bool = False
    auto_rank: bool = False
    method: str | None = None
    k_selected: int | None = None
    row_means: AxisValues | None = None
    row_sds: AxisValues | None = None
    frobenius_norm_sq: float | None = None
    test_loss: Floats | None = None
    iters_per_factor: NDArray[np.int64] | None = None
    converged: bool | None = None
    wall_time_ms: float | None = None
    compat: Compat = "default"


@dataclass(frozen=True, eq=False, repr=False)
class SVDResult(FactorResult):
    u: Floats
    d: Floats
    v: Floats
    misc: SVDMisc = field(default_factory=SVDMisc)
    rownames: Names = None
    colnames: Names = None
    factor_names: Sequence[str] = ()
    overlaps: tuple[Floats, ...] | None = None  # see `Overlaps`; None for an unconstrained SVD
    has_default_index: tuple[bool, bool] = (False, False)  # of the data's rows and columns

    def __post_init__(self) -> None:
        for name in ("u", "d", "v"):
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype=np.float64))
        u, d, v = self.u, self.d, self.v
        if (u.ndim, d.ndim, v.ndim) != (2, 1, 2) or not u.shape[1] == len(d) == v.shape[1] > 0:
            raise ValueError(f"u, d and v must be m x k, k and n x k, not {u.shape}, {d.shape} and {v.shape}")
        prefix = "PC" if self.misc.centered else "SV"
        default_names = [f"{prefix}{number}" for number in range(1, len(d) + 1)]
        object.__setattr__(self, "factor_names", list(self.factor_names) or default_names)

    def _select_factors(self, indices: NDArray[np.intp], names: list[str]) -> Self:
        overlaps = self.overlaps and tuple(Overlaps(*self.overlaps).select_factors(indices))
        u, d, v = self.u[:, indices], self.d[indices], self.v[:, indices]
        return replace(self, u=u, d=d, v=v, factor_names=names, overlaps=overlaps)
