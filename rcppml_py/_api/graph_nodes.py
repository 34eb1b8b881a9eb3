"""The functions that build a factor graph."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from rcppml_py._api.models.graph import GraphModel
from rcppml_py._api.nmf import nmf
from rcppml_py._api.svd import svd
from rcppml_py._arrays.anndata_layer import is_anndata
from rcppml_py._arrays.labels import get_axis_labels, has_labels
from rcppml_py._graph.arguments import FACTOR_KEYWORDS, LOSS_KEYWORDS, name_node_in_errors, select_keywords
from rcppml_py._graph.nodes import (
    ConditionNode,
    FactorConfig,
    FactorNet,
    FactorSettings,
    InputNode,
    LayerNode,
    MergeNode,
    Node,
    check_name,
    select_changed,
)
from rcppml_py._graph.structure import Structure
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._svd.options import SVDMethod
from rcppml_py._utils.types import LossName, MaskLike, MatrixLike, Resource, ZeroInflation
from rcppml_py._utils.validation import check_flag, check_integer, check_number

_RESERVED_KEYWORDS = {"A", "compat", "weight", "noise_variance", "sample_scale"}
_SCALAR_PENALTIES = FACTOR_KEYWORDS - {"graph_W", "graph_H", "target_H", "target_lambda"}


def factor_input(
    data: MatrixLike,
    name: str | None = None,
    *,
    loss: LossName | None = None,
    weight: float = 1,
    noise_variance: float | None = None,
    sample_scale: bool | None = None,
    **options: Any,
) -> InputNode:
    """A matrix in a factor graph.

    Args:
        data: Features x samples, in any form that `nmf` takes. If all inputs have column names, their samples
            are matched by name, and may differ.
        name: By default a path's stem, or "input1", "input2", ... in graph order.
        loss: As for `nmf`; by default the layer's or the config's.
        weight: The multiplier of this input's loss.
        noise_variance: The phi that divides a squared error or a deviance. By default it is 1 for a sole
            input, and otherwise estimated from a fit of this input alone, so that units do not matter.
        sample_scale: Whether each sample's mean has a fitted multiplier, such as its sequencing depth in this
            input. By default True under a count loss in `factor_shared`.
        **options: Keywords of `nmf` for this input and its W, such as `mask`, `dispersion` or `L1`.
    """
    options |= {} if loss is None else {"loss": loss}
    node = InputNode.from_arguments(data, name, weight, noise_variance, sample_scale, **options)
    _validate_keywords(repr(node), options, nmf, svd)
    return node


def nmf_layer(
    input: Node,
    k: int,
    L1: float = 0,
    L2: float = 0,
    L21: float = 0,
    angular: float = 0,
    upper_bound: float = 0,
    mask: MaskLike = None,
    zi: ZeroInflation = "none",
    projective: bool = False,
    symmetric: bool = False,
    robust: bool | float | str = False,
    W: FactorSettings | None = None,
    H: FactorSettings | None = None,
    name: str | None = None,
    **options: Any,
) -> LayerNode:
    """A non-negative factorisation of an input, of several, or of the scores of other layers.

    Args:
        input: The node below.
        k: The number of factors.
        L1, L2, L21, angular, upper_bound: As for `nmf`, on both factors.
        mask, zi, robust: As for `nmf`, on the inputs below.
        projective, symmetric: As for `nmf`, in a graph of only this layer and one input.
        W, H: The results of `W` and `H`, which replace the penalties of one factor.
        name: By default "L1", "L2", ... in graph order.
        **options: Further keywords of `nmf`.
    """
    arguments = dict(
        L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound, mask=mask, robust=robust
    )
    arguments |= dict(zi=zi, projective=projective, symmetric=symmetric)
    return _build_layer("nmf", input, k, name, W, H, select_changed(arguments, _LAYER_DEFAULTS) | options)


def svd_layer(
    input: Node,
    k: int,
    L1: float = 0,
    L2: float = 0,
    L21: float = 0,
    angular: float = 0,
    upper_bound: float = 0,
    center: bool = False,
    scale: bool = False,
    method: SVDMethod = "auto",
    mask: MaskLike = None,
    robust: bool | float | str = False,
    W: FactorSettings | None = None,
    H: FactorSettings | None = None,
    name: str | None = None,
    **options: Any,
) -> LayerNode:
    """A layer with signed factors under "mse", which are orthonormal unless they are penalized.

    Args:
        input, k, L1, L2, L21, angular, upper_bound, mask, robust, W, H, name: As for `nmf_layer`.
        center: Whether each feature has an intercept.
        scale: Whether each feature is also divided by its sd; not in an upper layer.
        method: As for `svd`, in a graph of only this layer and one input.
        **options: Further keywords of `svd`.
    """
    arguments = dict(
        L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound, mask=mask, robust=robust
    )
    arguments |= dict(center=check_flag("center", center), scale=check_flag("scale", scale), method=method)
    return _build_layer("svd", input, k, name, W, H, select_changed(arguments, _LAYER_DEFAULTS) | options)


_LAYER_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("L1", "L2", "L21", "angular", "upper_bound"), 0),
    **dict.fromkeys(("projective", "symmetric", "robust", "center", "scale"), False),
    **{"mask": None, "zi": "none", "method": "auto"},
}


def _build_layer(
    kind: Literal["nmf", "svd"],
    source: Node,
    k: int,
    name: str | None,
    w: FactorSettings | None,
    h: FactorSettings | None,
    arguments: dict[str, Any],
) -> LayerNode:
    description = f"{kind}_layer" if check_name(name) is None else f"layer {name!r}"
    with name_node_in_errors(description):
        _require_node("input", source)
        for side, settings in (("W", w), ("H", h)):
            if settings is not None and not (isinstance(settings, FactorSettings) and settings.side == side):
                actual = f"{settings.side}()" if isinstance(settings, FactorSettings) else repr(settings)
                raise TypeError(f"{side} must be the result of {side}(), not {actual}")
        rank = check_integer("k", k, 1)
    _validate_keywords(description, arguments, nmf if kind == "nmf" else svd)
    return LayerNode((source,), kind, rank, name, arguments, tuple(x for x in (w, h) if x is not None))


def _require_node(name: str, node: Any) -> None:
    if not isinstance(node, Node):
        raise TypeError(f"{name} must be a node, such as factor_input(data), not {type(node).__name__}")


def _validate_keywords(
    description: str, arguments: Mapping[str, Any], *functions: Callable[..., Any]
) -> None:
    """Validates the names, and those values that depend on no other node."""
    known = {name for function in functions for name in function.__kwdefaults__ or ()} - _RESERVED_KEYWORDS
    with name_node_in_errors(description):
        for name in sorted(arguments.keys() - known):
            raise TypeError(f"{functions[0].__name__}() has no argument {name} that a graph can take")
        if functions[0] is svd:
            for name in arguments.keys() & {"L1", "L2", "L21", "angular", "upper_bound"}:
                check_number(name, np.min(arguments[name]), 0)
            return
        values = select_keywords(arguments, LOSS_KEYWORDS | _SCALAR_PENALTIES)
        for name, value in values.items():
            if not (name == "loss" and value == "auto"):
                NMFOptions.from_arguments(1, **{"loss": "nb" if name == "zi" else "mse", name: value})


def _build_settings(side: Literal["W", "H"], **values: Any) -> FactorSettings:
    for name, value in values.items():
        if value is not None and name not in ("graph", "target"):
            label = f"{name} of {side}()"
            if name == "nonneg":
                check_flag(label, value)
            else:
                check_number(label, value, -np.inf if name == "target_lambda" else 0)
    return FactorSettings(side, **values)


def W(
    L1: float | None = None,
    L2: float | None = None,
    L21: float | None = None,
    angular: float | None = None,
    upper_bound: float | None = None,
    nonneg: bool | None = None,
    graph: MatrixLike = None,
    graph_lambda: float | None = None,
    target: MatrixLike = None,
    target_lambda: float | None = None,
) -> FactorSettings:
    """The penalties of a layer's W. None keeps the layer's value.

    Args:
        L1, L2, L21, angular, upper_bound, nonneg: As for `nmf`.
        graph, graph_lambda: A Laplacian over the rows of W, and its weight.
        target, target_lambda: In an upper layer, a samples x k matrix that the scores are shrunk towards, and
            its weight.
    """
    penalties = dict(L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound, nonneg=nonneg)
    return _build_settings(
        "W", **penalties, graph=graph, graph_lambda=graph_lambda, target=target, target_lambda=target_lambda
    )


def H(
    L1: float | None = None,
    L2: float | None = None,
    L21: float | None = None,
    angular: float | None = None,
    upper_bound: float | None = None,
    nonneg: bool | None = None,
    graph: MatrixLike = None,
    graph_lambda: float | None = None,
    target: MatrixLike = None,
    target_lambda: float | None = None,
) -> FactorSettings:
    """The penalties of a layer's H. None keeps the layer's value. An upper layer's H takes L1, L2 and nonneg.

    Args:
        L1, L2, L21, angular, upper_bound, nonneg: As for `nmf`.
        graph, graph_lambda: A Laplacian over the samples, and its weight.
        target, target_lambda: A k x samples matrix that the scores are shrunk towards, and its weight.
    """
    penalties = dict(L1=L1, L2=L2, L21=L21, angular=angular, upper_bound=upper_bound, nonneg=nonneg)
    return _build_settings(
        "H", **penalties, graph=graph, graph_lambda=graph_lambda, target=target, target_lambda=target_lambda
    )


def _build_merge(kind: Literal["shared", "concat", "add"], nodes: tuple[Node, ...]) -> MergeNode:
    for node in nodes:
        _require_node(f"each argument of factor_{kind}", node)
    if len(nodes) < 2:
        raise ValueError(f"factor_{kind} needs at least 2 nodes, not {len(nodes)}")
    return MergeNode(nodes, kind)


def factor_shared(*inputs: Node) -> MergeNode:
    """Inputs for one layer, which has one H and a W for each of them. Given layers, it is `factor_concat`."""
    return _build_merge("shared", inputs)


def factor_concat(*layers: Node) -> MergeNode:
    """Layers that each keep their own fit of the data. A layer above factorises their stacked scores."""
    return _build_merge("concat", layers)


def factor_add(*layers: Node) -> MergeNode:
    """Layers whose means are added, on each input that several of them have.

    A layer on `factor_shared` plus a layer on each input gives shared and private factors.
    """
    return _build_merge("add", layers)


def factor_condition(input: Node, Z: MatrixLike) -> ConditionNode:
    """Gives each feature a coefficient for each covariate, in the layers above this node.

    Under "mse" their effect is added to the mean. Under other losses its exponential multiplies the mean,
    and Z can have at most 256 distinct rows.

    Args:
        input: The node below. If this is the graph's output, the covariates apply to that node's means.
        Z: Samples x covariates or its transpose: a DataFrame, a matrix or a vector, as for `nb_depth_model`.
            It is matched by name if it has names, and centred.
    """
    _require_node("the input of factor_condition", input)
    node = ConditionNode((input,), Z)
    if isinstance(Z, Mapping):
        return node
    shape = Z.shape if hasattr(Z, "shape") else np.shape(Z)
    if len(shape) not in (1, 2):
        raise TypeError(f"{node!r}: Z must be a DataFrame, a matrix or a vector, not {type(Z).__name__}")
    (data, *others) = (source.data for source in input.list_nodes(InputNode))
    is_labelled = any(has_labels(get_axis_labels(Z, axis)) for axis in range(len(shape)))
    if hasattr(data, "shape") and not others and not is_labelled:
        sample_count = data.shape[0 if is_anndata(data) else 1]
        if sample_count not in shape:
            raise ValueError(f"{node!r}: Z must have {sample_count} rows or columns, not the shape {shape}")
    return node


def factor_config(
    maxit: int | None = None,
    tol: float = 1e-4,
    loss: LossName = "mse",
    verbose: bool | None = None,
    seed: Any = None,
    threads: int = 0,
    norm: Literal["L1", "L2", "none"] = "L1",
    solver: Literal["auto", "cd", "cholesky"] = "auto",
    resource: Resource = "auto",
    test_fraction: float = 0,
    cv_seed: int = 0,
    mask_zeros: bool = False,
    patience: int = 5,
    **options: Any,
) -> FactorConfig:
    """The settings of a graph's fit. A layer's or an input's own value takes precedence.

    Args:
        maxit, tol, loss, verbose, seed, threads, norm, solver, resource, patience: As for `nmf`.
        test_fraction: The fraction of the entries that is held out of every term.
        cv_seed: The hold-out's seed; 0 uses `seed`.
        mask_zeros: The same as ``mask="zeros"`` on every input.
        **options: Further keywords of `nmf`.
    """
    config = FactorConfig(
        maxit,
        tol,
        loss,
        verbose,
        seed,
        threads,
        norm,
        solver,
        resource,
        test_fraction,
        cv_seed,
        mask_zeros,
        patience,
        options,
    )
    _validate_keywords("factor_config", options, nmf)
    with name_node_in_errors("factor_config"):
        check_flag("mask_zeros", mask_zeros)
        arguments = config.get_named_arguments()
        excluded = {"seed", "resource", "mask_zeros"} | ({"loss"} if str(loss) == "auto" else set())
        NMFOptions.from_arguments(1, **{name: x for name, x in arguments.items() if name not in excluded})
    return config


def factor_net(
    inputs: InputNode | Sequence[InputNode], output: Node, config: FactorConfig | None = None
) -> FactorNet:
    """Validate a graph for `fit`.

    Args:
        inputs: Its input node, or a list of them.
        output: Its top node: a layer, a merge or a condition.
        config: The result of `factor_config`.
    """
    declared: list[Any] = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    for node in declared:
        if not isinstance(node, InputNode):
            raise TypeError(f"inputs must be results of factor_input, not {type(node).__name__}")
    _require_node("output", output)
    net = FactorNet.from_nodes(
        declared, output, resolve_config(config), [*dir(GraphModel), *GraphModel.__dataclass_fields__]
    )
    Structure.from_net(net)  # raises for an invalid merge
    return net


def resolve_config(config: FactorConfig | None) -> FactorConfig:
    if config is not None and not isinstance(config, FactorConfig):
        raise TypeError(f"config must be the result of factor_config, not {type(config).__name__}")
    return FactorConfig() if config is None else config
