"""The nodes of a factor graph, its configuration, and the validated graph."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self, TypeGuard

import numpy as np

from rcppml_py._arrays.anndata_layer import AnnDataLayer
from rcppml_py._arrays.convert import is_sparse
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import LossName, MatrixLike, Resource
from rcppml_py._utils.validation import check_flag, check_positive


def check_name(name: str | None) -> str | None:
    if name is not None and not (isinstance(name, str) and name):
        raise TypeError(f"a node's name must be a non-empty string, not {name!r}")
    return name


def is_dict_by_name(value: object) -> TypeGuard[Mapping[str, Any]]:
    """SciPy's DOK matrices are dicts too."""
    return isinstance(value, Mapping) and not is_sparse(value)


def _is_matrix(data: MatrixLike) -> bool:
    if isinstance(data, str | os.PathLike | AnnDataLayer):
        return True
    return len(data.shape if hasattr(data, "shape") else np.shape(data)) == 2


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A node of a factor graph. Nodes are immutable, and equal only to themselves."""

    sources: tuple["Node", ...]

    def pipe[T](self, function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
        """``function(self, ...)``, like R's ``|>``."""
        return function(self, *arguments, **keywords)

    def iter_nodes(self, visited: set["Node"] | None = None) -> Iterator["Node"]:
        """This node and those below it in graph order: depth first, and a reused node once."""
        visited = set() if visited is None else visited
        if self not in visited:
            visited.add(self)
            for source in self.sources:
                yield from source.iter_nodes(visited)
            yield self

    def list_nodes[T](self, node_type: type[T]) -> list[T]:
        return [node for node in self.iter_nodes() if isinstance(node, node_type)]


@dataclass(frozen=True, eq=False, repr=False)
class InputNode(Node):
    data: MatrixLike
    name: str | None = None
    weight: float = 1
    noise_variance: float | None = None
    sample_scale: bool | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_arguments(
        cls,
        data: MatrixLike,
        name: str | None,
        weight: float = 1,
        noise_variance: float | None = None,
        sample_scale: bool | None = None,
        **arguments: Any,
    ) -> Self:
        description = "factor_input" if check_name(name) is None else f"input {name!r}"
        if not _is_matrix(data):
            raise TypeError(f"{description}: data must be a matrix or a path, not {type(data).__name__}")
        if 0 in getattr(data, "shape", ()):
            raise ValueError(f"{description}: data of shape {data.shape} is empty")
        return cls(
            (),
            data,
            name,
            check_positive(f"weight of {description}", weight),
            None
            if noise_variance is None
            else check_positive(f"noise_variance of {description}", noise_variance),
            None if sample_scale is None else check_flag(f"sample_scale of {description}", sample_scale),
            arguments,
        )

    def __repr__(self) -> str:
        return f"factor_input({'' if self.name is None else f'name={self.name!r}'})"


@dataclass(frozen=True, eq=False, repr=False)
class FactorSettings(Result):
    """The penalties of one factor of a layer, from `W` or `H`. A field of None keeps the layer's value."""

    side: Literal["W", "H"]
    L1: float | None = None
    L2: float | None = None
    L21: float | None = None
    angular: float | None = None
    upper_bound: float | None = None
    nonneg: bool | None = None
    graph: MatrixLike = None
    graph_lambda: float | None = None
    target: MatrixLike = None
    target_lambda: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class LayerNode(Node):
    kind: Literal["nmf", "svd"]
    rank: int
    name: str | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)  # those that are not at their default
    settings: tuple[FactorSettings, ...] = ()

    def __repr__(self) -> str:
        return f"{self.kind}_layer(k={self.rank}{'' if self.name is None else f', name={self.name!r}'})"


@dataclass(frozen=True, eq=False, repr=False)
class MergeNode(Node):
    kind: Literal["shared", "concat", "add"]

    def __repr__(self) -> str:
        return f"factor_{self.kind}({', '.join(map(repr, self.sources))})"


@dataclass(frozen=True, eq=False, repr=False)
class ConditionNode(Node):
    covariates: MatrixLike

    def __repr__(self) -> str:
        return f"factor_condition({self.sources[0]!r})"


