"""Opens a graph's inputs, and validates its options against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._data.open import load_matrix
from rcppml_py._data.resource import resolve_resource
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._graph import arguments as keywords
from rcppml_py._graph.arguments import name_node_in_errors, select_keywords
from rcppml_py._graph.inputs import (
    GraphInput,
    compute_row_sds,
    create_backend,
    divide_rows,
    open_input,
    select_input_loss,
)
from rcppml_py._graph.nodes import ConditionNode, FactorNet, InputNode
from rcppml_py._graph.problem import Problem, has_penalty
from rcppml_py._graph.samples import Condition, Indices, Samples
from rcppml_py._graph.structure import Layer, Structure
from rcppml_py._nmf import core_options
from rcppml_py._nmf.option_checks import check_rank, require_effective_options
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.validation import check_pair

# Each distinct row of the covariates of a multiplicative effect costs a pass over the loadings.
_MAX_LEVEL_COUNT = 256


def build_problem(net: FactorNet, column_levels: Mapping[InputNode, Indices]) -> tuple[Problem, int]:
    """The problem, with the noise variances that the inputs specify or else 1, and its integer seed.

    `column_levels` overrides the blocks of some inputs. The covariates must be constant in each block.
    """
    keywords.require_graph_keywords(net)
    structure, config = Structure.from_net(net), keywords.get_config_arguments(net)
    with name_node_in_errors("factor_config"):
        seed = config.get("seed")
        seed = parse_seed("seed", seed.integers(2**31) if isinstance(seed, np.random.Generator) else seed)
        options = NMFOptions.from_arguments(
            1, **select_keywords(config, keywords.LOOP_KEYWORDS - {"seed", "resource"})
        )
        if len(options.cv_seeds) > 1 or (options.cv_seeds and not options.test_fraction):
            raise ValueError("cv_seed must be one integer, and has no effect without test_fraction")
        resource = resolve_resource(config.get("resource", "auto"))

    datasets, losses, row_sds = {}, {}, {}
    for name, node in net.inputs.items():
        arguments = keywords.resolve_input_arguments(net, node)
        is_scaled = keywords.is_input_scaled(net, structure, name)
        with name_node_in_errors(net.describe(node)):
            datasets[name] = open_input(node.data, arguments, options.threads, resource)
            if is_scaled:
                row_sds[name] = compute_row_sds(datasets[name])
                datasets[name] = divide_rows(datasets[name], row_sds[name])
            losses[name] = select_input_loss(datasets[name], arguments)
            changed = losses[name][0].changed_arguments & node.arguments.keys()
            require_effective_options(replace(losses[name][0], changed_arguments=frozenset(changed)))
            if node.noise_variance is not None and losses[name][1].is_likelihood:
                raise ValueError(
                    f'noise_variance has no effect under the likelihood "{arguments["loss"]}"; pass weight'
                )
    samples = Samples.from_inputs(datasets)
    conditions = []
    for condition in net.output.list_nodes(ConditionNode):
        with name_node_in_errors(net.describe(condition)):
            names = [net.get_name(node) for node in condition.list_nodes(InputNode)]
            conditions.append(Condition.from_argument(condition.covariates, samples, names))

    backend, inputs, first_row = create_backend(options.threads, resource), {}, 0
    holdout_seed = options.cv_seeds[0] if options.cv_seeds else seed
    holdout = Holdout.from_fraction(holdout_seed, options.test_fraction) if options.test_fraction else None
    for name, node in net.inputs.items():
        loss_options, loss = losses[name]
        is_shared = any(
            not x.sources and len(x.inputs) > 1 for x in structure.layers.values() if name in x.inputs
        )
        with name_node_in_errors(net.describe(node)):
            levels = find_levels(structure, name, conditions, samples, loss_options)
            if node in column_levels:
                levels[samples.columns[name]] = column_levels[node]
            source = GraphInput.load(
                datasets[name], loss_options, loss, backend, samples.columns[name], levels
            )
        has_default_scale = is_shared and loss_options.traits.is_count
        inputs[name] = replace(
            source,
            weight=node.weight,
            row_sds=row_sds.get(name),
            noise_variance=node.noise_variance or 1,
            has_sample_scale=has_default_scale if node.sample_scale is None else node.sample_scale,
            holdout=holdout.to_core(_core.Part.train).offset_by(_core.ROWS, first_row) if holdout else None,
            test_holdout=holdout.to_core(_core.Part.test).offset_by(_core.ROWS, first_row)
            if holdout
            else None,
        )
        first_row += source.row_count

    problem = Problem(structure, inputs, samples, tuple(conditions), {}, options)
    for name, layer in structure.layers.items():
        with name_node_in_errors(f"layer {name!r}"):
            for input_name in (None, *(() if layer.sources else layer.inputs)):
                problem.factor_options[name, input_name] = _build_factor_options(
                    net, problem, layer, input_name
                )
    _require_supported_terms(problem)
    return problem, seed


def find_levels(
    structure: Structure,
    input_name: str,
    conditions: Sequence[Condition],
    samples: Samples,
    options: NMFOptions,
) -> Indices:
    """Numbers the samples by their values of the covariates that multiply the input's means."""
    indices = {index for term in structure.terms if term.input == input_name for index in term.conditions}
    if not indices or options.traits.is_signed:
        return np.zeros(samples.count, dtype=np.intp)
    values = np.hstack([conditions[index].values for index in sorted(indices)])
    levels = np.unique(values, axis=0, return_inverse=True)[1]
    if (level_count := levels.max() + 1) > _MAX_LEVEL_COUNT:
        raise NotImplementedError(
            f'under loss="{options.loss}" Z can have at most {_MAX_LEVEL_COUNT} distinct rows, but has '
            f"{level_count}; round or bin its continuous columns"
        )
    return levels


