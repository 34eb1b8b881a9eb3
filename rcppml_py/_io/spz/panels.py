"""The codecs of a dense file's panels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcppml_py._core import spz
from rcppml_py._io.spz.container import require_format
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.values import FLOAT16, FLOAT32, FLOAT64, QUANT8, ValueType, cast_values

CODECS = ("raw", "fp16", "quant8", "fp16_rans", "fp32_rans")
_VALUE_TYPE_BY_CODEC = {"fp16": FLOAT16, "quant8": QUANT8, "fp16_rans": FLOAT16, "fp32_rans": FLOAT32}
_RANGE_BYTES = 8


class PanelCodec(NamedTuple):
    name: str
    delta: bool
    is_float64: bool

    @property
    def value_type(self) -> ValueType:
        return _VALUE_TYPE_BY_CODEC.get(self.name, FLOAT64 if self.is_float64 else FLOAT32)

    @property
    def _is_entropy_coded(self) -> bool:
        return self.name.endswith("_rans")

    @property
    def _uses_delta(self) -> bool:
        return self.delta and self.name != "raw"

    def is_valid_length(self, length: int, size: int) -> bool:
        """Whether `length` bytes is a valid length for a panel of `size` values."""
        prefix = _RANGE_BYTES if self.value_type == QUANT8 else 0
        return size == 0 or self._is_entropy_coded or length == prefix + size * self.value_type.itemsize

    def encode(self, panel: NDArray[Any], strategy: SpzWriteStrategy) -> bytes:
        values = cast_values(panel, self.value_type.buffer_dtype).ravel(order="F")
        if values.size == 0:
            return b""
        if self.value_type == QUANT8:
            return _quantize(values)
        buffer = (strategy.cast_to_float16(values) if self.value_type == FLOAT16 else values).view(np.uint8)
        if self._uses_delta:
            buffer = np.concatenate([buffer[:1], buffer[1:] ^ buffer[:-1]])
        return spz.compress(buffer) if self._is_entropy_coded else buffer.tobytes()

    def decode(self, panel: bytes, size: int) -> NDArray[Any]:
        if self.value_type == QUANT8:
            return _dequantize(panel)
        itemsize = self.value_type.itemsize
        is_compressed = self._is_entropy_coded
        buffer = spz.decompress(panel, size * itemsize) if is_compressed else np.frombuffer(panel, "u1")
        return (np.bitwise_xor.accumulate(buffer) if self._uses_delta else buffer).view(f"<f{itemsize}")


def _quantize(values: NDArray[np.float32]) -> bytes:
    min_value, max_value = values.min(), values.max()
    with np.errstate(all="ignore"):
        span = max_value - min_value
        if not np.isfinite(min_value + 255 * (span / 255)):
            raise ValueError(f"the range of x, {min_value:g} to {max_value:g}, is too wide for quant8")
        # The float32 scale overflows for a zero or tiny span; float64 can represent it for a tiny one.
        scale = 255 / span
        scaled = (values - min_value) * (scale if np.isfinite(scale) else 255 / np.float64(span or 1))
    codes: NDArray[np.uint8] = np.clip(scaled + 0.5, 0, 255).astype(np.uint8)
    return np.array([min_value, max_value], "<f4").tobytes() + codes.tobytes()


def _dequantize(panel: bytes) -> NDArray[Any]:
    min_value, max_value = np.frombuffer(panel, "<f4", 2)
    with np.errstate(all="ignore"):
        levels: NDArray[Any] = min_value + np.arange(256, dtype=np.float32) * ((max_value - min_value) / 255)
    require_format(np.isfinite(levels).all(), "a quant8 scale is not finite")
    return levels[np.frombuffer(panel, np.uint8, offset=_RANGE_BYTES)]
