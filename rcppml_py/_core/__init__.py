"""The compiled extension, its instruction set and its two axes. An axis's `value` is its index in a shape."""

import os

from rcppml_py._core._cpu import *  # noqa: F403
from rcppml_py._core._cpu import Axis as Axis
from rcppml_py._core._cpu import use_instruction_set as use_instruction_set

AXES = ROWS, COLUMNS = Axis.rows, Axis.columns
DROPOUT_AXES: dict[str, Axis] = {"row": ROWS, "col": COLUMNS}

if _instruction_set := os.environ.get("RCPPML_SIMD"):
    use_instruction_set(_instruction_set)


def get_other_axis(axis: Axis) -> Axis:
    return ROWS if axis == COLUMNS else COLUMNS


def get_dispersion_axis(mode: str | None) -> Axis:
    return COLUMNS if mode == "per_col" else ROWS
