"""`bipartition`, `dclust` and `consensus_nmf`."""

from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rcppml_py._api.legacy_arguments import resolve_data
from rcppml_py._api.models.consensus import Consensus
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.modes import get_mode
from rcppml_py._api.nmf import prepare_fit
from rcppml_py._arrays.convert import get_dimnames, validate_matrix
from rcppml_py._arrays.labels import find_default_indexes, get_axis_labels
from rcppml_py._arrays.named import attach_index
from rcppml_py._clustering.consensus import build_consensus, check_consensus_size
from rcppml_py._clustering.divisive import attach_center_index, create_splitter, resolve_sample_indices
from rcppml_py._clustering.restarts import run_restarts
from rcppml_py._clustering.results import Bipartition, Cluster, ClusterTree
from rcppml_py._data.open import load_matrix
from rcppml_py._utils.memory import require_memory
from rcppml_py._utils.options import Compat, is_verbose, resolve_thread_count
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import LossName, MatrixLike
from rcppml_py._utils.validation import check_choice, check_flag, check_integer, check_number


def bipartition(
    data: MatrixLike = None,
    tol: float = 1e-5,
    *,
    maxit: int = 100,
    nonneg: bool = True,
    samples: ArrayLike | None = None,
    seed: int | None = None,
    calc_dist: bool = True,
    diag: bool = True,
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
    A: MatrixLike = None,
) -> Bipartition:
    """Split the columns in two by a rank-2 NMF.

    Each sample is assigned to the factor with its larger relative weight. Samples are then reassigned until
    each is nearest, by cosine, to the centre of its side. If all samples are parallel, they remain on side 2.

    Args:
        data: Features x samples, in any form that `nmf` takes, without NaN.
        tol: Stop when 1 minus the correlation between successive w is at most this value.
        maxit: The maximum number of factorisation iterations, and of reassignment passes.
        nonneg: False allows negative factors, for signed data.
        samples: The columns to split, as indices, names or a boolean mask. Defaults to all.
        seed: The seed of the initial w. None is also a fixed seed, as in R.
        calc_dist: Whether to report the centres and `dist`: the mean of (b - a) / max(a, b), where a is a
            sample's cosine distance to the centre of its side and b that to the other centre.
        diag: Must be True. With ``compat="R"`` it has no effect, as in R.
        A: The older releases' name for `data`.
        compat, threads, verbose: See `options`.
    """
    strategy = get_mode(compat).clustering
    threads = resolve_thread_count(threads)
    verbose = is_verbose(verbose)
    strategy.check_diag(check_flag("diag", diag))
    check_flag("calc_dist", calc_dist)
    if A is not None and isinstance(data, Real):  # R matches the first argument of (1e-3, A=A) to tol
        data, tol = None, float(data)
    data = load_matrix(resolve_data(data, A))
    validated, (rownames, colnames) = validate_matrix("data", data, threads), get_dimnames(data)
    indices = np.arange(validated.matrix.shape[1])
    if samples is not None:
        indices = resolve_sample_indices(samples, len(indices), get_axis_labels(data, 1))
        submatrix = validated.matrix[:, indices]
        colnames = colnames and [colnames[column] for column in indices]
        validated = validate_matrix("data", submatrix, threads)
    splitter = create_splitter(validated, strategy, tol, maxit, nonneg, seed, threads)
    v, dist, iterations = splitter.split()
    sides = np.flatnonzero(v > 0), np.flatnonzero(v <= 0)
    if calc_dist:
        centers = splitter.compute_means(sides)
        strategy.check_separations([dist])
    else:
        centers, dist = np.zeros((2, validated.matrix.shape[0])), -1.0
    if verbose:
        print(f"{len(sides[0])} and {len(sides[1])} samples after {iterations} iterations", flush=True)
    center1, center2 = attach_center_index(centers, rownames)
    samples1, samples2 = (indices[side] for side in sides)
    return Bipartition(
        attach_index(v, colnames),
        dist,
        len(samples1),
        len(samples2),
        samples1,
        samples2,
        center1,
        center2,
        iterations,
    )


