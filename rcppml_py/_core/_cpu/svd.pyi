from typing import Any, ClassVar

from numpy.typing import NDArray

from rcppml_py._core._cpu import Axis, Engine, Model, Objective, Penalties, Step
from rcppml_py._utils.types import Floats

THRESHOLDS: int
VECTOR_MULTIPLE: int

def row_moments(objective: Objective, /) -> Floats: ...
def half_step(
    objective: Objective,
    axis: Axis,
    model: Model,
    solved: int,
    *,
    fits_offset: bool = False,
    huber_threshold: float = 0,
    only_multiplies: bool = False,
    step: Step = ...,
    penalties: Penalties = ...,
) -> tuple[Floats, float]: ...
def errors(objective: Objective, model: Model, /) -> Floats: ...
def residual_counts(objective: Objective, model: Model, least: float, ratio: float, /) -> Floats: ...
def inner_products(engine: Engine, few: NDArray[Any], many: NDArray[Any]) -> Floats: ...
def add_combinations(engine: Engine, out: NDArray[Any], shares: Floats, many: NDArray[Any]) -> None: ...

class SparseGram:
    WIDTH: ClassVar[int]
    def __init__(self, rows: tuple[Any, Any, Any], columns: tuple[Any, Any, Any], /) -> None: ...
    def apply(self, vectors: NDArray[Any], engine: Engine, /) -> NDArray[Any]: ...
