"""The joint fit of a graph in the default mode, and its result."""

import math
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._arrays.named import attach_index
from rcppml_py._fitting.progress import Progress
from rcppml_py._graph.arguments import LOSS_KEYWORDS, resolve_input_arguments, select_keywords
from rcppml_py._graph.iteration_log import IterationLog
from rcppml_py._graph.nodes import FactorNet
from rcppml_py._graph.normalization import normalize_parameters
from rcppml_py._graph.parameters import Parameters
from rcppml_py._graph.problem import CoreFit, Problem, build_loop_options
from rcppml_py._graph.result import GraphResult, GraphState, InputState, LayerResult
from rcppml_py._graph.start import Start
from rcppml_py._graph.structure import Layer, Term
from rcppml_py._graph.validation import Validation
from rcppml_py._io.readers.tenx import deduplicate_names
from rcppml_py._nmf.fit import FACTOR_TOLERANCE_RATIO
from rcppml_py._nmf.guided_samples import find_guided_samples
from rcppml_py._nmf.result import SampleMask
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import ConvergenceWarning, warn


def fit_problem(net: FactorNet, problem: Problem, seed: int, log: IterationLog) -> GraphResult:
    options, validation = problem.options, None
    log.set_sample_labels(problem.samples.labels)
    loop = build_loop_options(options.maxit, options.tol, options.patience)
    loop.factor_tolerance = FACTOR_TOLERANCE_RATIO * options.tol

    def get_current_layers() -> dict[str, LayerResult]:
        return _build_layers(problem, fit.get_parameters(), fit.get_term_losses())

    def on_iteration(iteration: int, loss: float) -> bool:
        progress.report(iteration, loss, validation.score() if validation else math.nan)
        log.report(loss, get_current_layers)
        return bool(validation and validation.stop.has_stopped)

    with Progress(options.maxit, options.verbose, options.on_iteration, "fit") as progress:
        observe_start = (lambda _, loss: progress.report(0, loss)) if progress.has_listener else None
        fit = CoreFit(problem, Start(problem, seed, observe_start).build(), loop)
        validation = Validation(problem, fit) if options.test_fraction else None
        trace = fit.run(
            on_iteration if validation or progress.has_listener or log.logger is not None else None
        )
    log.finish(trace.losses[-1], get_current_layers)
    if options.tol > 0 and options.patience > 0 and not trace.converged:
        warn(
            f"the fit reached maxit={options.maxit} before converging to tol={options.tol:g}; "
            "increase maxit, or pass tol=0 for a fixed number of iterations",
            ConvergenceWarning,
        )

    parameters = fit.get_parameters(validation.best_model if validation else None)
    term_losses = validation.best_losses if validation else fit.get_term_losses()
    common: dict[str, Any] = {"iterations": len(trace.losses), "converged": trace.converged}
    scores: dict[str, Any] = {"total_loss": trace.losses[-1]}
    if validation:
        stop = validation.stop
        fields = stop.get_fields(stop.best_iter)
        scores = {name: fields[name] for name in ("train_loss", "test_loss", "test_loss_history")}
        scores["total_loss"] = trace.losses[stop.best_iter - 1]
        common |= dict.fromkeys(("test_loss", "best_test_loss"), fields["test_loss"])
    layers = {
        name: replace(x, **common) for name, x in _build_layers(problem, parameters, term_losses).items()
    }
    for name, layer in layers.items():
        if zero_count := np.count_nonzero(layer.d == 0):
            cause = "its penalties" if problem.is_penalized(name) else "k"
            warn(f"{zero_count} of the {len(layer.d)} factors of layer {name!r} are 0; reduce {cause}")
    return GraphResult(
        layers,
        net.config,
        problem.structure,
        total_iterations=len(trace.losses),
        converged=trace.converged,
        features={name: source.data.names[0] for name, source in problem.inputs.items()},
        samples=problem.samples.names,
        loss_history=np.array(trace.losses),
        objective_history=np.array(trace.objectives) if trace.objectives else None,
        guided=_find_guided_samples(problem),
        has_default_index={name: source.data.has_default_index for name, source in problem.inputs.items()},
        state=_build_state(net, problem, parameters),
        **scores,
    )


def _find_guided_samples(problem: Problem) -> SampleMask | None:
    """The layers are fitted jointly, so a target on any of them guides all."""
    penalties = (problem.factor_options[name, None].penalties[1] for name in problem.structure.layers)
    masks = [mask for scores in penalties if (mask := find_guided_samples(scores, None)) is not None]
    return attach_index(np.asarray(np.any(masks, axis=0)), problem.samples.names) if masks else None


def _build_layers(
    problem: Problem, parameters: Parameters, losses: dict[Term, float]
) -> dict[str, LayerResult]:
    """Normalizes `parameters` in place."""
    scales = normalize_parameters(problem, parameters)
    return {
        name: _build_layer(problem, parameters, layer, scales[name], losses)
        for name, layer in problem.structure.layers.items()
    }


def _build_layer(
    problem: Problem, parameters: Parameters, layer: Layer, d: Floats, losses: dict[Term, float]
) -> LayerResult:
    terms, scores = (
        problem.structure.find_terms([layer.name]),
        parameters.scores[layer.name] / np.where(d > 0, d, 1),
    )
    if layer.sources:
        result = LayerResult(scores, d, parameters.mixings[layer.name].T)
    else:
        loadings = {name: parameters.loadings[layer.name, name] for name in layer.inputs}
        result = LayerResult(loadings if len(loadings) > 1 else loadings[layer.inputs[0]], d, scores.T)
    for term in terms:
        source, values = problem.inputs[term.input], parameters.terms[term]
        is_unique = sum(other.input == term.input for other in terms) == 1
        key = term.input if is_unique else f"{term.input}/{'+'.join(route[0] for route in term.routes)}"
        names = source.data.names[0], problem.samples.names
        if not source.loss.is_likelihood:
            result.noise_variance[term.input] = source.noise_variance
        if values.dispersion is not None:
            dispersion = source.options.dispersion
            theta = dispersion.convert_core_values(values.dispersion)
            result.theta[key] = attach_index(theta, names[dispersion.axis.value])
        if values.dropout is not None:
            result.pi_row[key] = attach_index(values.dropout, names[0])
        if values.sample_scale is not None:
            result.sample_scale[key] = attach_index(values.sample_scale, names[1])
        if values.coefficients is not None:
            labels = [label for index in term.conditions for label in problem.conditions[index].labels]
            labels += ["intercept"] * problem.structure.has_intercept(term)
            result.coefficients[key] = pd.DataFrame(values.coefficients, names[0], deduplicate_names(labels))
    return replace(result, loss=sum(losses[term] for term in terms))


def _build_state(net: FactorNet, problem: Problem, parameters: Parameters) -> GraphState:
    inputs = {}
    for name, source in problem.inputs.items():
        arguments = select_keywords(resolve_input_arguments(net, net.inputs[name]), LOSS_KEYWORDS)
        arguments["mask_zeros"] = source.data.zeros.name == "none"
        loss_fields = source.loss.family.name, *astuple(source.loss)[1:]
        inputs[name] = InputState(
            arguments,
            source.weight,
            source.noise_variance,
            source.has_sample_scale,
            loss_fields,
            source.row_sds,
        )
    penalties = {
        name: {key: problem.factor_options[name, None].get_pair(key)[1] for key in ("L1", "L2", "nonneg")}
        for name in problem.structure.layers
    }
    terms = tuple(parameters.terms[term] for term in problem.structure.terms)
    return GraphState(inputs, terms, problem.conditions, penalties, problem.private_layers)
