"""The `nmf` function."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

from rcppml_py._api.labelled_arguments import get_pairing, pair_nmf_arguments, parse_paired_mask
from rcppml_py._api.legacy_arguments import add_zeros_to_mask, resolve_data
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.modes import Mode, get_mode
from rcppml_py._api.multimodal import fit_matrices
from rcppml_py._api.svd import svd
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.progress import IterationCallback
from rcppml_py._graph.nodes import is_dict_by_name, select_changed
from rcppml_py._graph.single_layer import Solvers
from rcppml_py._graph.strategy import GraphStrategy
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.ranks import RankTable
from rcppml_py._utils.options import Compat, resolve_thread_count
from rcppml_py._utils.types import (
    DispersionMode,
    LossName,
    MaskLike,
    MatrixLike,
    Pair,
    Resource,
    Streaming,
    ZeroInflation,
)
from rcppml_py._utils.validation import check_flag


class _Default(str):
    """A default value that can be distinguished from an equal argument."""


_DEFAULT_NORM: Any = _Default("L1")


def nmf(
    data: MatrixLike = None,
    k: int | Sequence[int] | Literal["auto"] | None = None,
    *,
    tol: float = 1e-4,
    maxit: int | None = None,
    L1: Pair = (0, 0),
    L2: Pair = (0, 0),
    seed: Any = None,
    mask: MaskLike = None,
    loss: LossName | Literal["auto"] = "mse",
    nonneg: bool | Sequence[bool] = (True, True),
    test_fraction: float = 0,
    projective: bool = False,
    symmetric: bool = False,
    zi: ZeroInflation = "none",
    robust: bool | float | str = False,
    regularize: bool = True,
    weight: float | Mapping[str, float] = 1,
    noise_variance: float | Mapping[str, float] | None = None,
    sample_scale: bool | Mapping[str, bool] | None = None,
    L21: Pair = (0, 0),
    angular: Pair = (0, 0),
    upper_bound: Pair = (0, 0),
    graph_W: MatrixLike = None,
    graph_H: MatrixLike = None,
    graph_lambda: Pair = (0, 0),
    target_H: MatrixLike = None,
    target_lambda: Pair = (0, 0),
    cv_seed: int | Sequence[int] | None = None,
    cv_k_range: Sequence[int] | None = None,
    track_train_loss: bool = True,
    dispersion: DispersionMode = "per_row",
    theta_init: float = 0.1,
    theta_min: float = 0,
    theta_max: float | None = None,
    nb_size_init: float = 10,
    nb_size_min: float = 0.01,
    nb_size_max: float = 1e6,
    gamma_phi_init: float = 1,
    gamma_phi_min: float = 1e-6,
    gamma_phi_max: float = 1e4,
    tweedie_power: float | None = None,
    zi_em_iters: int = 1,
    irls_max_iter: int = 5,
    irls_tol: float = 1e-4,
    solver: Literal["auto", "cd", "cholesky"] = "auto",
    cd_tol: float = 1e-8,
    cd_maxit: int = 100,
    w_init: MatrixLike = None,
    h_init: MatrixLike = None,
    norm: Literal["L1", "L2", "none"] = _DEFAULT_NORM,
    sort_model: bool = True,
    patience: int = 5,
    sparse: bool = False,
    precision: Literal["auto", "float32", "float64", "float", "double"] = "auto",
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    verbose: bool | None = None,
    on_iteration: IterationCallback | None = None,
    profile: bool = False,
    compat: Compat | None = None,
    resource: Resource = "auto",
    convergence: str = "loss",
    huber_delta: float = 1,
    dispatch: Literal["auto"] | None = None,
    A: MatrixLike = None,
    mask_zeros: bool = False,
    diag: bool = True,
) -> Any:
    """Non-negative matrix factorisation: the mean of `data` is modelled as ``w @ diag(d) @ h``.

    Every unmasked entry is fitted, zeros included, so storage does not affect the result. Without
    penalties or `robust`, the objective is non-increasing. A pair is (for w, for h); a scalar applies to
    both. A mask, graph, target or initial factor that has names is paired with the data by name.

    Args:
        data: Features x samples: an array, a SciPy sparse matrix, a DataFrame, a Dask array or the path
            of a file; or an AnnData, which is read as genes x cells. NaN is treated as missing. A dict of
            matrices is fitted with one h, and then any keyword of `factor_input` may be a dict by name.
        k: The number of factors. Several ranks are compared by cross-validation, which returns a `RankTable`.
            "auto" increases the rank from the start of `cv_k_range` until three consecutive ranks do not
            decrease the test loss, then fits all the data at the best rank.
        tol: Stop when, for `patience` consecutive iterations, the relative change of the loss is below `tol`
            and that of each factor below 60 times `tol`. 0 runs all `maxit` iterations.
        maxit: The maximum number of iterations: by default 500, or 100 with ``compat="R"``. Reaching it with
            `tol` above 0 emits a `ConvergenceWarning`. Each initialization fit has the same limit.
        L1: The sparsity penalty, in [0, 1). Under "mse" it is in the units of the data. Under other losses it
            is dimensionless, and 0.1 is already strong.
        L2: A ridge penalty on a factor (with d folded in) while the other has unit norms.
        seed: An integer, which generates R's initial w and an alternative start; an initial w; a list of
            either, to return the best of several fits; "svd" (or "lanczos", "irlba", "randomized"); or None.
        mask: Entries to exclude: "zeros", a matrix whose non-zeros mark them, or a list of both.
            "NA" only declares that NaN in the data is expected.
        loss: The distribution family. "poisson" is "gp" with ``dispersion="none"``.
            On non-integer data "nb" is fitted by quasi-likelihood, and "gp" at its
            Poisson limit. "auto" returns the fit that `auto_nmf_distribution` selects among all families that
            support the data.
        nonneg: False lets a factor be negative, under "mse" only.
        test_fraction: The fraction of entries to hold out, 0.1 by default when ranks are compared. The
            fit stops when the test loss converges, or after `patience` iterations without improvement,
            and returns its best iteration.
        projective: h is w' data, rescaled.
        symmetric: h is w', for square data under "mse".
        zi: A dropout probability for each "row" or "col", with "poisson", "gp" or "nb".
        robust: Huber weights: True (a threshold of 1.345 robust standard deviations of the Pearson
            residuals), another threshold, or "mae".
        regularize: False gives unpenalized maximum likelihood, for comparison with other tools: without the
            Poisson term, the priors and the Cox-Reid adjustment that stabilize the estimates.
        weight, noise_variance, sample_scale: For a dict of matrices; see `factor_input`.
        L21: The penalty on each factor's Euclidean norm: a group lasso, which sets entire factors to zero.
        angular: The size of a step that decorrelates the factors.
        upper_bound: The maximum entry of the returned w or h; 0 for none.
        graph_W, graph_H, graph_lambda: Laplacians over the rows and the columns, and their weights.
        target_H, target_lambda: A k x n matrix that diag(d) h is shrunk towards, and the weight for h.
            A weight from -1 to 0 instead removes that fraction of what the target's rows, such as batch
            indicators, explain of the data.
        cv_seed: The hold-out's seed; with several ranks or "auto", one for each replicate.
        cv_k_range: The first and last rank for ``k="auto"``: by default 1 (R's is 2) and 50.
        track_train_loss: False skips the training loss in iterations where it needs an additional pass.
        dispersion: The axis on which the dispersion varies. "none" fixes it, which makes "gp" and "nb"
            Poisson.
        theta_init, theta_min, theta_max: The initial value and bounds of gp's theta: variance mu (1 +
            theta)^2. `theta_max` is by default 1e5; with `robust`, the larger of 5 and twice the square root
            of the mean non-zero count.
        nb_size_init, nb_size_min, nb_size_max: The same for nb's size r: variance mu + mu^2 / r.
        gamma_phi_init, gamma_phi_min, gamma_phi_max: The same for the power losses' phi: variance
            phi mu^p. It is estimated after the fit, so only rows or columns without data keep the initial
            value. The bounds apply to the data divided by its mean non-zero.
        tweedie_power: p for "tweedie", from 1 to 10. Below 2 the data may have zeros. None means 1.5,
            except that ``loss="auto"`` then selects among 1.1, 1.3, 1.5 and 1.7.
        zi_em_iters: Updates of the dropout probabilities in each iteration.
        irls_max_iter, irls_tol: A row or column takes up to this many Newton steps, while the predicted
            relative decrease of the loss exceeds `irls_tol`. This applies to robust fits and to the first
            half-step; elsewhere one step is best.
        solver: "auto" solves each non-negative least-squares problem exactly. "cd" uses coordinate
            descent, for up to `cd_maxit` sweeps or to a mean relative change of `cd_tol`.
            "cholesky" solves without the constraint and clips, which is fast but suboptimal.
        w_init, h_init: Initial factors. With only `h_init`, w is solved first.
        norm: The norm in which w's columns and h's rows are scaled to 1. With "none", d is 1.
        sort_model: Order the factors by decreasing d.
        patience: See `tol`. With 0 or less, all `maxit` iterations run.
        sparse: The same as ``mask="zeros"``.
        precision: The precision of element-wise arithmetic; sums and results are always float64. "auto" uses
            float32 on large data, and switches to float64 if the loss approaches its rounding error.
            "float" and "double" are R's names for "float32" and "float64".
        streaming, panel_cols: See `stream`.
        compat, threads, verbose: See `options`.
        on_iteration: Called with (iteration, loss, test loss or NaN) after each iteration. An exception
            aborts the fit.
        profile: Record the time of each stage in ``misc.profile``.
        resource: "gpu" uses the experimental CUDA back end; without a usable device it warns and runs on
            the CPU. "auto" defers to `options`, and otherwise uses the CPU.
        convergence, huber_delta: Without effect, as in R. Another value than the default warns.
        dispatch: R's alternative to `streaming`. Only its default is accepted.
        A, mask_zeros, diag: The older releases' `data`, ``mask="zeros"`` and, if False, ``norm="none"``.
            ``diag=False`` with another `norm` raises `ValueError`.

    Returns:
        An `NMFModel`, or for several ranks a `RankTable`, or for a dict a `GraphModel` with one layer, "L1".
    """
    # An argument that is its default object needs no validation.
    arguments = {name: value for name, value in locals().items() if value is not _DEFAULTS.get(name, value)}
    if k is None and A is not None:  # R matches the remaining argument of nmf(2, A=A) to k
        data, k = None, data
    if k is None:
        raise TypeError("nmf() is missing its required argument 'k'")
    mode, data = get_mode(compat), resolve_data(data, A)
    arguments["mask"] = add_zeros_to_mask(mask, mask_zeros)
    if not check_flag("diag", diag) and arguments.setdefault("norm", "none") != "none":
        raise ValueError(f'diag=False means norm="none", which conflicts with norm={norm!r}; pass only one')
    if is_dict_by_name(data):
        return fit_matrices(create_graph_strategy(mode), data, k, select_changed(arguments, _DEFAULTS))
    if select_changed({name: arguments.pop(name) for name in arguments.keys() & _INPUT_KEYWORDS}, _DEFAULTS):
        raise ValueError("weight, noise_variance and sample_scale need a dict of matrices as data")
    inputs = prepare_fit(mode, data, k, **arguments)
    if loss == "auto":
        selection = mode.selection(*inputs).compare("auto", "bic")
        return NMFModel.from_result(selection.models[selection.loss])
    result = mode.nmf(*inputs).run()
    return result if isinstance(result, RankTable) else NMFModel.from_result(result)


_INPUT_KEYWORDS = {"weight", "noise_variance", "sample_scale"}  # of each matrix of a dict
# Of the keywords that `nmf` forwards.
_DEFAULTS = {
    name: default
    for name, default in (nmf.__kwdefaults__ or {}).items()
    if name not in ("compat", "A", "mask_zeros", "diag")
}


def create_graph_strategy(mode: Mode) -> GraphStrategy:
    default_nmf, default_svd = partial(nmf, compat="default"), partial(svd, compat="default")
    prepare_nmf = partial(prepare_fit, get_mode("default"))
    return mode.graph(Solvers(default_nmf, prepare_nmf, NMFModel.from_result, default_svd))


def prepare_fit(
    mode: Mode,
    data: MatrixLike,
    k: int | Sequence[int] | Literal["auto"],
    *,
    mask: MaskLike = None,
    sparse: bool = False,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    dispatch: str | None = None,
    resource: Resource = "auto",
    seed: Any = None,
    maxit: int | None = None,
    cv_k_range: Sequence[int] | None = None,
    **arguments: Any,
) -> tuple[Dataset, Mask, NMFOptions]:
    """Opens `data` and validates `nmf`'s arguments, for every function that takes them."""
    if unknown := (arguments.keys() - _DEFAULTS.keys()) | (arguments.keys() & _INPUT_KEYWORDS):
        raise TypeError(f"nmf() has no argument {', '.join(sorted(unknown))}")
    if isinstance(data, list | tuple) and data and getattr(data[0], "ndim", 1) == 2:
        raise TypeError("for a multi-modal fit pass nmf() a dict of matrices by name, not a list")
    if dispatch not in (None, "auto"):
        raise ValueError(f"dispatch={dispatch!r} is not supported; pass streaming=True or False")
    threads, resource = resolve_thread_count(arguments.get("threads")), mode.resolve_resource(resource)
    dataset = Dataset.from_matrix(data, threads, "data", streaming, panel_cols, resource)
    pairing = get_pairing(mode)
    parsed_mask = parse_paired_mask(mask, dataset, pairing)
    if check_flag("sparse", sparse):
        parsed_mask = mode.nmf.get_sparse_mask(parsed_mask)
    seed, arguments = pair_nmf_arguments(dataset, seed, arguments, pairing)
    if arguments.get("loss") == "auto":  # a placeholder that supports `zi`, until the selection replaces it
        arguments["loss"] = "mse" if arguments.get("zi", "none") == "none" else "gp"
    options = NMFOptions.from_arguments(
        k,
        seeds=mode.nmf.parse_seeds(seed),
        maxit=mode.max_iterations if maxit is None else maxit,
        cv_k_range=mode.rank_range if cv_k_range is None else cv_k_range,
        **arguments,
    )
    return dataset, parsed_mask, options
