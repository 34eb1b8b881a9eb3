"""R's conversion of numbers to strings, which it defers in serialized dimnames."""

from dataclasses import replace
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP


def format_r_number(value: float | None, scipen: int = 0) -> str:
    """Format as `as.character` does: integers in full, doubles in the shorter notation with 15 digits."""
    if value is None or np.isnan(value):
        return "NA"
    if isinstance(value, int):
        return str(value)
    if np.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    rounded = float(f"{value + 0.0:.15g}")
    fixed = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-")
    return fixed if len(fixed) <= len(scientific) + scipen else scientific


def _expand_deferred_string(state: Any) -> tuple[Any, Any]:
    """rdata formats integers as doubles, so that 100000L becomes "1e+05"."""
    numbers, scipen = state.value
    # One placeholder gives the type information of the vector and of its items.
    placeholder = replace(state, value=(replace(numbers, value=np.ones(1)), scipen))
    info, (item,) = DEFAULT_ALTREP_MAP[b"deferred_string"](placeholder)
    texts = (format_r_number(number, int(scipen.value[0])) for number in numbers.value.tolist())
    return info, [replace(item, value=text.encode()) for text in texts]


ALTREP_CONSTRUCTORS: dict[bytes, Any] = {**DEFAULT_ALTREP_MAP, b"deferred_string": _expand_deferred_string}
