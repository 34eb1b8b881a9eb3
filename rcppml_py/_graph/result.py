"""The results of a graph's fit and of a search over graphs."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rcppml_py._arrays.labels import Labels
from rcppml_py._arrays.named import AxisValues, attach_names
from rcppml_py._graph.nodes import FactorConfig
from rcppml_py._graph.parameters import TermParameters
from rcppml_py._graph.samples import Condition
from rcppml_py._graph.structure import Structure
from rcppml_py._nmf.result import SampleMask
from rcppml_py._utils.options import Compat
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats, Names


@dataclass(frozen=True, eq=False, repr=False)
class LayerResult(Result):
    """One layer of a fitted graph.

    The dicts are by input. If a layer above `factor_concat` has several terms on one input, their keys are
    "input/layer", with the layer on that input.

    Attributes:
        W, d, H: On data, W is features x k (a dict by input on `factor_shared`), and H is k x samples.
            An upper layer is transposed: W is samples x k, and H is k x the rank below it.
        scores: k x samples, with d folded in, and with the samples' names.
        loss: The part of `total_loss` from the terms that have this layer's scores.
        test_loss, best_test_loss: The graph's; 0 without a hold-out.
        noise_variance: The phi that divides each input's loss.
        theta: gp's theta or nb's size.
        pi_row: The dropout probabilities.
        sample_scale: The multiplier of each sample's mean. In `factor_add` the scores of an unpenalized layer
            on one input already include it.
        coefficients: Features x covariates, with a column "intercept" below a centred `svd_layer`.
    """

    W: Any
    d: Floats
    H: Floats
    loss: float = 0
    iterations: int = 0
    test_loss: float = 0
    best_test_loss: float = 0
    converged: bool = False
    scores: Any = None
    noise_variance: dict[str, float] = field(default_factory=dict)
    theta: dict[str, AxisValues] = field(default_factory=dict)
    pi_row: dict[str, AxisValues] = field(default_factory=dict)
    sample_scale: dict[str, AxisValues] = field(default_factory=dict)
    coefficients: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class InputState:
    """What `predict` needs of an input."""

    arguments: dict[str, Any]  # the keywords of its loss
    weight: float
    noise_variance: float
    has_sample_scale: bool
    loss_fields: tuple[Any, ...]  # of its ScaledLoss, with the family by name
    row_sds: Floats | None = None


@dataclass(frozen=True)
class GraphState:
    """What `predict` and `prod` need of a graph, besides its layers."""

    inputs: dict[str, InputState]
    terms: tuple[TermParameters, ...]  # in the order of the structure's
    conditions: tuple[Condition, ...]
    score_penalties: dict[str, dict[str, Any]]  # L1, L2 and nonneg, by layer
    private_layers: tuple[str, ...]  # whose scores include their term's sample scales


@dataclass(frozen=True, eq=False, repr=False)
class GraphResult(Result):
    layers: dict[str, LayerResult]
    config: FactorConfig
    structure: Structure
    total_iterations: int
    total_loss: float
    converged: bool
    features: dict[str, Names]
    samples: Names = None
    loss_history: Floats | None = None
    objective_history: Floats | None = None
    train_loss: float | None = None
    test_loss: float | None = None
    test_loss_history: Floats | None = None
    compat: Compat = "default"
    model: Any = None  # the result of `nmf` or `svd`, for one layer on one input
    state: GraphState | None = None  # for other graphs, in the default mode
    logger: Any = None
    guided: SampleMask | None = None  # the samples whose labels are in a target; see `assess`
    n_layers: int = 0
    multi_modal: bool = False
    input_names: list[str] | None = None
    has_default_index: dict[str, tuple[bool, bool]] = field(default_factory=dict)  # by input

    def __post_init__(self) -> None:
        is_multimodal = len(self.features) > 1
        derived = {
            "layers": {name: self._attach_names(name, layer) for name, layer in self.layers.items()},
            "n_layers": len(self.layers),
            "multi_modal": is_multimodal,
            "input_names": list(self.features) if is_multimodal else None,
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)

    @property
    def _sample_labels(self) -> Labels:
        if self.samples is None and any(columns for _, columns in self.has_default_index.values()):
            return range(next(iter(self.layers.values())).H.shape[1])
        return self.samples

    def _attach_names(self, name: str, layer: LayerResult) -> LayerResult:
        structure, samples = self.structure.layers[name], self.samples
        scores = (layer.W * layer.d).T if structure.sources else layer.d[:, None] * layer.H
        factor_names = [f"{name}_{number}" for number in range(1, len(layer.d) + 1)]
        # R's third layer factorises the second one's H, so it has no scores for the samples.
        has_samples = samples is not None and scores.shape[1] == len(samples)
        return replace(
            layer, scores=attach_names(np.asarray(scores), factor_names, samples if has_samples else None)
        )

    def __getitem__(self, name: str) -> Any:
        return self.layers[name] if name in self.layers else super().__getitem__(name)

    def __getattr__(self, name: str) -> Any:
        layers = vars(self).get("layers", {})  # absent during unpickling
        if name not in layers:
            raise AttributeError(f"the graph has no field or layer {name!r}; its layers are {list(layers)}")
        return layers[name]

    def with_logger(self, logger: Any) -> Self:
        return self if logger is None else replace(self, logger=logger)


@dataclass(frozen=True, eq=False, repr=False)
class GraphSearch(Result):
    """The result of `cross_validate_graph`.

    Attributes:
        results: A row for each fit: the parameters, `combo`, `rep`, `test_loss`, `train_loss`, `iterations`
            and `converged`.
        summary: A row for each combination, by increasing `mean_test_loss`.
        best_params: The parameters of its first row.
    """

    results: pd.DataFrame
    summary: pd.DataFrame
    best_params: dict[str, Any]
    config: FactorConfig
    params: dict[str, list[Any]]
    strategy: str
    reps: int
