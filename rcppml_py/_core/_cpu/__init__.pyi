from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from rcppml_py._core._cpu import clustering as clustering
from rcppml_py._core._cpu import compat as compat
from rcppml_py._core._cpu import depth as depth
from rcppml_py._core._cpu import diagnostics as diagnostics
from rcppml_py._core._cpu import spz as spz
from rcppml_py._core._cpu import svd as svd
from rcppml_py._utils.types import Floats

class _Enum:
    __members__: ClassVar[dict[str, Self]]
    value: int

class Axis(_Enum):
    rows: ClassVar[Axis]
    columns: ClassVar[Axis]

class Norm(_Enum):
    L1: ClassVar[Norm]
    L2: ClassVar[Norm]
    none: ClassVar[Norm]

class Method(_Enum):
    exact: ClassVar[Method]
    descent: ClassVar[Method]
    clipped: ClassVar[Method]

class Part(_Enum):
    all: ClassVar[Part]
    train: ClassVar[Part]
    test: ClassVar[Part]

class Op(_Enum):
    product: ClassVar[Op]
    least_squares: ClassVar[Op]
    newton_step: ClassVar[Op]
    half_deviance: ClassVar[Op]
    pearson: ClassVar[Op]

class HoldOut:
    def __init__(self, part: Part, seed: int, threshold: int, /) -> None: ...
    def moved(self, axis: Axis, first: int, /) -> HoldOut: ...
    def contains(self, rows: NDArray[Any], columns: NDArray[Any], /) -> NDArray[np.bool_]: ...

class Penalties:
    gram: Floats
    pull: Floats
    ridge: Floats
    gram_weights: Floats
    weighted_gram: Floats
    dirichlet_rates: Floats
    score_bias: Floats

class Family(_Enum):
    gaussian: ClassVar[Family]
    poisson: ClassVar[Family]
    generalized_poisson: ClassVar[Family]
    negative_binomial: ClassVar[Family]
    gamma: ClassVar[Family]
    inverse_gaussian: ClassVar[Family]
    tweedie: ClassVar[Family]

class ObservedZeros(_Enum):
    all: ClassVar[ObservedZeros]
    stored: ClassVar[ObservedZeros]
    none: ClassVar[ObservedZeros]

class Solver:
    method: Method
    sweeps: int
    tolerance: float
    effort: float
    lower: float
    upper: float
    lasso: float

class Step:
    solver: Solver
    l1: float
    l2: float
    most_repeats: int
    repeat_tolerance: float
    def copy(self) -> Step: ...

class Schedule:
    most_iterations: int
    tolerance: float
    patience: int
    factor_tolerance: float
    first: Axis
    is_one_sided: bool

class Loss:
    family: Family
    power: float
    is_likelihood: bool
    has_non_integers: bool
    hold_out: HoldOut
    residual_floor: float
    bias_mean_scale: float
    mean_floor: float | None

class DispersionSettings:
    is_fitted: bool
    is_pooled: bool
    is_adjusted: bool
    leverage_sums: Floats
    least: float
    most: float

class PriorTerms:
    precision: Floats
    mean: Floats
    covariance: Floats
    dirichlet_rates: Floats
    dirichlet_weight: float
    missing_weight: float
    def rescale(self, scale: Floats, /) -> PriorTerms: ...

class DropoutPrior:
    mean: float
    sd: float
    def __init__(self, mean: float, sd: float, /) -> None: ...

BIAS_MEANS: Floats
BIAS_SHAPES: Floats

class FitSettings:
    may_zero_factors: Sequence[bool]
    estimates_prior: Sequence[bool]
    fixed_prior: PriorTerms
    offset: Sequence[Floats]
    offset_square_change: float
    dropout_prior: DropoutPrior
    tabulate_bias: Callable[[float, float], Floats] | None
    robust_dispersion: float
    reports_optimality: bool
    race_seed: int | None
    loss: Loss
    schedule: Schedule
    dispersion: DispersionSettings
    dropout_axis: Axis | None
    dropout_steps: int
    huber_delta: float
    starts_from_poisson: bool
    may_sharpen: bool
    norm: Norm
    variant: Callable[[Axis, Model, Callable[[Penalties], Floats]], Floats] | None
    fixed_residual_scale: float | None
    def step(self, axis: Axis, /) -> Step: ...