def dclust(
    A: MatrixLike,
    min_samples: int,
    min_dist: float = 0,
    *,
    tol: float | None = None,
    maxit: int = 100,
    nonneg: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
) -> ClusterTree:
    """Divisive clustering: `bipartition` the columns, and then each side, until no split is accepted.

    Args:
        A: Features x samples, in any form that `nmf` takes, without NaN.
        min_samples: A split with fewer samples on either side is rejected, and the node becomes a leaf.
        min_dist: If positive, a split with a lower `dist` is also rejected.
        tol: As for `bipartition`. By default 1e-5, or 1e-3 on large data, where further iterations are
            expensive and only refine v. With ``compat="R"`` it is 1e-5 at any size.
        maxit, nonneg, seed: As for `bipartition`. Every split uses the same initialisation.
        compat, threads, verbose: See `options`.
    """
    strategy = get_mode(compat).clustering
    threads = resolve_thread_count(threads)
    verbose = is_verbose(verbose)
    split_thresholds = check_integer("min_samples", min_samples, 1), check_number("min_dist", min_dist)
    A = load_matrix(A)
    validated, (rownames, colnames) = validate_matrix("A", A, threads), get_dimnames(A)
    tol = strategy.get_tree_tolerance(validated.view.stats.nonzeros) if tol is None else tol
    splitter = create_splitter(validated, strategy, tol, maxit, nonneg, seed, threads)
    members, splits = splitter.build_tree(*split_thresholds)
    strategy.check_separations(list(splits.values()) if min_dist > 0 else [])
    require_memory(
        8 * len(members) * validated.matrix.shape[0], f"a centre for each of {len(members)} clusters"
    )
    ids = sorted(members, reverse=True)
    centers = attach_center_index(splitter.compute_means([members[id] for id in ids]), rownames)
    leaves = (
        Cluster(id, len(members[id]), members[id], center) for id, center in zip(ids, centers, strict=True)
    )
    tree = ClusterTree(leaves, dict(sorted(splits.items())), colnames, find_default_indexes(A)[1])
    if verbose:
        print(tree, flush=True)
    return tree


def consensus_nmf(
    data: MatrixLike,
    k: int,
    reps: int = 50,
    method: Literal["hard", "knn_jaccard"] = "hard",
    knn: int = 10,
    *,
    loss: LossName | Literal["auto"] = "mse",
    seed: int | None = None,
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
    **options: Any,
) -> Consensus:
    """Cluster the **rows** by their co-clustering frequency across fits with different seeds.

    Args:
        data: As for `nmf`. To cluster the samples of a features x samples matrix, pass its transpose.
        k: The rank of the fits, and the number of clusters.
        reps: The number of fits.
        method: "hard" counts the fits in which two rows have their maximum weight in the same factor.
            "knn_jaccard" averages the overlap of their nearest rows of w, by cosine.
        knn: The number of neighbours for "knn_jaccard".
        loss: The noise model. "auto" selects one for all the fits.
        seed: The fits have the seeds ``seed + 1`` to ``seed + reps``. None draws a random seed.
        compat, threads, verbose: See `options`.
        **options: Passed to `nmf`, except `w_init` and `h_init`.

    Raises:
        MemoryError: Before any fit, if a matrix of rows x rows would not fit in memory.
    """
    mode, verbose, first_seed = get_mode(compat), is_verbose(verbose), parse_seed("seed", seed) + 1
    k, reps, knn = (check_integer(*pair, 1) for pair in (("k", k), ("reps", reps), ("knn", knn)))
    check_choice("method", method, ("hard", "knn_jaccard"))
    mode.clustering.check_knn(knn, method)
    if options.get("w_init") is not None or options.get("h_init") is not None:
        raise ValueError("w_init and h_init are not supported: every fit would have the same start")
    dataset, mask, fit_options = prepare_fit(
        mode, data, k, loss=loss, seed=first_seed, threads=threads, verbose=False, **options
    )
    check_consensus_size(*dataset.shape, k, reps)
    if loss == "auto":  # the first seed selects for all
        fit_options = fit_options.with_loss(
            mode.selection(dataset, mask, fit_options).compare("auto", "bic").loss
        )
    fits = run_restarts(dataset, mask, fit_options, mode.nmf, range(first_seed, first_seed + reps), verbose)
    result = build_consensus([NMFModel.from_result(fit) for fit in fits], method, knn, mode.clustering)
    return Consensus(**vars(result))
