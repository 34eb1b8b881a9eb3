"""Rejects the arguments of `nnls` that would have no effect."""

from collections.abc import Mapping
from typing import Any

from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.validation import check_pair
from rcppml_py._utils.warnings import warn


def require_effective_arguments(
    options: NMFOptions, arguments: Mapping[str, Any], defaults: Mapping[str, Any]
) -> None:
    """Raises for an item of `arguments` that differs from its default but cannot affect the solution."""
    changed_names = {name for name, value in arguments.items() if value != defaults[name]}
    for names, is_effective, condition in _list_requirements(options, arguments, defaults):
        if not is_effective and (ignored := sorted(changed_names.intersection(names))):
            raise ValueError(f"{ignored[0]} has no effect in nnls {condition}")


def _list_requirements(
    options: NMFOptions, arguments: Mapping[str, Any], defaults: Mapping[str, Any]
) -> list[tuple[tuple[str, ...], bool, str]]:
    """Each item is (argument names, whether they have an effect, when they have none)."""
    loss, mode = options.loss, options.dispersion.mode

    def is_bound_effective(prefix: str, suffix: str) -> bool:
        """A fixed dispersion depends on a bound only if that bound, or its default, excludes it."""
        initial, name = arguments[f"{prefix}_init"], f"{prefix}_{suffix}"
        bounds = arguments[name], defaults[name]
        return mode == "per_col" or bool(initial < max(bounds) if suffix == "min" else initial > min(bounds))

    is_gp, is_nb = loss == "gp" and mode != "none", loss == "nb" and mode != "none"
    has_dispersion, is_fitted = 'and a dispersion other than "none"', 'and dispersion="per_col"'
    return [
        (("cd_maxit", "cd_tol"), False, 'without compat="R", since the solution is exact'),
        (("irls_max_iter", "irls_tol"), loss != "mse", 'with loss="mse"'),
        (("tweedie_power",), loss == "tweedie", 'without loss="tweedie"'),
        (("dispersion",), loss in ("gp", "nb") or mode == "none", 'without loss="gp" or "nb"'),
        (("gamma_phi_init", "gamma_phi_min", "gamma_phi_max"), False, "since phi only rescales the loss"),
        (("theta_init",), is_gp, f'without loss="gp" {has_dispersion}'),
        (("theta_min",), is_gp and is_bound_effective("theta", "min"), f'without loss="gp" {is_fitted}'),
        (("theta_max",), is_gp and is_bound_effective("theta", "max"), f'without loss="gp" {is_fitted}'),
        (("nb_size_init",), is_nb, f'without loss="nb" {has_dispersion}'),
        (("nb_size_min",), is_nb and is_bound_effective("nb_size", "min"), f'without loss="nb" {is_fitted}'),
        (
            ("nb_size_max",),
            loss == "nb" and (mode == "none" or is_bound_effective("nb_size", "max")),
            f'without loss="nb" {is_fitted} or "none"',
        ),
    ]


def warn_if_only_fixed_factor_is_penalized(pairs: Mapping[str, Any], solved_index: int) -> None:
    """Not an error, since a script may pass the pairs of its fit."""
    for name, pair in pairs.items():
        weights = check_pair(name, pair)
        if name != "nonneg" and weights[1 - solved_index] and not weights[solved_index]:
            warn(
                f"{name}={tuple(weights)} has no effect: nnls solves for {'wh'[solved_index]}, so it uses "
                f"{name}[{solved_index}]"
            )
