"""Rejects a rank that cannot be fitted, and options that would have no effect."""

import numpy as np

from rcppml_py._fitting.losses import POWER_LOSSES
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.warnings import warn

# min(m, n) factors fit any matrix exactly. A few times more are allowed, for overcomplete sparse models.
_MAX_OVERCOMPLETENESS, _MIN_RANK_LIMIT = 4, 100
_FACTOR_COPY_COUNT = 3  # the start, the model and the previous iteration
_HESSIAN_ELEMENT_BYTES = 32  # one SIMD vector


def check_rank(k: int, shape: tuple[int, int], name: str = "k") -> None:
    m, n = shape
    if k > (max_rank := max(_MAX_OVERCOMPLETENESS * min(shape), _MIN_RANK_LIMIT)):
        raise ValueError(
            f"{name}={k} is too large for a {m} x {n} matrix, whose rank is at most {min(shape)}; "
            f"the maximum k is {max_rank}"
        )
    byte_count = 8 * _FACTOR_COPY_COUNT * k * (m + n) + _HESSIAN_ELEMENT_BYTES * k**2
    require_memory(byte_count, f"a fit of a {m} x {n} matrix with {name}={k}")


def require_effective_options(options: NMFOptions) -> None:
    """Raises or warns for an argument that differs from its default but cannot affect the fit."""
    _require_one_start(options)
    if not options.changed_arguments:
        return
    for names, is_effective, requirement in _list_requirements(options):
        if not is_effective and (ignored := sorted(options.changed_arguments.intersection(names))):
            raise ValueError(f"{ignored[0]} has no effect without {requirement}")
    # A script may pass the diagnostics' dispersion along with any selected loss.
    has_no_dispersion = options.loss == "mse" and not options.is_loss_candidate
    if has_no_dispersion and options.dispersion.mode in ("per_col", "global"):
        warn('dispersion has no effect with loss="mse", which has one variance for all entries')
    # R's signature has these two, and its scripts pass them.
    if "huber_delta" in options.changed_arguments:
        warn("huber_delta has no effect, as in R; pass the Huber threshold as robust")
    if "convergence" in options.changed_arguments:
        warn("convergence has no effect, as in R: a fit stops when both the loss and the factors converge")


def _list_requirements(options: NMFOptions) -> list[tuple[tuple[str, ...], bool, str]]:
    """Each item is (argument names, whether they have an effect, the setting that they need)."""
    loss, mode = options.loss, options.dispersion.mode
    is_lasso = any(penalties.L1 and not penalties.nonneg for penalties in options.penalties)
    has_graph = any(penalties.graph is not None for penalties in options.penalties)
    requirements: list[tuple[tuple[str, ...], bool, str]] = [
        (("cd_tol", "cd_maxit"), options.solver == "cd" or is_lasso, 'solver="cd"'),
        (("cv_k_range",), not options.ranks, 'k="auto"'),
        (("track_train_loss",), options.test_fraction > 0, "test_fraction or several ranks"),
        (("graph_lambda",), has_graph, "graph_W or graph_H"),
    ]
    if options.is_loss_candidate:
        return requirements
    is_estimated, estimated = mode != "none", 'and a dispersion other than "none"'
    return [
        *requirements,
        (("tweedie_power",), loss == "tweedie", 'loss="tweedie"'),
        (("theta_init", "theta_min", "theta_max"), loss == "gp" and is_estimated, f'loss="gp" {estimated}'),
        (("nb_size_init", "nb_size_min"), loss == "nb" and is_estimated, f'loss="nb" {estimated}'),
        (("nb_size_max",), loss == "nb", 'loss="nb"'),
        (
            ("gamma_phi_init", "gamma_phi_min", "gamma_phi_max"),
            loss in POWER_LOSSES and is_estimated,
            f'loss="gamma", "inverse_gaussian" or "tweedie" {estimated}',
        ),
        (("zi_em_iters",), options.zi != "none", 'zi="row" or "col"'),
        (("irls_max_iter", "irls_tol"), not options.is_least_squares, 'robust or a loss other than "mse"'),
    ]


def _require_one_start(options: NMFOptions) -> None:
    seed = options.seeds[0]
    if options.w_init is not None and isinstance(seed, str | np.ndarray):
        raise ValueError("seed and w_init both set the initial w; pass one of them, or an integer seed")
    if options.h_init is not None and isinstance(seed, str):
        raise ValueError("an SVD seed and h_init both set the initial h; pass one of them")
