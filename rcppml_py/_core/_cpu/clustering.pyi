from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rcppml_py._core._cpu import Input
from rcppml_py._utils.types import Floats

class Rules: ...

RULES: Rules
R_RULES: Rules

class Splitter:
    def __init__(
        self, data: Input, rules: Rules, start: Floats, tol: float, maxit: int, nonneg: bool, threads: int, /
    ) -> None: ...
    def split(self) -> tuple[Floats, float, int]: ...
    def tree(
        self, min_samples: int, min_dist: float, /
    ) -> tuple[dict[str, NDArray[np.intp]], dict[str, float]]: ...
    def means(self, sets: Sequence[NDArray[np.intp]], /) -> Floats: ...
