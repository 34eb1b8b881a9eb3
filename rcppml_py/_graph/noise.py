"""The noise variance that puts the losses of several inputs on one scale."""

from dataclasses import replace

import numpy as np

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._graph.problem import Problem
from rcppml_py._graph.start import Start
from rcppml_py._graph.structure import Layer, Structure, Term
from rcppml_py._nmf.options import NMFOptions

_MIN_RELATIVE_VARIANCE = 1e-6  # over the variance around a constant mean
_MAX_ITERATIONS, _INLIER_ROUNDS = 100, 8


def get_total_rank(structure: Structure, input_name: str) -> int:
    """The maximum among the input's terms."""
    return max(
        sum(structure.layers[name].rank for name in term.layers)
        for term in structure.terms
        if term.input == input_name
    )


def estimate_noise_variance(problem: Problem, input_name: str, total_rank: int) -> float:
    """The squared Pearson residuals of a fit of that input alone, over their degrees of freedom."""
    source = replace(problem.inputs[input_name], holdout=None, has_sample_scale=False)
    objective, loss, (m, n) = source.build_objective(), source.loss, source.data.shape
    count, _, total, squares = objective.get_moments(ROWS).sum(axis=0)
    mean = total / count
    constant_variance = max(squares / count - mean**2, 0) / (mean**loss.power if mean > 0 else 1)
    rank = min(total_rank, m // 2, n // 2)
    while rank and rank * (m + n - rank) > 0.8 * count:  # only with missing entries
        rank -= 1
    if not rank or constant_variance < np.finfo(float).eps:
        return float(constant_variance if constant_variance >= np.finfo(float).eps else 1) * loss.loss_scale

    is_signed = any(
        layer.is_svd for layer in problem.structure.layers.values() if input_name in layer.inputs
    ) or bool(source.data.stats.negatives)
    options = NMFOptions.from_arguments(rank, nonneg=not is_signed, maxit=_MAX_ITERATIONS)
    term = Term(input_name, (("pilot",),))
    pilot = replace(
        problem,
        structure=Structure({"pilot": Layer("pilot", rank, (input_name,))}, (term,)),
        inputs={input_name: source},
        factor_options={("pilot", None): options, ("pilot", input_name): options},
        options=options,
    )
    start = Start(pilot, seed=1)
    fitted = start.refine(pilot, start.build())
    model = _core.Model(
        fitted.loadings["pilot", input_name], np.full(rank, 1 / loss.data_scale), fitted.scores["pilot"]
    )
    variance = 0.0
    # A robust input's variance is that of its inliers, which depend on it.
    for _ in range(_INLIER_ROUNDS if source.options.huber_delta else 1):
        residual_sum, outlier_count = objective.compute_sums(
            _core.Op.pearson, ROWS, model, variance**0.5 / 2
        ).sum(axis=0)
        variance = residual_sum / max(count - outlier_count - rank * (m + n - rank), 1)
    return float(max(variance, _MIN_RELATIVE_VARIANCE * constant_variance)) * loss.loss_scale
