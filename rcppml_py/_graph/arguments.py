"""Resolves the keywords of a graph's nodes: `W` and `H` take precedence, then input, layer and config."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rcppml_py._graph.nodes import FactorNet, InputNode, LayerNode
from rcppml_py._graph.structure import Structure
from rcppml_py._utils.validation import check_pair

PAIRED_KEYWORDS = ("L1", "L2", "L21", "angular", "upper_bound", "nonneg", "graph_lambda", "target_lambda")
# In a graph that is not a single layer on one input, each keyword of `nmf` belongs to one of these.
FACTOR_KEYWORDS = frozenset(
    {*PAIRED_KEYWORDS, "graph_W", "graph_H", "target_H"}
    | {"solver", "cd_tol", "cd_maxit", "irls_max_iter", "irls_tol"}
)
DATA_KEYWORDS = frozenset({"mask", "mask_zeros", "sparse", "streaming", "panel_cols"})
LOSS_KEYWORDS = frozenset(
    {"loss", "zi", "zi_em_iters", "robust", "regularize", "dispersion", "tweedie_power", "precision"}
    | {f"{name}_{end}" for name in ("theta", "nb_size", "gamma_phi") for end in ("init", "min", "max")}
)
LOOP_KEYWORDS = frozenset(
    {"tol", "maxit", "patience", "seed", "test_fraction", "cv_seed", "norm", "sort_model"}
    | {"threads", "verbose", "on_iteration", "resource"}
)


@contextmanager
def name_node_in_errors(description: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, NotImplementedError) as error:
        if type(error) not in (ValueError, TypeError, NotImplementedError):
            raise
        raise type(error)(f"{description}: {error}") from error


def select_keywords(arguments: Mapping[str, Any], names: frozenset[str]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name in names}


def get_config_arguments(net: FactorNet) -> dict[str, Any]:
    return net.config.get_named_arguments() | net.config.arguments


def resolve_arguments(
    inherited: Mapping[str, Any], layer: LayerNode, input_node: InputNode | None = None
) -> dict[str, Any]:
    """The layer's keywords of `nmf`, in which a pair is (for W, for H)."""
    arguments = {**inherited, **layer.arguments, **(input_node.arguments if input_node else {})}
    for settings in layer.settings:
        for name, value in settings.items():
            if name in PAIRED_KEYWORDS:
                default = layer.kind == "nmf" if name == "nonneg" else 0
                pair = list(check_pair(name, arguments.get(name, default)))
                pair[settings.side == "H"] = value
                arguments[name] = tuple(pair)
            elif name != "side":
                arguments[f"{name}_{settings.side}"] = value
    return arguments


def resolve_input_arguments(net: FactorNet, node: InputNode) -> dict[str, Any]:
    """The keywords of the input's data and loss, which are the same in all its terms."""
    names = DATA_KEYWORDS | LOSS_KEYWORDS
    from_layers: dict[str, Any] = {}
    for layer in net.layers.values():
        if node not in layer.iter_nodes():
            continue
        for name, value in select_keywords(layer.arguments, names).items():
            earlier = from_layers.setdefault(name, value)
            is_equal = earlier is value or (isinstance(value, str | int | float) and earlier == value)
            if not is_equal and name not in node.arguments:
                raise ValueError(
                    f"{net.describe(layer)} and another layer on {net.describe(node)} differ in {name}, "
                    "which belongs to the input; pass it to factor_input"
                )
    return select_keywords({**get_config_arguments(net), **from_layers, **node.arguments}, names)


def is_input_scaled(net: FactorNet, structure: Structure, name: str) -> bool:
    """Whether the input's rows are divided by their sds, which all the layers on it must agree on."""
    layers = [layer for layer in structure.layers.values() if name in layer.inputs]
    scaled = [layer for layer in layers if net.layers[layer.name].arguments.get("scale")]
    if scaled and scaled != [layer for layer in layers if not layer.sources]:
        raise ValueError(
            f"layer {scaled[-1].name!r}: scale needs a layer on data, and the same value in every layer on "
            f"input {name!r}"
        )
    return bool(scaled)


def require_graph_keywords(net: FactorNet) -> None:
    """Raises for the keywords that only a single layer on one input supports."""
    supported = FACTOR_KEYWORDS | DATA_KEYWORDS | LOSS_KEYWORDS
    for name in sorted(get_config_arguments(net).keys() - supported - LOOP_KEYWORDS):
        raise ValueError(f"factor_config: {name} needs a graph of one layer on one input")
    nodes: list[InputNode | LayerNode] = [*net.inputs.values(), *net.layers.values()]
    for node in nodes:
        is_svd = isinstance(node, LayerNode) and node.kind == "svd"
        for name in sorted(node.arguments.keys() - supported - ({"center", "scale"} if is_svd else set())):
            if name in LOOP_KEYWORDS:
                raise ValueError(
                    f"{net.describe(node)}: {name} applies to the graph; pass it to factor_config"
                )
            raise ValueError(f"{net.describe(node)}: {name} needs a graph of one layer on one input")
