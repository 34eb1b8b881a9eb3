"""The functions that only RcppML's older releases (0.3.7 and 0.5) have."""

from typing import Any

import numpy as np

from rcppml_py._api.legacy_arguments import add_zeros_to_mask
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.nmf import nmf
from rcppml_py._api.projection import nnls
from rcppml_py._api.scoring import evaluate
from rcppml_py._arrays.convert import get_dimnames, is_sparse
from rcppml_py._arrays.labels import get_axis_labels, has_labels, match_labels
from rcppml_py._arrays.pairing import LabelPairing, is_transposed_factor
from rcppml_py._data.mask import pair_mask_argument
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_integer, check_positive


def project(
    *arguments: Any,
    A: MatrixLike = None,
    data: MatrixLike = None,
    w: MatrixLike = None,
    h: MatrixLike = None,
    mask_zeros: bool = False,
    **options: Any,
) -> Any:
    """Solves for h (k x n) from w, or for w transposed (k x m) from h, as in the older releases.

    0.3.7 has ``project(A, w, h)`` and 0.5 ``project(w, data)``. If the shapes are ambiguous, use keyword
    arguments. Other options are those of `nnls`.
    """
    data, arguments = A if data is None else data, tuple(map(load_matrix, arguments))
    if len(arguments) == 2 and data is None and w is None and h is None:
        data, w = _resolve_argument_order(*arguments)
    elif len(arguments) == 3 and data is None:
        data, w, h = arguments
    elif len(arguments) == 1 and data is None:
        data = arguments[0]
    elif len(arguments) == 1 and w is None and h is None:
        w = arguments[0]
    elif arguments or data is None:
        raise TypeError("invalid arguments: call project(data=, w=) or project(data=, h=)")
    options["mask"] = add_zeros_to_mask(options.get("mask"), mask_zeros)
    result = nnls(w=w, h=h, A=data, compat="default", **options)
    return result.T if w is None else result


def _resolve_argument_order(first: MatrixLike, second: MatrixLike) -> tuple[MatrixLike, MatrixLike]:
    def is_valid_order(data: MatrixLike, factor: MatrixLike) -> bool:
        row_count, shape = np.shape(data)[0], np.shape(factor)
        # In those releases a factor is dense, and its longer axis has one element per feature.
        return len(shape) == 2 and row_count == max(shape) and not is_sparse(factor)

    valid_orders = [pair for pair in ((first, second), (second, first)) if is_valid_order(*pair)]
    if len(valid_orders) != 1:
        raise TypeError(
            "the argument order of project differs between releases and is ambiguous for these shapes; "
            "call project(data=, w=)"
        )
    return valid_orders[0]


def mse(*arguments: Any, mask: Any = None, mask_zeros: bool = False, **kwargs: Any) -> float:
    """The mean squared error of ``w @ diag(d) @ h``.

    0.3.7 has ``mse(A, w, d, h)`` and 0.5 ``mse(w, d, h, data)``. The position of the vector d determines the
    signature. `missing_only` is as for `evaluate`. Arguments that have names are paired by name.
    """
    arguments = tuple(map(load_matrix, arguments))
    if "A" in kwargs:
        kwargs["data"] = kwargs.pop("A")
    is_vector = [argument is None or np.ndim(argument) < 2 for argument in arguments]
    if is_vector[1:2] == [True] or (len(arguments) == 1 and "data" in kwargs):
        order: tuple[str, ...] = ("w", "d", "h", "data")
    elif (
        is_vector[2:3] == [True]
        or not arguments
        or ("data" not in kwargs and (len(arguments) == 1 or "h" in kwargs))
    ):
        order = ("data", "w", "d", "h")
    else:
        raise TypeError("the argument order of mse differs between releases; call mse(data=, w=, d=, h=)")
    kwargs = dict(**dict(zip(order, arguments, strict=False)), **kwargs)
    if missing := {"data", "w", "h"} - kwargs.keys():
        raise TypeError(f"mse is missing the required arguments {', '.join(sorted(missing))}")
    data, d = load_matrix(kwargs.pop("data")), kwargs.pop("d", None)
    model = _build_model(data, load_matrix(kwargs.pop("w")), d, load_matrix(kwargs.pop("h")))
    mask = pair_mask_argument(mask, (get_axis_labels(data, 0), get_axis_labels(data, 1)), LabelPairing())
    return evaluate(model, data, add_zeros_to_mask(mask, mask_zeros), **kwargs)


def _build_model(data: MatrixLike, w: MatrixLike, d: Any, h: MatrixLike) -> NMFModel:
    """A model whose features and samples are in the order of `data`, and its factors in the order of w."""
    w_values, h_values = load_finite_array("w", w), load_finite_array("h", h)
    features, samples = get_axis_labels(data, 0), get_axis_labels(data, 1)
    w_labels = get_axis_labels(w, 0), get_axis_labels(w, 1)
    if is_transposed_factor(w_labels, w_values.shape, features, np.shape(data)[0]):
        w_values, w_labels = w_values.T, w_labels[::-1]
    if (order := match_labels("w", w_labels[0], "the data", features)) is not None:
        w_values = w_values[order]
    h_labels = get_axis_labels(h, 0), get_axis_labels(h, 1)
    if (order := match_labels("h", h_labels[1], "the data", samples)) is not None:
        h_values = h_values[:, order]
    factors = w_labels[1] if has_labels(w_labels[1]) else h_labels[0]
    if (order := match_labels("h", h_labels[0], "w", w_labels[1], "same")) is not None:
        h_values = h_values[order]
    scales = np.ones(len(h_values)) if d is None else np.atleast_1d(d)
    if (order := match_labels("d", get_axis_labels(d), "the factors", factors, "same")) is not None:
        scales = scales[order]
    rownames, colnames = get_dimnames(data)
    if (len(w_values), h_values.shape[1]) != np.shape(data):  # `evaluate` reports the shapes
        rownames = colnames = None
    return NMFModel(w_values, scales, h_values, rownames=rownames, colnames=colnames)


def crossValidate(
    data: MatrixLike, k: Any, reps: int = 3, n: float = 0.05, *, seed: int | None = None, **options: Any
) -> Any:
    """`nmf`'s table for the ranks `k`, over `reps` hold-outs of fraction `n`. `value` equals `test_mse`."""
    ranks, first_seed = np.atleast_1d(k).tolist(), parse_seed("seed", seed)
    replicates = [first_seed + replicate for replicate in range(check_integer("reps", reps, 1))]
    # With a single rank, `nmf` returns a model instead of a table.
    table = nmf(
        data,
        ranks * (2 if len(ranks) == 1 else 1),
        test_fraction=check_positive("n", n),
        seed=first_seed,
        cv_seed=replicates,
        **options,
    )
    return table.drop_duplicates(["rep", "k"], ignore_index=True).assign(value=lambda rows: rows["test_mse"])
