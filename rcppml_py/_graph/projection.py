"""What a fitted graph predicts: the means of its samples, and the scores of new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.resource import resolve_resource
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._graph.arguments import LOSS_KEYWORDS, name_node_in_errors, select_keywords
from rcppml_py._graph.inputs import GraphInput, create_backend, divide_rows, open_input
from rcppml_py._graph.normalization import fold_sample_scales
from rcppml_py._graph.parameters import Parameters, TermParameters, build_design
from rcppml_py._graph.preparation import find_levels
from rcppml_py._graph.problem import CoreFit, Problem, build_loop_options
from rcppml_py._graph.result import GraphResult, GraphState
from rcppml_py._graph.samples import Condition, Indices, Samples
from rcppml_py._graph.structure import Structure, Term
from rcppml_py._nmf.feature_alignment import match_features, warn_if_features_are_absent
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.types import Floats, MatrixLike, Resource

_MAX_ITERATIONS, _TOLERANCE, _STALLED_ITERATIONS = 200, 1e-8, 2


def get_parameters(result: GraphResult) -> Parameters:
    parameters, structure = Parameters(), result.structure
    for name, layer in structure.layers.items():
        fitted = result.layers[name]
        parameters.scores[name] = np.asarray(fitted.scores).T
        if layer.sources:
            parameters.mixings[name] = fitted.H.T
        else:
            by_input = fitted.W if isinstance(fitted.W, dict) else {layer.inputs[0]: fitted.W}
            parameters.loadings |= {(name, input_name): w for input_name, w in by_input.items()}
    values = result.state.terms if result.state else [TermParameters()] * len(structure.terms)
    parameters.terms = dict(zip(structure.terms, values, strict=True))
    return parameters


def compute_mean(result: GraphResult, term: Term) -> Floats:
    parameters, structure = get_parameters(result), result.structure
    values = parameters.terms[term]
    for name in set(term.layers).difference(result.state.private_layers if result.state else ()):
        if values.sample_scale is not None:
            parameters.scores[name] = parameters.scores[name] * values.sample_scale[:, None]
    mean: Floats = np.add.reduce(
        [
            parameters.compute_decoder(structure, term.input, x) @ parameters.scores[x[-1]].T
            for x in term.routes
        ]
    )
    if values.coefficients is None or result.state is None:
        return mean
    effect = values.coefficients @ build_design(structure, term, result.state.conditions, mean.shape[1]).T
    stored = result.state.inputs[term.input]
    if stored.arguments.get("loss", "mse") != "mse":
        return np.asarray(mean * np.exp(effect))
    return np.asarray((mean + effect) * (1 if stored.row_sds is None else stored.row_sds[:, None]))


def project_samples(
    result: GraphResult,
    state: GraphState,
    matrices: Mapping[str, MatrixLike],
    covariates: Sequence[MatrixLike],
    threads: int,
    resource: Resource,
) -> tuple[dict[str, Floats], Samples]:
    """The scores of each layer, as samples x k. A layer without data gets its mean scores in the fit."""
    resource, fitted = resolve_resource(resource), get_parameters(result)
    datasets, rows = {}, {}
    for name in (name for name in state.inputs if name in matrices):
        with name_node_in_errors(f"input {name!r}"):
            data = open_input(matrices[name], state.inputs[name].arguments, threads, resource)
            w = np.hstack([values for (_, other), values in fitted.loadings.items() if other == name])
            labels = range(len(w)) if result.has_default_index[name][0] else result.features[name]
            datasets[name], rows[name] = match_features(data, len(w), labels)
            warn_if_features_are_absent(w, rows[name], data.shape[0], range(w.shape[1]))
            if (row_sds := state.inputs[name].row_sds) is not None:
                datasets[name] = divide_rows(datasets[name], row_sds[rows[name]])
    samples = Samples.from_inputs(datasets, requires_overlap=False)
    structure = _restrict_to_inputs(result.structure, list(datasets))
    conditions = list(state.conditions)
    for index, argument in enumerate(covariates):
        if names := list(dict.fromkeys(term.input for term in structure.terms if index in term.conditions)):
            if argument is None:
                raise ValueError(f"input {names[0]!r} is conditioned, so pass the Z of the new samples")
            conditions[index] = Condition.from_argument(argument, samples, names, conditions[index])

    backend, inputs = create_backend(threads, resource), {}
    for name, data in datasets.items():
        stored = state.inputs[name]
        options = NMFOptions.from_arguments(1, **select_keywords(stored.arguments, LOSS_KEYWORDS))
        loss = ScaledLoss(_core.Family.__members__[stored.loss_fields[0]], *stored.loss_fields[1:])
        loss = replace(
            loss, has_non_integers=loss.is_likelihood and (loss.has_non_integers or not data.is_counts)
        )
        with name_node_in_errors(f"input {name!r}"):
            ScaledLoss.from_deviance(options.loss, loss.power, data)  # raises for values outside the support
            levels = find_levels(structure, name, conditions, samples, options)
            source = GraphInput.load(data, options, loss, backend, samples.columns[name], levels)
        inputs[name] = replace(
            source,
            weight=stored.weight,
            noise_variance=stored.noise_variance,
            has_sample_scale=stored.has_sample_scale,
        )

    means = {name: np.tile(x.mean(axis=0), (samples.count, 1)) for name, x in fitted.scores.items()}
    factor_options: dict[tuple[str, str | None], NMFOptions] = {}
    for name, layer in structure.layers.items():
        penalties: dict[str, Any] = {
            key: (value, value) for key, value in state.score_penalties[name].items()
        }
        options = NMFOptions.from_arguments(layer.rank, **penalties)
        factor_options |= {(name, input_name): options for input_name in (None, *layer.inputs)}
    problem = Problem(
        structure, inputs, samples, tuple(conditions), factor_options, NMFOptions.from_arguments(1)
    )
    start = Parameters(
        {key: w[rows[key[1]]] for key, w in fitted.loadings.items() if key[1] in rows},
        means,
        fitted.mixings,
        {x: _select_rows(fitted.terms[x], rows[x.input], inputs[x.input].options) for x in structure.terms},
    )
    loop = build_loop_options(_MAX_ITERATIONS, _TOLERANCE, _STALLED_ITERATIONS)
    loop.is_one_sided = True
    fit = CoreFit(problem, start, loop)
    fit.run()
    scores, solved = dict(means), fit.get_parameters()
    fold_sample_scales(solved, state.private_layers)
    for name, values in solved.scores.items():
        is_present = samples.is_present(*structure.layers[name].inputs)
        scores[name] = np.where(is_present[:, None], values, means[name])
    return scores, samples


def project_on_svd(model: SVDResult, data: Dataset) -> Floats:
    """The least-squares scores of new columns, as samples x k."""
    row_count = data.shape[0]
    labels = range(len(model.u)) if model.has_default_index[0] else model.rownames
    data, rows = match_features(data, len(model.u), labels)
    warn_if_features_are_absent(model.u, rows, row_count, model.factor_names)
    if data.stats.missing_count:
        raise ValueError(f"newdata contains {data.stats.missing_count} NaN")
    weights, misc = np.linalg.pinv(model.u[rows]).T, model.misc
    if misc.row_sds is not None:
        weights = weights / np.asarray(misc.row_sds)[rows, None]
    loss = ScaledLoss.from_deviance("mse", 0, data)
    scores = loss.build_objective(data).multiply(_core.COLUMNS, weights) * loss.data_scale
    return scores if misc.row_means is None else scores - np.asarray(misc.row_means)[rows] @ weights


def _restrict_to_inputs(structure: Structure, inputs: list[str]) -> Structure:
    """A layer with none of the inputs keeps its rank, which locates the rows of the layers above it."""
    layers = {
        name: replace(layer, inputs=tuple(x for x in layer.inputs if x in inputs))
        for name, layer in structure.layers.items()
    }
    return Structure(layers, tuple(term for term in structure.terms if term.input in inputs))


def _select_rows(values: TermParameters, rows: Indices, options: NMFOptions) -> TermParameters:
    """The parameters of the features. Those of the samples start anew."""
    names = ["coefficients", "dropout"] + ["dispersion", "poisson_weight"] * (
        options.dispersion.mode != "per_col"
    )
    return TermParameters(
        **{name: getattr(values, name)[rows] for name in names if getattr(values, name) is not None}
    )