@dataclass(frozen=True, eq=False, repr=False)
class FactorConfig(Result):
    """The settings of a graph's fit. See `factor_config`."""

    maxit: int | None = None
    tol: float = 1e-4
    loss: LossName = "mse"
    verbose: bool | None = None
    seed: Any = None
    threads: int = 0
    norm: Literal["L1", "L2", "none"] = "L1"
    solver: Literal["auto", "cd", "cholesky"] = "auto"
    resource: Resource = "auto"
    test_fraction: float = 0
    cv_seed: int = 0
    mask_zeros: bool = False
    patience: int = 5
    arguments: dict[str, Any] = field(default_factory=dict)  # further keywords of `nmf`

    def get_named_arguments(self) -> dict[str, Any]:
        """The fields that are not at their default, as keywords of `nmf`."""
        defaults = {item.name: item.default for item in fields(self) if item.name != "arguments"}
        return select_changed({name: self[name] for name in defaults}, defaults)


def select_changed(arguments: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    def is_default(name: str, value: Any) -> bool:
        is_comparable = value is None or isinstance(value, str | int | float) or type(value) is tuple
        if type(value) is tuple and not all(isinstance(item, int | float) for item in value):
            return False
        return name in defaults and is_comparable and value == defaults[name]

    return {name: value for name, value in arguments.items() if not is_default(name, value)}


@dataclass(frozen=True, eq=False, repr=False)
class FactorNet:
    """A validated factor graph, which `fit` takes.

    Attributes:
        inputs, layers: The nodes by name, in graph order.
        output: The top node.
        config: The settings of the fit.
    """

    inputs: dict[str, InputNode]
    layers: dict[str, LayerNode]
    output: Node
    config: FactorConfig

    @classmethod
    def from_nodes(
        cls, declared: Sequence[InputNode], output: Node, config: FactorConfig, reserved: Sequence[str]
    ) -> Self:
        """A layer cannot have one of the `reserved` names."""
        inputs, layers = output.list_nodes(InputNode), output.list_nodes(LayerNode)
        if not layers:
            raise ValueError(f"the output, {output!r}, has no nmf_layer or svd_layer below it")
        for node in declared:
            if node not in inputs:
                raise ValueError(f"{node!r} is among the inputs, but is not below the output, {output!r}")
        input_names = [_name_input(node, number) for number, node in enumerate(inputs, 1)]
        layer_names = [node.name or f"L{number}" for number, node in enumerate(layers, 1)]
        for kind, names in (("inputs", input_names), ("layers", layer_names)):
            for name in {name for name in names if names.count(name) > 1}:
                raise ValueError(f"several {kind} are named {name!r}; give each a different name")
        for name in set(layer_names).intersection(reserved):
            raise ValueError(f"a layer cannot be named {name!r}, which is an attribute of the result")
        return cls(
            dict(zip(input_names, inputs, strict=True)),
            dict(zip(layer_names, layers, strict=True)),
            output,
            config,
        )

    def get_name(self, node: Node) -> str:
        return next(name for name, other in (*self.inputs.items(), *self.layers.items()) if other is node)

    def describe(self, node: Node) -> str:
        """The node with the names that it has in this graph, for an error message."""
        if isinstance(node, InputNode | LayerNode):
            return f"{'input' if isinstance(node, InputNode) else 'layer'} {self.get_name(node)!r}"
        kind = node.kind if isinstance(node, MergeNode) else "condition"
        return f"factor_{kind}({', '.join(map(self.describe, node.sources))})"

    def __repr__(self) -> str:
        lines = [
            f"{name}: {node.kind}_layer(k={node.rank}) on {self.describe(node.sources[0])}"
            for name, node in self.layers.items()
        ]
        return "\n  ".join(["factor graph", *lines, f"output: {self.describe(self.output)}"])


def _name_input(node: InputNode, number: int) -> str:
    return node.name or (
        Path(node.data).stem if isinstance(node.data, str | os.PathLike) else f"input{number}"
    )