class Survey:
    is_canonical: bool
    nonzeros: int
    gaps: int
    infinities: int
    negatives: int
    fractions: bool
    ones: int
    total_size: float
    least_size: float
    greatest_size: float
    stored: int
    def __add__(self, part: Survey, /) -> Survey: ...

class Input:
    survey: Survey
    def __init__(
        self,
        *,
        axis: Axis,
        lines: int,
        length: int,
        value: NDArray[Any],
        start: NDArray[np.int64] | None,
        index: NDArray[Any] | None,
        threads: int,
    ) -> None: ...
    def survey_of_training(self, hold_out: HoldOut, threads: int, /) -> Survey: ...

class LineParameter:
    axis: Axis
    values: Floats
    def __init__(self, axis: Axis, values: Floats, /) -> None: ...

class Model:
    d: Floats
    shape: LineParameter
    dropout: LineParameter
    poisson_weight: LineParameter
    def __init__(self, w: Floats, d: Floats, ht: Floats, /) -> None: ...
    def copy(self) -> Model: ...
    def factor(self, axis: Axis, /) -> Floats: ...

class Fit:
    losses: list[float]
    last_change: float
    converged: bool
    objectives: list[float]
    residual_scale: float
    robust_dispersion: float
    prior: list[PriorTerms]
    dropout_prior: DropoutPrior
    optimality_residual: float | None

class Layout(_Enum):
    dense: ClassVar[Layout]
    implicit_zero: ClassVar[Layout]

class Reading:
    def __init__(
        self, entries: int, survey: Survey, zeros: ObservedZeros, unit: float, layout: Layout | None
    ) -> None: ...

# The lines' sums, their solution, and the totals.
type Outcome = tuple[Floats, Floats, NDArray[np.int64]]

class Order:
    axis: Axis
    is_single_precision: bool
    def carry_out(
        self,
        panel: Input,
        first: int,
        model: Model,
        penalties: Penalties,
        wanted: NDArray[np.uint8] | None,
        /,
    ) -> Outcome: ...

class Engine:
    @property
    def is_single_precision(self) -> bool: ...
    @staticmethod
    def in_memory(input: Input, reading: Reading, single_precision: bool, threads: int, /) -> Engine: ...
    @staticmethod
    def streamed(
        shape: tuple[int, int],
        cheaper: Axis,
        sections_along: Callable[[Axis], list[spz.Section]],
        reading: Reading,
        single_precision: bool,
        threads: int,
        /,
    ) -> Engine: ...
    @staticmethod
    def remote(
        shape: tuple[int, int],
        cheaper: Axis,
        carry: Callable[[Order, Model, Penalties, NDArray[np.uint8] | None], Outcome],
        reading: Reading,
        single_precision: bool,
        threads: int,
        /,
    ) -> Engine: ...

class Objective:
    def __init__(self, engine: Engine, loss: Loss, /) -> None: ...
    def loss(self, model: Model, /) -> float: ...
    def moments(self, axis: Axis, /) -> Floats: ...
    def multiply(self, axis: Axis, fixed: Floats, /) -> Floats: ...
    def sums(self, op: Op, axis: Axis, model: Model, residual_scale: float = 0) -> Floats: ...
    def solve(
        self,
        op: Op,
        axis: Axis,
        model: Model,
        step: Step = ...,
        penalties: Penalties = ...,
        expands: bool = False,
    ) -> Floats: ...
    def fit_dispersion(
        self, model: Model, settings: DispersionSettings, tolerance: float, goal: float = ...
    ) -> float: ...

class RStream:
    def __init__(self, seed: int, /) -> None: ...
    def uniforms(self, count: int, /) -> Floats: ...
    def distinct_indices(self, limit: int, count: int, /) -> NDArray[np.int64]: ...

def splitmix_uniforms(state: int, count: int, /) -> Floats: ...
def estimate_gaussian_prior(
    model: Model, observed_counts: Sequence[Floats], mean_squared_error: float, /
) -> list[PriorTerms]: ...
def get_leverage_sums(objective: Objective, model: Model, axis: Axis, /) -> Floats: ...
def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...
def use_instruction_set(name: str, /) -> None: ...
def fit(
    engine: Engine, model: Model, settings: FitSettings, observe: Callable[[int, float], bool] | None, /
) -> Fit: ...
def alternate(
    update: Callable[[Axis], None],
    finish: Callable[[], float],
    schedule: Schedule,
    observe: Callable[[int, float], bool],
    /,
) -> Fit: ...
