"""The initial factors of a fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.open import load_finite_array
from rcppml_py._svd.options import DEFAULT_SEED, SVDOptions
from rcppml_py._svd.strategy import fit_svd
from rcppml_py._utils.random import create_r_stream, draw_splitmix_uniforms, get_splitmix_state, parse_seed
from rcppml_py._utils.types import Floats, MatrixLike

SEED_MODULUS = 2**31 - 1
_SVD_NAMES = ("lanczos", "irlba", "randomized", "svd")

# An integer, an initial w, "svd", or None for a random start.
type Seed = int | Floats | str | None


class RandomFactor(NamedTuple):
    """Uniform values that a back end can draw itself, so that the client of a cluster never holds them."""

    integer_seed: int
    row_count: int


@dataclass(frozen=True)
class InitialFactors:
    w: Floats  # m x k
    ht_source: Floats | RandomFactor  # n x k
    has_user_h: bool = False
    has_user_w: bool = False
    is_reported: bool = True  # as misc.w_init
    random_seed: int | None = None  # if neither factor is user-supplied

    @property
    def ht(self) -> Floats:
        if not isinstance(source := self.ht_source, RandomFactor):
            return source
        n, k = source.row_count, self.w.shape[1]
        return draw_splitmix_uniforms(source.integer_seed, n * k).reshape(n, k)


def parse_seeds(seed: Any) -> tuple[Seed, ...]:
    """One seed for each start."""
    if isinstance(seed, str):
        if seed != "random" and seed not in _SVD_NAMES:
            raise ValueError(f"a string seed must be 'random' or one of {_SVD_NAMES}, not {seed!r}")
        return (None if seed == "random" else "svd",)
    if seed is None or isinstance(seed, Real | np.bool_):
        return (None if seed is None else parse_seed("seed", seed),)
    if isinstance(seed, np.random.Generator):
        return (int(seed.integers(SEED_MODULUS)),)
    if is_list_of_matrices(seed):
        return tuple(load_finite_array("seed", matrix) for matrix in seed)
    if not is_sparse(seed) and np.ndim(seed) == 1 and len(seed):
        return tuple(parse_seed("seed", item) for item in seed)
    return (load_finite_array("seed", seed),)


def is_list_of_matrices(seed: Any) -> bool:
    return isinstance(seed, list | tuple) and len(seed) > 0 and np.ndim(seed[0]) == 2


def derive_integer_seed(seed: Seed) -> int:
    """The integer seed of the initial h and of the hold-out."""
    if isinstance(seed, np.ndarray):
        return int(math.fsum((1e6 * seed).ravel()) % SEED_MODULUS)
    return DEFAULT_SEED if isinstance(seed, str) else parse_seed("seed", seed)


def build_initial_factors(
    seed: Seed,
    integer_seed: int,
    w_init: MatrixLike,
    h_init: MatrixLike,
    dim: tuple[int, int, int],
    get_svd_input: Callable[[], Dataset],
) -> InitialFactors:
    m, n, k = dim
    if has_user_w := w_init is not None or isinstance(seed, np.ndarray):
        w = _orient_w("seed" if w_init is None else "w_init", seed if w_init is None else w_init, m, k)
    elif seed == "svd":
        return _initialize_from_svd(get_svd_input(), k, integer_seed)
    else:
        stream = create_r_stream(seed if isinstance(seed, int) else integer_seed)
        w = stream.draw_uniforms(m * k).reshape(k, m).T
    if h_init is None:
        random_seed = None if has_user_w else get_splitmix_state(integer_seed)
        return InitialFactors(w, RandomFactor(integer_seed, n), False, has_user_w, random_seed=random_seed)
    if h_init.shape != (k, n):
        raise ValueError(f"h_init must be {k} x {n}, not of shape {h_init.shape}")
    return InitialFactors(w, h_init.T, True, has_user_w)


def draw_initial_factors(integer_seed: int, dim: tuple[int, int, int]) -> InitialFactors:
    m, n, k = dim
    w, ht = np.split(draw_splitmix_uniforms(integer_seed, (m + n) * k).reshape(m + n, k), [m])
    return InitialFactors(w, ht, is_reported=False)


def _orient_w(name: str, w: Any, m: int, k: int) -> Floats:
    if w.shape not in ((m, k), (k, m)):
        raise ValueError(f"{name} must be {m} x {k} or {k} x {m}, not of shape {w.shape}")
    return np.array(w if w.shape == (m, k) else w.T)


def _initialize_from_svd(data: Dataset, k: int, integer_seed: int) -> InitialFactors:
    """The absolute singular vectors. Factors beyond the matrix's rank are random."""
    initial = draw_initial_factors(integer_seed, (*data.shape, k))
    if not data.stats.nonzeros:
        return initial
    svd = fit_svd(data, None, SVDOptions(k=min(k, *data.shape), tol=1e-8))
    is_nonzero = svd.d > 1e-7 * svd.d[0]
    roots = np.sqrt(svd.d[is_nonzero])
    for factor, vectors in ((initial.w, svd.u), (initial.ht, svd.v)):
        factor *= roots[-1] / np.sqrt(len(factor))
        factor[:, : len(roots)] = np.abs(vectors[:, is_nonzero]) * roots
    return initial
