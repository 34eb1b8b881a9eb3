"""Arguments of RcppML's older releases (0.3.7 and 0.5) that current functions also accept."""

from typing import Any

import numpy as np

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._data.mask import split_mask_argument
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._utils.types import Floats, MatrixLike
from rcppml_py._utils.validation import check_flag, check_number
from rcppml_py._utils.warnings import warn


def resolve_data(data: MatrixLike, A: MatrixLike) -> MatrixLike:
    if A is not None and data is not None:
        raise TypeError("A is the older name of data; pass only one of them")
    if A is None and data is None:
        raise TypeError("missing required argument: 'data'")
    return data if A is None else A


def resolve_nnls_arguments(arguments: tuple[MatrixLike, ...], *keywords: MatrixLike) -> list[MatrixLike]:
    """(w, h, A), from `nnls`'s positional `arguments` and its three `keywords` of those names."""
    if len(arguments) == 2 and all(value is None for value in keywords):
        w, A = map(load_matrix, arguments)
        dense_w = np.asarray(w) if not is_sparse(w) else np.empty(0)
        if dense_w.ndim == 2 and dense_w.shape == dense_w.T.shape and np.allclose(dense_w, dense_w.T):
            raise TypeError(
                "a symmetric matrix may be a Gram matrix or a factor; call nnls(a=, b=) or nnls(w=, A=)"
            )
        warn("nnls(w, A) is deprecated; call nnls(w=w, A=A)", DeprecationWarning)
        return [w, None, A]
    if len(arguments) > 3:
        raise TypeError("nnls takes at most w, h and A by position")
    if any(value is not None for value in keywords[: len(arguments)]):
        raise TypeError("nnls got multiple values for w, h or A")
    values = [*arguments, *keywords[len(arguments) :]]
    if values[2] is None:
        raise TypeError("nnls is missing its required argument 'A'")
    return values


def factor_normal_equations(a: MatrixLike, b: MatrixLike, L1: float) -> tuple[Floats, Floats]:
    """A w and an A whose least-squares problem has the normal equations ``a x = b - L1``."""
    gram = load_finite_array("a", a)
    rhs = load_finite_array("b", np.reshape(b, (-1, 1)) if np.ndim(b) == 1 else b) - check_number("L1", L1, 0)
    if gram.shape != (len(rhs), len(rhs)) or not np.allclose(gram, gram.T):
        raise ValueError(f"a must be a symmetric {len(rhs)} x {len(rhs)} matrix to match b")
    try:
        lower = np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        raise ValueError("a must be positive definite") from None
    return lower.T, np.asarray(np.linalg.solve(lower, rhs), dtype=np.float64)


def add_zeros_to_mask(mask: Any, mask_zeros: Any) -> Any:
    return ["zeros", *split_mask_argument(mask)] if check_flag("mask_zeros", mask_zeros) else mask
