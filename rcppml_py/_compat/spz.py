"""How RcppML 1.0.0 rounds and lays out a .spz file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.values import FLOAT32, ValueType


class RSpzWriteStrategy(SpzWriteStrategy):
    def get_float_type(self, fits_float32: bool) -> ValueType:
        """Always single precision, even if the cast is lossy."""
        return FLOAT32

    def cast_to_float16(self, values: NDArray[np.float32]) -> NDArray[Any]:
        """Flushes subnormal values to a zero of the same sign."""
        is_subnormal = np.abs(values) < np.finfo(np.float16).smallest_normal
        return super().cast_to_float16(np.where(is_subnormal, np.copysign(np.float32(0), values), values))

    def resolve_transpose_width(self, requested: int | None) -> int | None:
        """R ignores `requested`."""
        return None
