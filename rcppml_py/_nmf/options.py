"""The validated arguments of a fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self, cast, get_args

import numpy as np

from rcppml_py import _core
from rcppml_py._data.open import load_finite_array
from rcppml_py._fitting.dispersion import Dispersion
from rcppml_py._fitting.losses import LOSSES, get_variance_power
from rcppml_py._fitting.penalties import FactorPenalties, parse_huber_delta
from rcppml_py._fitting.progress import IterationCallback
from rcppml_py._nmf.initialization import Seed
from rcppml_py._utils.options import is_verbose, resolve_thread_count
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import DispersionMode, Floats, LossName, MatrixLike, ZeroInflation
from rcppml_py._utils.validation import (
    check_choice,
    check_flag,
    check_fraction,
    check_integer,
    check_number,
    check_pair,
)
from rcppml_py._utils.warnings import warn

DEFAULT_MAX_ITERATIONS = 500
DEFAULT_RANK_RANGE = 1, 50
# Signals are not polled while one row or column is solved, so its iterations are bounded.
_MAX_NEWTON_STEPS, _MAX_SWEEPS = 1000, 100_000

_PRECISIONS = {name: name for name in ("auto", "float32", "float64")}
_PRECISIONS |= {"float": "float32", "double": "float64"}  # R's names

# The defaults of the arguments of `nmf` that are not fields of `NMFOptions`.
_WEIGHT_DEFAULTS = dict.fromkeys(("L1", "L2", "L21", "angular", "upper_bound"), (0, 0))
_PENALTY_DEFAULTS: dict[str, Any] = {
    **_WEIGHT_DEFAULTS,
    **dict.fromkeys(("graph_W", "graph_H", "target_H")),
    **dict.fromkeys(("graph_lambda", "target_lambda"), (0, 0)),
    "nonneg": (True, True),
}
_DISPERSION_LIMITS = {"theta": (0.1, 0, None), "nb_size": (10, 0.01, 1e6), "gamma_phi": (1, 1e-6, 1e4)}
_LIMIT_NAMES = {prefix: (f"{prefix}_init", f"{prefix}_min", f"{prefix}_max") for prefix in _DISPERSION_LIMITS}
_DISPERSION_DEFAULTS: dict[str, Any] = {"dispersion": "per_row"} | {
    name: limit
    for prefix, names in _LIMIT_NAMES.items()
    for name, limit in zip(names, _DISPERSION_LIMITS[prefix], strict=True)
}
_INERT_DEFAULTS = {"convergence": "loss", "huber_delta": 1}


@dataclass(frozen=True)
class NMFOptions:
    ranks: tuple[int, ...]  # empty for "auto"
    dispersion: Dispersion
    power: float
    threads: int
    verbose: bool
    tol: float = 1e-4
    maxit: int = DEFAULT_MAX_ITERATIONS
    patience: int = 5
    loss: LossName = "mse"
    tweedie_power: float | None = None  # as requested, regardless of the loss
    zi: ZeroInflation = "none"
    zi_em_iters: int = 1
    huber_delta: float = 0.0
    penalties: tuple[FactorPenalties, FactorPenalties] = FactorPenalties("w"), FactorPenalties("h")
    targets_w: bool = False
    projective: bool = False
    symmetric: bool = False
    seeds: tuple[Seed, ...] = (None,)
    w_init: Floats | None = None
    h_init: Floats | None = None
    test_fraction: float = 0
    cv_seeds: tuple[int, ...] = ()
    cv_k_range: tuple[int, int] = DEFAULT_RANK_RANGE
    track_train_loss: bool = True
    norm: str = "L1"
    sort_model: bool = True
    solver: str = "auto"
    cd_tol: float = 1e-8
    cd_maxit: int = 100
    irls_max_iter: int = 5
    irls_tol: float = 1e-4
    precision: str = "auto"
    profile: bool = False
    on_iteration: IterationCallback | None = None
    regularize: bool = True
    tries_alternative_start: bool = True  # off for replicates whose starts must stay independent
    is_internal: bool = False  # suppresses the warnings about the result
    changed_arguments: frozenset[str] = frozenset()  # the conditional arguments that are not at their default
    is_loss_candidate: bool = False  # the loss is one of several, so another one may use an argument

    @classmethod
    def from_arguments(
        cls,
        k: int | Sequence[int] | Literal["auto"],
        *,
        seeds: tuple[Seed, ...] = (None,),
        robust: bool | float | str = False,
        cv_seed: int | Sequence[int] | None = None,
        threads: int | None = None,
        verbose: bool | None = None,
        **arguments: Any,
    ) -> Self:
        """Validates the arguments of `nmf` that do not concern the data or the mode.

        An omitted argument has `nmf`'s default, and costs no time.
        """
        ranks = _parse_ranks(k)
        if unknown := arguments.keys() - _ARGUMENT_NAMES:
            raise TypeError(f"nmf() has no argument {', '.join(sorted(unknown))}")
        fields = {name: _PARSERS[name](name, value) for name, value in arguments.items() if name in _PARSERS}
        if _has_any_argument(arguments, _PENALTY_DEFAULTS):
            fields |= _parse_penalties(_PENALTY_DEFAULTS | arguments)
        if "graph_lambda" in arguments:
            arguments["graph_lambda"] = check_pair("graph_lambda", arguments["graph_lambda"])
        if len(ranks) != 1 and not fields.get("test_fraction"):
            fields["test_fraction"] = 0.1
        if cv_seed is not None:
            fields["cv_seeds"] = tuple(
                parse_seed("cv_seed", seed) for seed in np.atleast_1d(cv_seed).tolist()
            )
        loss = fields.get("loss", cls.loss)
        has_dispersion_argument = _has_any_argument(arguments, _DISPERSION_DEFAULTS)
        return cls(
            ranks=ranks,
            dispersion=_parse_dispersion(loss, arguments) if has_dispersion_argument else _DISPERSIONS[loss],
            power=get_variance_power(loss, fields.get("tweedie_power")),
            threads=resolve_thread_count(threads),
            verbose=is_verbose(verbose),
            huber_delta=parse_huber_delta(robust),
            seeds=seeds,
            changed_arguments=frozenset(
                name
                for name in arguments.keys() & _CONDITIONAL_DEFAULTS.keys()
                if fields.get(name, arguments[name]) != _CONDITIONAL_DEFAULTS[name]
            ),
            **fields,
        )

    def with_loss(
        self,
        loss: str,
        *,
        zi: ZeroInflation | None = None,
        dispersion: DispersionMode | None = None,
        tweedie_power: float | None = None,
    ) -> Self:
        """The options for another loss. An argument of None keeps the current value."""
        tweedie_power = self.tweedie_power if tweedie_power is None else tweedie_power
        return replace(
            self,
            loss=cast(LossName, check_choice("loss", loss, tuple(LOSSES))),
            power=get_variance_power(loss, tweedie_power),
            tweedie_power=tweedie_power,
            dispersion=self.dispersion.with_loss(loss, dispersion),
            zi=zi or self.zi,
            is_loss_candidate=True,
        )

    @property
    def max_sweeps(self) -> int:
        return self.cd_maxit or 10

    @property
    def sweep_tolerance(self) -> float:
        return self.cd_tol or 1e-8

    def __post_init__(self) -> None:
        if self.zi != "none" and not self.traits.is_count:
            raise ValueError(f'zi needs loss="poisson", "gp" or "nb", not "{self.loss}"')
        if self.projective and self.symmetric:
            raise ValueError("a fit cannot be both projective and symmetric")
        if self.solver == "cholesky" and not self.is_least_squares:
            raise ValueError('solver="cholesky" needs loss="mse" without robust')
        if len(self.seeds) > 1 and self.test_fraction:
            raise ValueError("cross-validation takes one seed; use cv_seed for replicates")

    @property
    def is_least_squares(self) -> bool:
        return self.loss == "mse" and not self.huber_delta

    @property
    def is_tied(self) -> bool:
        """Whether h is computed from w."""
        return self.projective or self.symmetric

    @property
    def traits(self) -> _core.LossTraits:
        return LOSSES[self.loss]

    def get_pair(self, option: str) -> tuple[Any, Any]:
        return getattr(self.penalties[0], option), getattr(self.penalties[1], option)


def _parse_iteration_limit(name: str, value: Any, low: int, high: int) -> int:
    if (limit := check_integer(name, value, low)) > high:
        warn(f"{name} is reduced from {limit} to its maximum, {high}")
    return min(limit, high)


def _parse_ranks(k: Any) -> tuple[int, ...]:
    if type(k) is int:
        return (check_integer("k", k, 1),)
    if isinstance(k, str) and k == "auto":
        return ()
    if isinstance(k, str) or np.ndim(k) > 1 or np.size(k) == 0:
        raise ValueError(f'k must be a rank, a list of ranks or "auto", not {k!r}')
    return tuple(check_integer("k", rank, 1) for rank in np.atleast_1d(k).tolist())


def _has_any_argument(arguments: dict[str, Any], defaults: dict[str, Any]) -> bool:
    """Whether an argument named in `defaults` is present and is not its default object."""
    return any(arguments[name] is not defaults[name] for name in arguments.keys() & defaults.keys())


def _parse_rank_range(name: str, value: Any) -> tuple[int, ...]:
    return tuple(check_integer(name, rank, 1) for rank in check_pair(name, value))


def _parse_initial_factor(name: str, value: MatrixLike) -> Floats | None:
    return None if value is None else load_finite_array(name, value)


def _check_callback(name: str, value: Any) -> Any:
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be a function of (iteration, loss, test_loss)")
    return value


def _parse_penalties(arguments: dict[str, Any]) -> dict[str, Any]:
    weights, target_lambda = {name: arguments[name] for name in _WEIGHT_DEFAULTS}, arguments["target_lambda"]
    w, h = (
        FactorPenalties.from_arguments(
            name, arguments["nonneg"], arguments[f"graph_{name.upper()}"], arguments["graph_lambda"], weights
        )
        for name in "wh"
    )
    return {
        "penalties": (w, h.with_target(arguments["target_H"], target_lambda)),
        "targets_w": check_pair("target_lambda", target_lambda)[0] != 0 and np.size(target_lambda) == 2,
    }


def _parse_dispersion(loss: str, arguments: dict[str, Any]) -> Dispersion:
    arguments = _DISPERSION_DEFAULTS | arguments
    limits: dict[str, Any] = {
        prefix: tuple(arguments[name] for name in names) for prefix, names in _LIMIT_NAMES.items()
    }
    return Dispersion.from_arguments(loss, arguments["dispersion"], **limits)


# Each takes an argument's name and value, and returns the field of that name.
_PARSERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(
        ("projective", "symmetric", "track_train_loss", "sort_model", "profile", "regularize"), check_flag
    ),
    **dict.fromkeys(("tol", "irls_tol"), partial(check_number, low=0)),
    **dict.fromkeys(("maxit", "zi_em_iters"), partial(check_integer, low=1)),
    **dict.fromkeys(("w_init", "h_init"), _parse_initial_factor),
    "patience": partial(check_integer, low=-(2**31)),
    "loss": partial(check_choice, choices=LOSSES),
    "tweedie_power": lambda _, value: value,  # validated with the loss that uses it
    "zi": partial(check_choice, choices=get_args(ZeroInflation)),
    "test_fraction": check_fraction,
    "cv_k_range": _parse_rank_range,
    "norm": partial(check_choice, choices=("L1", "L2", "none")),
    "solver": partial(check_choice, choices=("auto", "cd", "cholesky")),
    "cd_tol": lambda name, value: max(check_number(name, value), 0),
    "cd_maxit": lambda name, value: max(_parse_iteration_limit(name, value, -(2**31), _MAX_SWEEPS), 0),
    "irls_max_iter": partial(_parse_iteration_limit, low=1, high=_MAX_NEWTON_STEPS),
    "precision": lambda name, value: _PRECISIONS[check_choice(name, value, _PRECISIONS)],
    "on_iteration": _check_callback,
}
_ARGUMENT_NAMES = frozenset(_PARSERS | _PENALTY_DEFAULTS | _DISPERSION_DEFAULTS | _INERT_DEFAULTS)
_CONDITIONAL_FIELDS = (
    *("tweedie_power", "zi_em_iters", "irls_max_iter", "irls_tol"),
    *("cd_tol", "cd_maxit", "cv_k_range", "track_train_loss"),
)
_CONDITIONAL_DEFAULTS = {
    **{name: getattr(NMFOptions, name) for name in _CONDITIONAL_FIELDS},
    **_DISPERSION_DEFAULTS,
    **_INERT_DEFAULTS,
    "graph_lambda": (0, 0),
}
_DISPERSIONS = {loss: _parse_dispersion(loss, {}) for loss in LOSSES}
