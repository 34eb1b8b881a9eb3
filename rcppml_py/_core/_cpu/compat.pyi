from typing import ClassVar

from rcppml_py._core._cpu import Axis, Model, Objective, Penalties, Step
from rcppml_py._utils.types import Floats

STORED_ZERO: float

class Statistic:
    theta: ClassVar[Statistic]
    size: ClassVar[Statistic]
    phi: ClassVar[Statistic]
    dropout: ClassVar[Statistic]
    loss: ClassVar[Statistic]

class Update:
    validates: bool
    huber_delta: float
    starts_at_zero: bool
    has_stale_residual: bool
    scales_l1: bool
    imputes: bool

def update(
    objective: Objective,
    axis: Axis,
    model: Model,
    options: Update,
    step: Step,
    penalties: Penalties,
    expands: bool,
    /,
) -> Floats: ...
def sums(
    objective: Objective,
    axis: Axis,
    model: Model,
    statistic: Statistic,
    huber_delta: float = 0,
    expands: bool = False,
) -> Floats: ...
