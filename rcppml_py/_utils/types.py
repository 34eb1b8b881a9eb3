"""Type aliases shared across the package."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Names = list[Any] | None
# A NumPy array or anything that converts to one, a SciPy sparse matrix or array, a DataFrame,
# an AnnData (read as genes x cells), a Dask array, a StreamedMatrix or a path.
type MatrixLike = Any
# None, "zeros", "NA", a matrix whose non-zeros mark the masked entries, or a list of those.
type MaskLike = Any
# One value for both factors, or (for w, for h).
type Pair = float | Sequence[float]

type Streaming = bool | Literal["auto"]
# Not `type` statements: typing.get_args, which validates these options, returns () for those.
Resource = Literal["auto", "cpu", "gpu"]
LossName = Literal["mse", "poisson", "gp", "nb", "gamma", "inverse_gaussian", "tweedie"]
DispersionMode = Literal["per_row", "per_col", "global", "none"]
ZeroInflation = Literal["none", "row", "col"]
