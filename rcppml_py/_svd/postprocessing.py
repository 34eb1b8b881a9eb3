"""The quantities derived from a decomposition that depend on the mode."""

import numpy as np

from rcppml_py._svd.overlaps import Overlaps
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.types import Floats


class SVDView:
    """A model's dimensions, row sds and per-factor improvements, as the mode defines them."""

    def __init__(self, model: SVDResult) -> None:
        self.model = model

    def get_dimensions(self) -> tuple[int, int, int]:
        return len(self.model.u), len(self.model.v), len(self.model.d)

    def get_row_sds(self) -> Floats | None:
        sds = self.model.misc.row_sds
        return None if sds is None else np.asarray(sds)

    def compute_improvements(self) -> Floats:
        d, overlaps = self.model.d, self.model.overlaps
        return d**2 if overlaps is None else Overlaps(*overlaps).compute_improvements(d)
