"""The `svd` and `pca` functions."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from rcppml_py._api.labelled_arguments import get_pairing
from rcppml_py._api.models.svd import SVDModel
from rcppml_py._api.modes import get_mode
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import pair_mask_argument
from rcppml_py._data.open import load_matrix
from rcppml_py._fitting.penalties import FactorPenalties, parse_huber_delta
from rcppml_py._svd.options import DEFAULT_SEED, SVDMethod, SVDOptions
from rcppml_py._svd.strategy import fit_svd
from rcppml_py._utils.options import Compat, is_verbose, resolve_thread_count
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import MaskLike, MatrixLike, Pair, Resource, Streaming
from rcppml_py._utils.validation import (
    check_choice,
    check_flag,
    check_fraction,
    check_integer,
    check_number,
    check_pair,
)
from rcppml_py._utils.warnings import warn

_DEFAULT_MAX_RANK = 50


def svd(
    A: MatrixLike,
    k: int | Literal["auto"] = 10,
    *,
    tol: float = 1e-5,
    maxit: int | None = None,
    center: bool = False,
    scale: bool = False,
    seed: int | None = None,
    L1: Pair = 0,
    L2: Pair = 0,
    nonneg: bool | Sequence[bool] = False,
    upper_bound: Pair = 0,
    L21: Pair = 0,
    angular: Pair = 0,
    graph_U: MatrixLike = None,
    graph_V: MatrixLike = None,
    graph_lambda: Pair = 0,
    mask: MaskLike = None,
    robust: bool | float | str = False,
    test_fraction: float = 0,
    cv_seed: int | None = None,
    patience: int = 3,
    k_max: int = _DEFAULT_MAX_RANK,
    method: SVDMethod = "auto",
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
    resource: Resource = "auto",
    convergence: Literal["factor"] = "factor",
) -> SVDModel:
    """Truncated singular value decomposition: `A`, centred and scaled on request, as ``u @ diag(d) @ v.T``.

    With a constraint, a penalty, `robust` or masked entries, all factors are fitted together by
    alternating least squares. A pair is (for u, for v), and a scalar applies to both. A mask or graph that
    has names is paired with `A` by name.

    Args:
        A: Features x samples: an array, a SciPy sparse matrix, a DataFrame, a Dask array or the path
            of a file; or an AnnData, which is read as genes x cells.
        k: The number of factors. "auto" scores increasing ranks on a hold-out, then fits all the data at the
            best rank.
        tol: An unconstrained SVD stops when each ``|X'u - d v|`` is below `tol` times the first d. An
            alternating fit stops when the relative change of its loss is below `tol`.
        maxit: The maximum number of restarts of the unconstrained solver, or iterations of an alternating
            fit; by default 200.
        center: Subtract each row's mean. Sparse data stays sparse.
        scale: Also divide each row by its standard deviation, whose divisor is the number of entries.
        seed: The seed of the initial vectors. None is a fixed seed, so every call is reproducible.
        L1: The sparsity penalty on u or v times d, added to the squared error.
        L2, L21: Ridge penalties, which are summed. Those on v divide the d of an unconstrained SVD by 1 + L2
            + L21. Those on u have an effect only with missing values or other constraints.
        nonneg: Constrain u or v to be non-negative.
        upper_bound: The maximum absolute value of an entry of u or v, whose columns have length 1; 0 for
            none.
        angular: A penalty on the cosines between the columns of u or v, unless they are already orthogonal.
        graph_U, graph_V, graph_lambda: Laplacians over the rows and the columns, and their weights.
        mask: Entries to exclude: "zeros", "NA" for NaN, a matrix whose non-zeros mark them, or a list
            of those. Any other NaN raises `ValueError`.
        robust: Huber weights on each entry: True (a threshold of 1.345 robust standard deviations of the
            residuals), another threshold, or "mae". The rows' centres are then fitted robustly too.
        test_fraction: The fraction of entries to hold out and score; 0.05 by default with ``k="auto"``.
        cv_seed: The hold-out's seed; by default it is derived from `seed`.
        patience, k_max: ``k="auto"`` stops after `patience` ranks without improvement, or at rank `k_max`.
        method: R's names. They do not change the result: "lanczos", "irlba" and "randomized" accept only an
            unconstrained SVD, "krylov" every option except `robust`, and "deflation" every option.
        streaming, panel_cols: See `stream`.
        compat, threads, verbose: See `options`.
        resource: "gpu" runs the products with the data on a GPU, in a default-mode SVD of complete data
            without constraints; "auto" uses the CPU. See `nmf`.
        convergence: Only "factor" is accepted, as in R.
    """
    mode = get_mode(compat)
    strategy, resource = mode.svd, mode.resolve_resource(resource)
    data = Dataset.from_matrix(A, resolve_thread_count(threads), "A", streaming, panel_cols, resource)
    check_choice("method", method, get_args(SVDMethod))
    check_choice("convergence", convergence, ("factor",))
    rank, selects_rank = _parse_rank(k, k_max, data.shape), isinstance(k, str)
    if k_max != _DEFAULT_MAX_RANK and not selects_rank and mode.rejects_ineffective_options:
        raise ValueError('k_max has no effect without k="auto"')
    min_maxit = 0 if method in ("lanczos", "irlba", "krylov") else 1
    seed = 0 if seed is None else parse_seed("seed", seed)
    holdout_seed = 0 if cv_seed is None else parse_seed("cv_seed", cv_seed)
    weights = dict(L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound)
    pairing, labels = get_pairing(mode), data.labels
    graphs = {
        "u": pairing.pair_graph("graph_U", load_matrix(graph_U), labels[0]),
        "v": pairing.pair_graph("graph_V", load_matrix(graph_V), labels[1]),
    }
    u_penalties, v_penalties = (
        FactorPenalties.from_arguments(name, nonneg, graph, graph_lambda, weights)
        for name, graph in graphs.items()
    )
    u_penalties.check_shape(data.shape[0], 0)
    v_penalties.check_shape(data.shape[1], 0)
    strategy.check_matrix_argument("graph_U", graph_U)
    strategy.check_matrix_argument("graph_V", graph_V)
    scale = check_flag("scale", scale)
    options = SVDOptions(
        k=rank,
        selects_rank=selects_rank,
        tol=check_number("tol", tol, 0),
        maxit=None if maxit is None else check_integer("maxit", maxit, min_maxit) or None,
        center=check_flag("center", center) or scale,
        scale=scale,
        penalties=(u_penalties, v_penalties),
        huber_delta=parse_huber_delta(robust),
        test_fraction=check_fraction("test_fraction", test_fraction) or 0.05 * selects_rank,
        patience=check_integer("patience", patience, 1),
        method=method,
        seed=seed or DEFAULT_SEED,
        cv_seed=holdout_seed or (seed ^ 0xBEEF if seed else DEFAULT_SEED),
        verbose=is_verbose(verbose),
        has_cv_seed=cv_seed is not None,
        has_graph_lambda=any(check_pair("graph_lambda", graph_lambda)),
    )
    if data.resource == "gpu":
        _require_gpu_support(options, has_mask=mask is not None)
    return SVDModel(**vars(fit_svd(data, pair_mask_argument(mask, labels, pairing), options, strategy)))


def pca(A: MatrixLike, k: int | Literal["auto"] = 10, **options: Any) -> SVDModel:
    """Principal components: `svd` with each row centred. The samples' scores are ``v * d``.

    Args:
        A: Features x samples.
        k: The number of components, or "auto".
        **options: Those of `svd`, except `center`.
    """
    if "center" in options:
        raise TypeError("pca always centres; call svd to set center")
    return svd(A, k, center=True, **options)


def _require_gpu_support(options: SVDOptions, has_mask: bool) -> None:
    for is_requested, description in [
        (options.is_constrained, "constraints or penalties"),
        (options.huber_delta, "robust"),
        (options.test_fraction, 'test_fraction or k="auto"'),
        (has_mask, "a mask"),
    ]:
        if is_requested:
            raise ValueError(
                f'resource="gpu" does not support an SVD with {description}; pass resource="cpu"'
            )


def _parse_rank(k: int | str, k_max: int, shape: tuple[int, int]) -> int:
    """The rank or, for "auto", the maximum rank."""
    if isinstance(k, str) and k != "auto":
        raise ValueError(f'k must be a number or "auto", not {k!r}')
    max_rank = check_integer("k_max", k_max, 1)
    if isinstance(k, str):
        return min(max_rank, *shape)
    if (rank := check_integer("k", k, 1)) > min(shape):
        warn(f"k is reduced from {rank} to {min(shape)}, the maximum for a {shape[0]} x {shape[1]} matrix")
    return min(rank, *shape)
