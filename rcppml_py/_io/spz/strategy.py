"""The mode-dependent precision and layout of the writers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._io.spz.values import FLOAT32, FLOAT64, ValueType, cast_values


class SpzWriteStrategy:
    def get_float_type(self, fits_float32: bool) -> ValueType:
        """Return the type for non-integer values under ``precision="auto"``."""
        return FLOAT32 if fits_float32 else FLOAT64

    def cast_to_float16(self, values: NDArray[np.float32]) -> NDArray[Any]:
        return cast_values(values, np.float16)

    def resolve_transpose_width(self, requested: int | None) -> int | None:
        """Return the chunk width of the transpose, or None to use the forward chunk width."""
        return requested
