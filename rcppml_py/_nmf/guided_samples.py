"""Detects the samples whose labels guided a fit, so that `assess` does not score them."""

import numpy as np
import pandas as pd

from rcppml_py._arrays.named import attach_index
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._nmf.result import SampleMask
from rcppml_py._utils.types import Names


def find_guided_samples(penalties: FactorPenalties, names: Names) -> SampleMask | None:
    """The samples of one class have equal, non-zero columns of `target_H`. None without a positive weight."""
    if penalties.target is None or penalties.target_lambda <= 0:
        return None
    is_repeated = pd.DataFrame(penalties.target).duplicated(keep=False).to_numpy()
    return attach_index(is_repeated & np.any(penalties.target, axis=1), names)
