"""R's random number generators, with no global state."""

import secrets
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_number


def parse_seed(name: str, seed: Any) -> int:
    """Return the integer seed, or a random one for None. A non-integer is truncated, as in R."""
    return secrets.randbits(31) if seed is None else int(check_number(name, seed))


def create_r_stream(seed: int) -> _core.RStream:
    """Create a generator with R's state after ``set.seed(seed)``."""
    return _core.RStream(seed % 2**32)


def draw_r_normals(stream: _core.RStream, count: int) -> Floats:
    from scipy.special import ndtri

    high_part, low_part = stream.draw_uniforms(2 * count).reshape(count, 2).T
    return np.asarray(ndtri((np.floor(2**27 * high_part) + low_part) / 2**27))


def get_splitmix_state(seed: int) -> int:
    return seed % 2**32 or 12345


def draw_splitmix_uniforms(seed: int, count: int) -> Floats:
    return _core.draw_splitmix_uniforms(get_splitmix_state(seed), count)
