"""`nmf` of a dict of matrices: one layer on `factor_shared`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rcppml_py._api.models.graph import GraphModel
from rcppml_py._graph.arguments import LOOP_KEYWORDS
from rcppml_py._graph.nodes import FactorConfig, FactorNet, InputNode, LayerNode, MergeNode, is_dict_by_name
from rcppml_py._graph.strategy import INPUT_KEYWORDS, GraphStrategy
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_integer

_NODE_KEYWORDS = {"weight", "noise_variance", "sample_scale"}


def fit_matrices(
    strategy: GraphStrategy, matrices: Mapping[str, MatrixLike], k: Any, arguments: Mapping[str, Any]
) -> GraphModel:
    """`arguments` are those keywords of `nmf` that are not at their default."""
    if not matrices:
        raise ValueError("data is an empty dict")
    if isinstance(k, str) or np.ndim(k):
        raise ValueError(
            f"a dict of matrices takes one rank, not k={k!r}; compare ranks with cross_validate_graph"
        )
    by_input: dict[str, dict[str, Any]] = {name: {} for name in matrices}
    common = {}
    for keyword, value in strategy.select_dict_arguments(arguments).items():
        if is_dict_by_name(value) and keyword in INPUT_KEYWORDS:
            for name in value.keys() - matrices.keys():
                raise ValueError(f"{keyword} has a value for {name!r}, but the inputs are {list(matrices)}")
        elif is_dict_by_name(value):
            raise TypeError(f"{keyword} applies to the whole fit, so it cannot be a dict")
        elif keyword in _NODE_KEYWORDS:
            value = dict.fromkeys(matrices, value)
        else:
            common[keyword] = value
            continue
        for name, item in value.items():
            by_input[name][keyword] = item
    inputs = tuple(
        InputNode.from_arguments(matrix, name, **by_input[name]) for name, matrix in matrices.items()
    )
    named = {name: common.pop(name) for name in FactorConfig.__dataclass_fields__ if name in common}
    config = FactorConfig(
        **named, arguments={name: common.pop(name) for name in LOOP_KEYWORDS & common.keys()}
    )
    source = MergeNode(inputs, "shared") if len(inputs) > 1 else inputs[0]
    layer = LayerNode((source,), "nmf", check_integer("k", k, 1), arguments=common)
    return GraphModel.from_result(strategy.fit(FactorNet.from_nodes(inputs, layer, config, ())))
