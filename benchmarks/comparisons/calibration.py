"""scikit-learn's Poisson fit of pbmc3k: a baseline, and the calibration of times from another machine."""

import contextlib
import io
import re
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy
from support.comparisons import fit_sklearn
from support.timing import time_call

import rcppml_py as rml

# RcppML 1.0.0 and fastTopics were timed on a machine where that fit took this long.
_RECORDED_SKLEARN_SECONDS = 41.8


@cache
def measure_sklearn_poisson() -> tuple[float, np.ndarray]:
    """The run time in seconds, and (seconds, negative log-likelihood) at every tenth iteration."""
    counts = sparse.csc_array(rml.data("pbmc3k"))
    with contextlib.redirect_stdout(io.StringIO()) as log:
        seconds, _ = time_call(
            lambda: fit_sklearn(counts, 8, "poisson", init="random", max_iter=140, tol=1e-12, verbose=1)
        )
    times, errors = np.array(re.findall(r"after (\S+) seconds, error: (\S+)", log.getvalue()), float).T
    y = counts.data
    return seconds, np.column_stack([times, errors**2 / 2 + np.sum(gammaln(y + 1) - xlogy(y, y) + y)])


def scale_recorded_time(recorded_seconds: float) -> float:
    """An estimate of a recorded time on this machine."""
    return recorded_seconds * measure_sklearn_poisson()[0] / _RECORDED_SKLEARN_SECONDS
