"""The validated arguments of `svd`."""

from dataclasses import dataclass
from typing import Literal

from rcppml_py._fitting.penalties import FactorPenalties

SVDMethod = Literal["auto", "lanczos", "irlba", "randomized", "krylov", "deflation"]

UNCONSTRAINED_METHODS = ("lanczos", "irlba", "randomized")
DEFAULT_SEED = 42


@dataclass(frozen=True)
class SVDOptions:
    k: int  # the maximum rank, for k="auto"
    selects_rank: bool = False
    tol: float = 1e-5
    maxit: int | None = None
    center: bool = False
    scale: bool = False
    penalties: tuple[FactorPenalties, FactorPenalties] = (
        FactorPenalties("u", nonneg=False),
        FactorPenalties("v", nonneg=False),
    )
    huber_delta: float = 0
    test_fraction: float = 0
    patience: int = 3
    method: str = "auto"
    seed: int = DEFAULT_SEED
    cv_seed: int = DEFAULT_SEED
    verbose: bool = False
    has_cv_seed: bool = False  # whether the caller passed one
    has_graph_lambda: bool = False

    @property
    def is_constrained(self) -> bool:
        return any(is_rotation_dependent(p) or p.L2 or not p.is_core_supported for p in self.penalties)

    def select_method(self, shape: tuple[int, int], has_missing: bool) -> str:
        """The requested method, after checking that it supports the options, or the resolution of "auto"."""
        if self.method != "auto":
            self._check_method(has_missing)
            return self.method
        if self.is_constrained and self.k >= 8 and not self.huber_delta:
            return "krylov"
        if self.is_constrained or self.huber_delta or has_missing:
            return "deflation"
        return "irlba" if self.k >= 64 or min(shape) < 4 * self.k else "lanczos"

    def _check_method(self, has_missing: bool) -> None:
        if self.huber_delta and self.method != "deflation":
            raise ValueError(f'robust needs method="deflation" or "auto", not "{self.method}"')
        for is_requested, description in [
            (self.is_constrained, "constraints or penalties"),
            (self.selects_rank, 'k="auto"'),
            (has_missing, "a mask or a test_fraction"),
        ]:
            if is_requested and self.method in UNCONSTRAINED_METHODS:
                raise ValueError(f'method="{self.method}" does not support {description}; use method="auto"')


def is_rotation_dependent(penalties: FactorPenalties) -> bool:
    """Whether the factor has a constraint that a rotation of the factors would break."""
    return bool(penalties.nonneg or penalties.L1 or penalties.upper_bound)