def _build_factor_options(
    net: FactorNet, problem: Problem, layer: Layer, input_name: str | None
) -> NMFOptions:
    """Those of the layer's loadings on that input, or without one, of its scores and its mixing matrix."""
    structure, node, samples = problem.structure, net.layers[layer.name], problem.samples
    sole_input = layer.inputs[0] if len(layer.inputs) == 1 and not layer.sources else None
    is_above_signed = any(structure.layers[name].is_svd for name in layer.sources)
    inherited = {"nonneg": (not layer.is_svd, not (layer.is_svd or is_above_signed))}
    inherited |= select_keywords(keywords.get_config_arguments(net), keywords.FACTOR_KEYWORDS)
    arguments = keywords.resolve_arguments(inherited, node, net.inputs.get(input_name or sole_input or ""))
    if layer.sources:
        arguments = _transpose_arguments(arguments)
    if input_name and not sole_input and net.inputs[input_name].arguments.keys() & {"graph_H", "target_H"}:
        raise ValueError(f"H is shared, so input {input_name!r} cannot have its graph or target; pass H()")
    if "target_W" in arguments:
        raise ValueError("only the scores can have a target: H of a layer on data, or W of an upper layer")
    arguments = select_keywords(arguments, keywords.FACTOR_KEYWORDS)
    if input_name is None:
        arguments.pop("graph_W", None)

    source, pairing = problem.inputs[input_name or layer.inputs[0]], LabelPairing()
    row_count = sum(structure.layers[name].rank for name in layer.sources) or source.row_count
    labels = source.data.labels[0], samples.labels
    for name, nodes in zip(("graph_W", "graph_H"), labels, strict=True):
        arguments[name] = pairing.pair_graph(name, load_matrix(arguments.get(name)), nodes)
    arguments["target_H"] = pairing.pair_matrix(
        "target_H", load_matrix(arguments.get("target_H")), (None, labels[1])
    )
    options = replace(NMFOptions.from_arguments(layer.rank, **arguments), norm=problem.options.norm)
    rows, scores = options.penalties
    if scores.target_lambda < 0:
        raise ValueError(
            "a negative target_lambda needs a graph of one layer on one input; use factor_condition"
        )
    if layer.sources and has_penalty(replace(rows, L1=0, L2=0)):
        raise NotImplementedError(
            "H of an upper layer takes only L1, L2 and nonneg; pass other penalties in W()"
        )
    for name in layer.inputs:
        loss_options = problem.inputs[name].options
        if not loss_options.traits.is_signed and not (rows.nonneg and scores.nonneg):
            raise ValueError(f'signed factors need loss="mse", but input {name!r} has "{loss_options.loss}"')
        replace(loss_options, solver=options.solver)  # raises if the solver does not support the loss
    if input_name is not None:
        check_rank(layer.rank, (sum(problem.inputs[name].row_count for name in layer.inputs), samples.count))
        _check_penalties(options, rows, row_count, layer.rank)
    _check_penalties(options, scores, samples.count, layer.rank)
    return options


def _check_penalties(options: NMFOptions, penalties: FactorPenalties, row_count: int, rank: int) -> None:
    penalties.check_shape(row_count, rank)
    core_options.check_penalties(penalties, row_count, options.norm)


def _transpose_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An upper layer's W has a row for each sample, so its penalties are those of the scores."""
    if arguments.get("graph_H") is not None or arguments.get("target_H") is not None:
        raise NotImplementedError(
            "H of an upper layer takes only L1, L2 and nonneg; pass other penalties in W()"
        )
    result = {
        name: check_pair(name, value)[::-1] if name in keywords.PAIRED_KEYWORDS else value
        for name, value in arguments.items()
    }
    target = load_matrix(result.pop("target_W", None))
    return result | {"graph_H": result.pop("graph_W", None), "target_H": None if target is None else target.T}


def _require_supported_terms(problem: Problem) -> None:
    for term in problem.structure.terms:
        source, description = problem.inputs[term.input], f"input {term.input!r}"
        if source.options.zi != "none" and not problem.owns_loadings(term):
            raise NotImplementedError(f"{description}: zi is not implemented below an upper layer")
        if term in problem.free_scales and source.is_additive and problem.build_design(term).size:
            raise NotImplementedError(
                f'{description}: sample_scale under "mse" is not implemented with factor_condition or center'
            )
