"""How the rows of the data are centred and scaled."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rcppml_py._utils.types import Floats

_CONSTANT_ROW_TOLERANCE = 1e-11  # a row with a smaller sd / |mean| is constant up to rounding


class Moments(NamedTuple):
    """The moments of each row's observed entries."""

    counts: Floats
    means: Floats
    squares: Floats  # summed about the mean


@dataclass(frozen=True)
class ScalingOptions:
    center: bool = False
    scale: bool = False
    min_variance: float = 0

    def build_row_scaling(self, moments: Moments) -> "RowScaling":
        counts, means, squares = moments
        if not self.scale:
            return RowScaling(moments, means if self.center else None, None)
        sds = np.sqrt(np.maximum(squares / np.maximum(counts, 1), self.min_variance))
        is_varying = sds > _CONSTANT_ROW_TOLERANCE * np.abs(means)
        return RowScaling(moments, means, np.divide(1, sds, out=np.zeros(len(sds)), where=is_varying))


@dataclass(frozen=True)
class RowScaling:
    """The matrix decomposed is X = weights * (data - centres), row by row. A constant row has weight 0."""

    moments: Moments
    centres: Floats | None
    weights: Floats | None

    @property
    def sds(self) -> Floats | None:
        """1 for a constant row."""
        return None if self.weights is None else 1 / np.where(self.weights > 0, self.weights, 1)

    @property
    def offsets(self) -> Floats | None:
        """The centres, in the units of X."""
        return self.centres if self.centres is None or self.weights is None else self.centres * self.weights

    @property
    def total_squares(self) -> float:
        """X's sum of squares."""
        counts, means, squares = self.moments
        squares = squares + counts * (means if self.centres is None else means - self.centres) ** 2
        return float(squares.sum() if self.weights is None else (squares * self.weights) @ self.weights)

    @property
    def offset_norm(self) -> float:
        """The norm of the subtracted centres, which contributes to the rounding error of products."""
        offsets = self.offsets
        return 0.0 if offsets is None else float(np.sqrt(self.moments.counts @ offsets**2))

    def shift_centres(self, shift: Floats) -> Self:
        """Returns the scaling of X - shift[:, None]."""
        sds = self.sds
        assert self.centres is not None
        return replace(self, centres=self.centres + (shift if sds is None else shift * sds))
