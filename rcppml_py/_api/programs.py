"""`find_programs`: consensus factors of a count matrix."""

from collections.abc import Sequence

import numpy as np

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._data.resource import resolve_resource
from rcppml_py._programs.consensus import ProgramOptions, fit_programs
from rcppml_py._programs.counts import open_counts
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.options import is_verbose
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import MatrixLike, Resource, Streaming
from rcppml_py._utils.validation import check_integer


def find_programs(
    data: MatrixLike,
    k: int | Sequence[int],
    *,
    reps: int = 20,
    max_features: int = 2000,
    seed: int | None = 0,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    resource: Resource = "auto",
    threads: int | None = None,
    verbose: bool | None = None,
) -> NMFModel:
    """Find the gene programs on which fits from different starts agree.

    The most variable features are fitted `reps` times, the factors of all the fits are clustered, and their
    medians are extended to every feature under the Poisson loss. `misc.support` is the fraction of the fits
    that found each program; one below 0.8 is not reproducible.

    Args:
        data: Raw counts, features x samples, in any form that `nmf` takes, without NaN.
        k: The number of programs. Of several, the greatest whose programs all have a support of at least 0.8
            is returned, and `misc.rank_search` has the `min_support` and `mean_support` of each.
        reps: The number of fits for each rank.
        max_features: The maximum number of features in those fits.
        seed: Different seeds use disjoint sets of starts. None draws a random seed.
        streaming, panel_cols: See `stream`.
        resource: Where the `reps` fits run; see `nmf`.
        threads, verbose: See `options`.
    """
    if isinstance(k, str) or np.ndim(k) > 1 or np.size(k) == 0:
        raise ValueError(f"k must be a rank or a list of ranks, not {k!r}")
    ranks = tuple(sorted({check_integer("k", rank, 1) for rank in np.atleast_1d(k).tolist()}))
    reps = check_integer("reps", reps, 2)
    first_seed = parse_seed("seed", seed) * reps + 1
    max_features = check_integer("max_features", max_features, 1)
    if ranks[-1] > max_features:
        raise ValueError(f"k={ranks[-1]} must not exceed max_features={max_features}")
    options = ProgramOptions(ranks, range(first_seed, first_seed + reps), max_features, is_verbose(verbose))
    dataset = open_counts(data, threads, streaming, panel_cols, resolve_resource(resource))
    with limit_blas_threads():
        return NMFModel.from_result(fit_programs(dataset, options))
