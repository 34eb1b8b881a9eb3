"""Validation of scalar arguments, with errors that name the argument."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

_MAX_INT32 = 2**31 - 1
_BUILTIN_NUMBERS = int, float  # a fast path, since validation dominates the time of a small call
_BOOLEANS = bool, np.bool_


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """Validate a finite real number in [low, high]."""
    if type(value) not in _BUILTIN_NUMBERS and (isinstance(value, bool) or not isinstance(value, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not (math.isfinite(value) and low <= float(value) <= high):
        limits = [f" at least {low:g}"] * (low > -math.inf) + [f" at most {high:g}"] * (high < math.inf)
        raise ValueError(f"{name} must be{' and'.join([' finite', *limits])}, not {value}")
    return float(value)


def check_positive(name: str, value: Any) -> float:
    if check_number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return float(value)


def check_fraction(name: str, value: Any) -> float:
    """Validate a number in [0, 1)."""
    if not 0 <= check_number(name, value) < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, not {value}")
    return float(value)


def check_integer(name: str, value: Any, low: int) -> int:
    """Validate an integer that fits in a C int. A non-integer is truncated, as in R."""
    if type(value) is int and low <= value <= _MAX_INT32:
        return value
    if check_number(name, value, low) > _MAX_INT32:
        raise ValueError(f"{name} must be at most {_MAX_INT32}, not {value}")
    return int(value)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, _BOOLEANS):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def check_pair(name: str, value: Any) -> tuple[Any, Any]:
    """Return (value for w, value for h); a single value applies to both."""
    if type(value) in _BUILTIN_NUMBERS:
        return value, value
    values = list(value) if type(value) is tuple or np.ndim(value) == 1 else [value]
    if len(values) not in (1, 2):
        raise ValueError(f"{name} must be one value or a pair (one per factor), not {len(values)} values")
    return values[0], values[-1]
