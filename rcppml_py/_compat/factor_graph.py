"""R's fits of factor graphs: calls of `nmf` on the stacked inputs, and on the H of the layer below."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._compat.data import RData
from rcppml_py._compat.fit import EPSILON, RFit
from rcppml_py._compat.nmf import RNMFStrategy
from rcppml_py._compat.validation import RValidationFit
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._graph.arguments import PAIRED_KEYWORDS, name_node_in_errors, resolve_arguments
from rcppml_py._graph.iteration_log import IterationLog
from rcppml_py._graph.nodes import ConditionNode, FactorNet, InputNode, LayerNode, MergeNode, Node
from rcppml_py._graph.result import GraphResult, LayerResult
from rcppml_py._graph.single_layer import convert_nmf
from rcppml_py._graph.strategy import GraphStrategy
from rcppml_py._graph.structure import Structure
from rcppml_py._nmf.initialization import InitialFactors, draw_initial_factors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import Floats, MatrixLike
from rcppml_py._utils.warnings import warn

_PENALTIES = {*PAIRED_KEYWORDS, "graph_W", "graph_H"} - {"target_lambda"}
_DICT_KEYWORDS = {
    "maxit",
    "tol",
    "seed",
    "verbose",
    "threads",
    "L1",
    "L2",
    "L21",
    "angular",
    "upper_bound",
    "nonneg",
}
_MAX_ITERATIONS, _INITIAL_ITERATIONS = 100, 10


class RGraphStrategy(GraphStrategy):
    def fit_logged(self, net: FactorNet, log: IterationLog) -> GraphResult:
        structure = Structure.from_net(net)
        if reason := _find_unsupported(net):
            warn(f'R has no correct fit of a graph with {reason}, so it is fitted without compat="R"')
            return super().fit_logged(net, log)
        threads = resolve_thread_count(net.config.threads)
        inputs = {}
        for name, node in net.inputs.items():
            with name_node_in_errors(net.describe(node)):
                inputs[name] = Dataset.from_matrix(load_matrix(node.data), threads)
        _warn_if_arguments_are_ignored(net)
        first = next(iter(inputs.values()))
        log.set_sample_labels(first.labels[1])
        fit_layers = _fit_one_layer if len(net.layers) == 1 else _fit_several_layers
        layers, history = fit_layers(net, inputs, log)
        top = layers[net.get_name(net.output)]
        features = {name: data.names[0] for name, data in inputs.items()}
        return GraphResult(
            layers,
            net.config,
            structure,
            top.iterations,
            top.loss,
            top.converged,
            features,
            first.names[1],
            history,
            compat="R",
            has_default_index={name: data.has_default_index for name, data in inputs.items()},
        )

    def _split_column_levels(self, net: FactorNet) -> None:
        """Each combination has its own hold-out."""

    @staticmethod
    def select_dict_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
        if ignored := sorted(arguments.keys() - _DICT_KEYWORDS):
            warn(f'with compat="R" nmf() of a dict ignores {", ".join(ignored)}')
        selected = {name: value for name, value in arguments.items() if name in _DICT_KEYWORDS}
        for name, h_value in (("L1", 0), ("L2", 0), ("nonneg", True)):
            if np.isscalar(selected.get(name)):
                selected[name] = selected[name], h_value
        return selected

    @staticmethod
    def get_search_seed(seed: int, combination: int, replicate: int, replicate_count: int) -> int:
        return seed + combination * replicate_count + replicate + 1


def _find_unsupported(net: FactorNet) -> str | None:
    nodes, has_several_layers = list(net.output.iter_nodes()), len(net.layers) > 1
    conditioned = [node.sources[0] for node in nodes if isinstance(node, ConditionNode)]
    sources = [source for node in nodes for source in node.sources if not isinstance(source, InputNode)]
    merged = [source for node in nodes if isinstance(node, MergeNode) for source in node.sources]
    reasons = {
        "an argument that R's factor_input lacks": any(
            node.arguments or (node.weight, node.noise_variance, node.sample_scale) != (1, None, None)
            for node in net.inputs.values()
        ),
        "an output that is not a layer": not isinstance(net.output, LayerNode),
        "several layers and several inputs": has_several_layers and len(net.inputs) > 1,
        "several layers and a hold-out": has_several_layers and net.config.test_fraction > 0,
        "a reused layer": len(set(sources)) < len(sources),
        "a merge of merges or conditions": any(isinstance(x, MergeNode | ConditionNode) for x in merged),
        "factor_shared of layers": has_several_layers
        and any(isinstance(node, MergeNode) and node.kind == "shared" for node in nodes),
        "factor_condition on a merge or a condition": any(
            isinstance(x, MergeNode | ConditionNode) for x in conditioned
        ),
        "factor_condition on the input of several layers": has_several_layers
        and any(isinstance(node, InputNode) for node in conditioned),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _warn_if_arguments_are_ignored(net: FactorNet) -> None:
    names = {name for layer in net.layers.values() for name in resolve_arguments({}, layer)} - _PENALTIES
    names |= net.config.arguments.keys() | ({"resource"} if net.config.resource == "gpu" else set())
    if any(isinstance(node.sources[0], InputNode) for node in net.output.list_nodes(ConditionNode)):
        names.add("the Z of an input")
    if names:
        warn(f'with compat="R" a graph ignores {", ".join(sorted(names))}')


class _LayerStrategy(RNMFStrategy):
    """Reports the factors of each iteration."""

    report: Callable[[LayerResult], None] | None = None

    def fit(self, options: NMFOptions, initial: InitialFactors, holdout: Holdout | None) -> NMFResult:
        def on_iteration(iteration: int, loss: float, test_loss: float) -> None:
            if self.report:
                self.report(LayerResult(fit.factors[0], fit.d, fit.factors[1].T, loss))

        options = replace(options, on_iteration=on_iteration)
        fit = (RValidationFit if holdout else RFit)(
            RData(self.data, self.mask, options, holdout), options, initial
        )
        return fit.run()


def _fit_layer(
    net: FactorNet,
    layer: LayerNode,
    data: Dataset,
    seed: int,
    is_stream: bool,
    report: Callable[[LayerResult], None] | None = None,
    **overrides: Any,
) -> NMFResult:
    """With `is_stream`, both initial factors come from one SplitMix64 stream."""
    config = net.config
    arguments = resolve_arguments({"nonneg": layer.kind == "nmf"}, layer)
    arguments = {name: value for name, value in arguments.items() if name in _PENALTIES}
    arguments |= {name: config[name] for name in ("tol", "loss", "norm", "threads", "verbose", "patience")}
    arguments["solver"] = (
        config.solver if config.solver != "auto" else "cholesky" if config.loss == "mse" else "cd"
    )
    arguments |= {"maxit": config.maxit or _MAX_ITERATIONS, "test_fraction": config.test_fraction}
    with name_node_in_errors(net.describe(layer)):
        options = NMFOptions.from_arguments(layer.rank, seeds=(seed,), **arguments | overrides)
        strategy = _LayerStrategy(data, Mask(zeros=config.mask_zeros), options)
        strategy.report = report
        holdout = strategy.create_holdout(config.cv_seed or seed) if config.test_fraction else None
        if not is_stream:
            return strategy.fit_rank(layer.rank, holdout)
        return strategy.validate_and_fit(draw_initial_factors(seed, (*data.shape, layer.rank)), holdout)


def _stack_inputs(inputs: Mapping[str, Dataset]) -> Dataset:
    (first_name, first), *others = inputs.items()
    for name, data in others:
        if data.shape[1] != first.shape[1]:
            raise ValueError(
                f'with compat="R" samples are matched by position, but input {name!r} has {data.shape[1]} '
                f"and input {first_name!r} has {first.shape[1]}"
            )
        pairing = LabelPairing(by_label=False)
        pairing.match(f"input {name!r}", data.names[1], first.names[1], "same", f"input {first_name!r}")
    matrices = [data.matrix for data in inputs.values()]
    if all(map(is_sparse, matrices)):
        return Dataset.from_matrix(sparse.vstack(matrices, format="csc"), first.threads) if others else first
    return Dataset.from_matrix(np.vstack([_to_dense(matrix) for matrix in matrices]), first.threads)


def _to_dense(matrix: MatrixLike) -> Floats:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix, dtype=np.float64)


def _fit_one_layer(
    net: FactorNet, inputs: Mapping[str, Dataset], log: IterationLog
) -> tuple[dict[str, LayerResult], Floats | None]:
    ((name, layer),), seed = net.layers.items(), net.config.seed
    boundaries = np.cumsum([data.shape[0] for data in inputs.values()])[:-1]

    def split_loadings(result: LayerResult) -> dict[str, LayerResult]:
        loadings = dict(zip(inputs, np.split(result.W, boundaries), strict=True))
        return {name: replace(result, W=loadings, theta={}) if len(inputs) > 1 else result}

    def report(current: LayerResult) -> None:
        log.report(current.loss, lambda: split_loadings(current))

    is_stream = seed is None or isinstance(layer.sources[0], ConditionNode)
    integer_seed = 0 if seed is None else parse_seed("seed", seed)
    model = _fit_layer(net, layer, _stack_inputs(inputs), integer_seed, is_stream, report)
    result = convert_nmf(model, next(iter(inputs)))
    if (history := model.misc.test_loss_history) is not None:
        is_converged = len(history) > 1 and result.converged and model.tol < net.config.tol
        result = replace(result, test_loss=float(history[-1]), converged=is_converged)
    layers = split_loadings(result)
    log.finish(result.loss, lambda: layers)
    return layers, model.misc.loss_history


def _fit_several_layers(
    net: FactorNet, inputs: Mapping[str, Dataset], log: IterationLog
) -> tuple[dict[str, LayerResult], Floats | None]:
    (source,), config = inputs.values(), net.config
    matrix, max_iterations = _to_dense(source.matrix), config.maxit or _MAX_ITERATIONS
    seed = 0 if config.seed is None else parse_seed("seed", config.seed)
    models: dict[Node, NMFResult] = {}

    def get_matrix(node: Node) -> Floats:
        if isinstance(node, InputNode | LayerNode):
            return matrix if isinstance(node, InputNode) else models[node].h.T
        parts = [get_matrix(part) for part in node.sources]
        if isinstance(node, ConditionNode):
            with name_node_in_errors(net.describe(node)):
                return np.hstack([parts[0], _orient_covariates(node.covariates, len(parts[0]))])
        is_sum = isinstance(node, MergeNode) and node.kind == "add"
        if len({part.shape if is_sum else len(part) for part in parts}) > 1:
            raise ValueError(f'with compat="R" the branches of {net.describe(node)} must have equal shapes')
        return np.add.reduce(parts) if is_sum else np.hstack(parts)

    def fit_layer(layer: LayerNode, layer_seed: int, is_stream: bool, **overrides: Any) -> None:
        data = Dataset.from_matrix(get_matrix(layer.sources[0]), source.threads)
        models[layer] = _fit_layer(
            net, layer, data, layer_seed, is_stream, sort_model=False, verbose=False, **overrides
        )

    def convert_layers() -> dict[str, LayerResult]:
        layers = {}
        for name, layer in net.layers.items():
            model = models[layer]
            residuals = np.nan_to_num(get_matrix(layer.sources[0])) - (model.w * model.d) @ model.h
            layers[name] = LayerResult(model.w, model.d, model.h, float(np.mean(residuals**2)))
        return layers

    for index, layer in enumerate(net.layers.values()):
        fit_layer(layer, (seed or 42) + index, True, maxit=min(_INITIAL_ITERATIONS, max_iterations))
    history: list[float] = []
    is_converged = False
    while len(history) < max_iterations and not is_converged:
        for layer in net.layers.values():
            fit_layer(layer, seed or 12345, False, maxit=1, w_init=models[layer].w)
        layers = convert_layers()
        history.append(sum(layer.loss for layer in layers.values()))
        log.report(history[-1], layers.copy)
        is_converged = (
            len(history) > 1 and abs(history[-2] - history[-1]) / (history[-2] + EPSILON) < config.tol
        )
    log.finish(history[-1], layers.copy)
    fields: dict[str, Any] = {
        "loss": history[-1 - is_converged],
        "iterations": len(history),
        "converged": is_converged,
    }
    return {name: replace(layer, **fields) for name, layer in layers.items()}, np.array(history)


def _orient_covariates(covariates: MatrixLike, sample_count: int) -> Floats:
    values = load_finite_array(
        "Z", np.reshape(covariates, (-1, 1)) if np.ndim(covariates) == 1 else covariates
    )
    if sample_count not in values.shape:
        raise ValueError(f"Z must have {sample_count} rows or columns, not the shape {values.shape}")
    return values.T if values.shape[1] == sample_count else values
