"""The shape and names of the matrix to write."""

from typing import Any, NamedTuple

import numpy as np

from rcppml_py._arrays.convert import get_dimnames
from rcppml_py._arrays.named import NameArray
from rcppml_py._io.spz.container import MAX_EXTENT


def get_string_dimnames(x: Any) -> tuple[NameArray | None, NameArray | None]:
    """Return the row and column names as strings."""
    axes = [
        None if names is None else np.fromiter(map(str, names), dtype=object) for names in get_dimnames(x)
    ]
    for axis, names in enumerate(axes):
        if names is not None and len(names) != x.shape[axis]:
            raise ValueError(f"x has {len(names)} names for an axis of length {x.shape[axis]}")
    return axes[0], axes[1]


class BlockAxes(NamedTuple):
    shape: tuple[int, int]
    rownames: NameArray | None
    colnames: NameArray | None


class ConcatenatedAxes:
    """The shape and names of blocks that are concatenated along the columns."""

    def __init__(self) -> None:
        self.shape = 0, 0
        self._rownames: NameArray | None = None
        self._colnames: list[tuple[int, NameArray | None]] = []

    def validate_block(self, x: Any, shape: tuple[int, int]) -> BlockAxes:
        """Return the axes of a block, or raise ValueError if it is incompatible with the previous blocks."""
        block = BlockAxes(shape, *get_string_dimnames(x))
        if self._colnames and shape[0] != self.shape[0]:
            raise ValueError(f"all blocks need the same number of rows: {self.shape[0]}, not {shape[0]}")
        if not (block.rownames is None or self._rownames is None or (block.rownames == self._rownames).all()):
            raise ValueError("the matrices have different row names; reorder their rows to match")
        check_shape((shape[0], self.shape[1] + shape[1]))
        return block

    def add(self, block: BlockAxes) -> None:
        self.shape = block.shape[0], self.shape[1] + block.shape[1]
        self._rownames = self._rownames if block.rownames is None else block.rownames
        self._colnames.append((block.shape[1], block.colnames))

    def get_dimnames(self) -> tuple[NameArray | None, NameArray | None]:
        """Return (rownames, colnames). If only some blocks have column names, the others use ""."""
        if all(names is None for _, names in self._colnames):
            return self._rownames, None
        blocks = [np.full(count, "", object) if names is None else names for count, names in self._colnames]
        return self._rownames, np.concatenate(blocks)


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"x must be a matrix, not an array of shape {shape}")
    if max(shape) > MAX_EXTENT:
        raise ValueError(f"x must have at most {MAX_EXTENT} rows and columns, not {shape[0]} x {shape[1]}")
