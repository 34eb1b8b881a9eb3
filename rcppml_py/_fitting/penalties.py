"""The penalties and constraints on one factor. Factors here have a row for each row or column of the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from rcppml_py import _core
from rcppml_py._arrays.convert import validate_matrix
from rcppml_py._data.open import load_finite_array, load_matrix
from rcppml_py._utils.types import Floats, MatrixLike, Pair
from rcppml_py._utils.validation import check_flag, check_fraction, check_number, check_pair
from rcppml_py._utils.warnings import warn


@dataclass(frozen=True)
class FactorPenalties:
    name: str  # "w" or "h"; in an SVD, "u" or "v"
    L1: float = 0
    L2: float = 0
    nonneg: bool = True
    L21: float = 0
    angular: float = 0
    upper_bound: float = 0
    graph: Any = None  # times its lambda
    target: Floats | None = None
    target_lambda: float = 0

    @classmethod
    def from_arguments(
        cls,
        name: str,
        nonneg: bool | Sequence[bool],
        graph: MatrixLike,
        graph_lambda: Pair,
        weights: dict[str, Pair],
    ) -> Self:
        """Takes this factor's element of each pair. `weights` has L1, L2, L21, angular and upper_bound."""

        def select(option: str, pair: Any) -> Any:
            return check_pair(option, pair)[name in ("h", "v")]

        if name in ("w", "h"):  # only NMF's L1 is a fraction
            check_fraction("L1", select("L1", weights["L1"]))
        values: dict[str, Any] = {
            option: check_number(option, select(option, pair), 0) for option, pair in weights.items()
        }
        graph_weight = check_number("graph_lambda", select("graph_lambda", graph_lambda), 0)
        nonneg = check_flag("nonneg", select("nonneg", nonneg))
        graph = _load_graph(f"graph_{name.upper()}", graph, graph_weight)
        return cls(name, nonneg=nonneg, graph=graph, **values)

    def with_target(self, target_H: MatrixLike, target_lambda: Pair) -> Self:
        weight = check_number("target_lambda", check_pair("target_lambda", target_lambda)[1])
        if (target_H is None) != (weight == 0):
            warn("target_H and target_lambda have no effect without each other")
        if target_H is None or weight == 0:
            return self
        return replace(self, target=load_finite_array("target_H", target_H).T, target_lambda=weight)

    @property
    def is_core_supported(self) -> bool:
        """Whether the unconstrained half-step supports these penalties, ignoring the bounds."""
        return not (self.L21 or self.angular or self.target_lambda > 0) and self.graph is None

    def check_shape(self, row_count: int, k: int) -> None:
        if self.graph is not None and self.graph.shape != (row_count, row_count):
            name = f"graph_{self.name.upper()}"
            raise ValueError(f"{name} must be {row_count} x {row_count}, not of shape {self.graph.shape}")
        if self.target is None or (self.target_lambda < 0 and len(self.target) == row_count):
            return
        if self.target.shape != (row_count, k):
            raise ValueError(f"target_H must be {k} x {row_count}, not of shape {self.target.T.shape}")

    def load_graph(self, backend: _core.Backend, weight: float) -> _core.GraphPenalty | None:
        """The graph penalty times `weight`, on the back end."""
        if self.graph is None:
            return None
        matrix, view = validate_matrix(f"graph_{self.name.upper()}", self.graph * weight, threads=1)
        layout = _core.select_layout(math.prod(matrix.shape), view.stats, _core.ObservedZeros.all, 1, None)
        return _core.GraphPenalty(backend.load(view, layout, False), abs(matrix).sum(axis=1))


def require_laplacian(penalties: FactorPenalties) -> None:
    if (
        penalties.graph is not None
        and penalties.graph.diagonal().sum() <= 0 < penalties.graph.count_nonzero()
    ):
        raise ValueError(
            f"graph_{penalties.name.upper()} must be a Laplacian; see scipy.sparse.csgraph.laplacian"
        )


def compute_factor_norms(x: Floats, norm: str) -> Floats:
    if norm == "none":
        return np.ones(x.shape[1])
    return np.asarray(np.einsum("ia->a", np.abs(x)) if norm == "L1" else np.sqrt(np.einsum("ia,ia->a", x, x)))


def _load_graph(name: str, graph: MatrixLike, weight: float) -> Any:
    if graph is None:
        return None
    matrix, view = validate_matrix(name, load_matrix(graph), threads=1)
    if view.stats.missing_count or view.stats.infinities or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be a finite square matrix, such as a graph's Laplacian")
    if weight == 0:
        warn(f"{name} has no effect because its graph_lambda is 0")
        return None
    return sparse.csr_array(matrix, dtype=np.float64) * weight


def parse_huber_delta(robust: Any) -> float:
    if isinstance(robust, bool | np.bool_):
        return 1.345 if robust else 0.0
    if isinstance(robust, str):
        if robust.lower() != "mae":
            raise ValueError(f'robust must be True, False, "mae" or a number, not {robust!r}')
        return 1e-4
    return max(check_number("robust", robust), 0.0)
