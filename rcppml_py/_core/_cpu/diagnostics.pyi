import numpy as np
from numpy.typing import NDArray

from rcppml_py._core._cpu import Axis, Model, Objective
from rcppml_py._utils.types import Floats

BINS: int
FINE_SHIFT: int
FIXED_POINT_ONE: float

def binned(objective: Objective, axis: Axis, model: Model, typical_mean: float, /) -> Floats: ...
def histogram(objective: Objective, model: Model, /) -> NDArray[np.int64]: ...
def zero_chances(objective: Objective, axis: Axis, model: Model, /) -> Floats: ...
def coarsened_gaussian(objective: Objective, model: Model, half_width: float, /) -> float: ...
