from typing import Any

from numpy.typing import NDArray

from rcppml_py._core._cpu import Input
from rcppml_py._depth.design import Design
from rcppml_py._utils.types import Floats

PADDING: int

def fit(counts: Input, design: Design, alpha: Floats | None, threads: int, /) -> dict[str, NDArray[Any]]: ...
def log_pmf(counts: Floats, log_means: Floats, alpha: Floats, threads: int, /) -> Floats: ...
def deviance(counts: Floats, log_means: Floats, alpha: Floats, threads: int, /) -> Floats: ...
