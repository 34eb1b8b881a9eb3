"""Builds a model from a fit's results, in either mode."""

import time
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.named import attach_index
from rcppml_py._core import DROPOUT_AXES, get_dispersion_axis
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.losses import COUNT_LOSSES
from rcppml_py._nmf.guided_samples import find_guided_samples
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import Misc, NMFResult
from rcppml_py._utils.types import DispersionMode, Floats


class Stopwatch:
    def __init__(self) -> None:
        self.durations: dict[str, float] = {}
        self._last_time = time.perf_counter()

    def record_stage(self, name: str) -> None:
        now = time.perf_counter()
        self.durations[name], self._last_time = now - self._last_time, now


def get_common_fields(
    options: NMFOptions, initial: InitialFactors, trace: _core.Trace, loss_scale: float
) -> dict[str, Any]:
    losses = np.array(trace.losses) * loss_scale
    unstored = [name for name in ("L21", "angular", "target_lambda") if any(options.get_pair(name))]
    unstored += ["graph_lambda"] * any(graph is not None for graph in options.get_pair("graph"))
    return {
        "loss_type": options.loss,
        "loss": float(losses[-1]),
        "loss_history": losses,
        "iter": len(losses),
        "tol": trace.last_change,
        "converged": trace.converged,
        "solver_mode": int(options.solver == "cholesky"),
        "w_init": initial.w if initial.is_reported else None,
        "tweedie_power": options.power if options.loss == "tweedie" else None,
        "robust_delta": options.huber_delta or None,
        "unstored_penalties": tuple(unstored) or None,
        **{option: options.get_pair(option) for option in ("L1", "L2", "nonneg", "upper_bound")},
    }


def get_dispersion_fields(
    data: Dataset, options: NMFOptions, mode: DispersionMode, dispersion: Floats, dropout: Floats
) -> dict[str, Any]:
    """`dropout` is empty if none was fitted."""
    name = "theta" if options.loss in COUNT_LOSSES else "dispersion"
    fields = {
        "dispersion_mode": mode,
        name: attach_index(dispersion, data.names[get_dispersion_axis(mode).value]),
    }
    if options.zi != "none":
        axis_index = DROPOUT_AXES[options.zi].value
        fields[f"pi_{options.zi}"] = attach_index(
            dropout if dropout.size else np.zeros(data.shape[axis_index]), data.names[axis_index]
        )
    return fields


def build_result(
    w: Floats,
    d: Floats,
    ht: Floats,
    data: Dataset,
    options: NMFOptions,
    fields: dict[str, Any],
    stopwatch: Stopwatch,
) -> NMFResult:
    order = (-d).argsort(kind="stable") if options.sort_model else np.arange(len(d))
    stopwatch.record_stage("results")
    misc = Misc(
        **fields,
        guided=find_guided_samples(options.penalties[1], data.names[1]),
        runtime=sum(stopwatch.durations.values()),
        profile=stopwatch.durations if options.profile else None,
    )
    return NMFResult(
        w[:, order],
        d[order],
        ht.T[order],
        misc.select_factors(order),
        *data.names,
        has_default_index=data.has_default_index,
    )
