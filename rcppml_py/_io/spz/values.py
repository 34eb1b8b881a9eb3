"""The value types of a file, and the selection of a type for an array."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class ValueType(NamedTuple):
    code: int
    name: str
    itemsize: int  # bytes per value before entropy coding
    buffer_dtype: type[np.number[Any]]  # the dtype before encoding; SciPy has no float16


VALUE_TYPES = UINT8, UINT16, UINT32, FLOAT32, FLOAT16, QUANT8, FLOAT64 = (
    ValueType(0, "uint8", 1, np.uint8),
    ValueType(1, "uint16", 2, np.uint16),
    ValueType(2, "uint32", 4, np.uint32),
    ValueType(3, "float32", 4, np.float32),
    ValueType(4, "float16", 2, np.float32),
    ValueType(5, "quant8", 1, np.float32),
    ValueType(6, "float64", 8, np.float64),
)
INTEGER_TYPES = UINT8, UINT16, UINT32


def cast_values(values: NDArray[Any], dtype: Any) -> NDArray[Any]:
    """Cast without NumPy's warnings; the caller validates the result."""
    with np.errstate(all="ignore"):
        return values.astype(dtype, copy=False)


def is_lossless_cast(values: NDArray[Any], dtype: Any) -> bool:
    """Whether ``dtype`` represents every value exactly."""
    converted = cast_values(values, dtype)
    if values.dtype.kind != "f":
        return bool((converted == values).all() and (cast_values(converted, values.dtype) == values).all())
    with np.errstate(invalid="ignore"):
        is_equal = converted == values
        return bool(is_equal.all() or (converted.dtype.kind == "f" and (is_equal | np.isnan(values)).all()))


@dataclass(frozen=True)
class ValueRange:
    """The running statistics from which a value type is selected."""

    max_count: int | None = 0  # None once a value is not representable as uint32
    fits_float32: bool = True

    def include_values(self, values: NDArray[Any]) -> "ValueRange":
        max_count = None
        if self.max_count is not None and values.min(initial=0) >= 0:
            max_value = float(values.max(initial=0))
            if max_value < 2**32 and is_lossless_cast(values, np.min_scalar_type(int(max_value))):
                max_count = max(self.max_count, int(max_value))
        is_exact = max_count is not None and max_count <= 2**24
        return ValueRange(max_count, self.fits_float32 and (is_exact or is_lossless_cast(values, np.float32)))

    def get_integer_type(self) -> ValueType | None:
        max_count = self.max_count
        return None if max_count is None else next(t for t in INTEGER_TYPES if max_count < 256**t.itemsize)


def require_in_range(values: NDArray[Any], value_type: ValueType) -> None:
    """Raise ValueError for values that overflow a lossy `value_type` or that it cannot represent."""
    if value_type not in (FLOAT32, FLOAT16, QUANT8):
        return
    finite = np.isfinite(values)
    if value_type == QUANT8 and not finite.all():
        raise ValueError("quant8 cannot store NaN or infinite values")
    extremes = np.array([values.min(initial=0, where=finite), values.max(initial=0, where=finite)])
    dtype = np.float16 if value_type == FLOAT16 else np.float32
    rounded = cast_values(cast_values(extremes, np.float32), dtype)
    if np.isinf(rounded).any():
        raise ValueError(f"the value {extremes[np.isinf(rounded)][0]:g} would overflow {value_type.name}")
