"""Consensus programs (Kotliar et al. 2019): the factors that recur in fits from different starts."""

import time
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rcppml_py._arrays.named import attach_index
from rcppml_py._clustering.hierarchy import Hierarchy
from rcppml_py._clustering.restarts import run_restarts
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.projection_strategy import ProjectionStrategy
from rcppml_py._nmf.ranks import RankSearch
from rcppml_py._nmf.result import Misc, NMFResult
from rcppml_py._nmf.strategy import NMFStrategy
from rcppml_py._programs.counts import Counts, divide_or_zero, normalize_sums
from rcppml_py._programs.features import compute_row_deviations, select_rows, select_variable_features
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_REPLICATE_TOLERANCE = 1e-4  # the medians average the remaining error
_NEIGHBOR_FRACTION, _MAX_NEIGHBOR_DISTANCE = 0.3, 0.5  # the outlier filter; the fraction is of `reps`
_MIN_MATCH_CORRELATION = 0.9
MIN_SUPPORT = 0.8
_MIN_SCORE_FRACTION = 1e-4  # of a sample's total; lets every factor explain any count


@dataclass(frozen=True)
class ProgramOptions:
    ranks: tuple[int, ...]  # ascending
    seeds: range
    max_features: int
    verbose: bool


@dataclass(frozen=True)
class _Candidate:
    """The consensus at one rank."""

    scores: Floats  # samples x factors, in counts of the variable features
    support: Floats


def fit_programs(data: Dataset, options: ProgramOptions) -> NMFResult:
    start_time, counts = time.perf_counter(), Counts(data)
    rows = select_variable_features(counts, options.max_features, options.ranks[-1])
    deviations = compute_row_deviations(counts)[rows]
    scaled = select_rows(data, rows, 1 / deviations)
    candidates = {k: _find_consensus(scaled, deviations, k, options) for k in options.ranks}
    del scaled
    search = _select_rank(candidates) if len(candidates) > 1 else None
    candidate = candidates[search.k_optimal if search else options.ranks[0]]
    model = _fit_count_model(counts, candidate)
    return replace(
        model, misc=replace(model.misc, rank_search=search, runtime=time.perf_counter() - start_time)
    )


def _find_consensus(scaled: Dataset, deviations: Floats, k: int, options: ProgramOptions) -> _Candidate:
    fit_options = NMFOptions.from_arguments(
        k, tol=_REPLICATE_TOLERANCE, threads=scaled.threads, verbose=False
    )
    fit_options = replace(fit_options, is_internal=True)
    fits = run_restarts(scaled, Mask(), fit_options, NMFStrategy, options.seeds, options.verbose)
    w = _compute_median_factors([fit.w for fit in fits])
    scores = ProjectionStrategy().nnls(scaled, Mask(), w, fit_options, None) * (deviations @ w)
    support = _compute_support(scores, [fit.h.T * (fit.d * (deviations @ fit.w)) for fit in fits])
    if options.verbose:
        print(f"k={k}  minimum support {support.min():.2f}  mean support {support.mean():.2f}", flush=True)
    return _Candidate(scores, support)


def _compute_median_factors(loadings: list[Floats]) -> Floats:
    """Clusters the columns of all the fits, without outliers, and returns each cluster's median."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist, squareform

    k, points = loadings[0].shape[1], np.hstack(loadings).T
    points = divide_or_zero(points, np.linalg.norm(points, axis=1, keepdims=True))
    distances = squareform(pdist(points))
    neighbor_count = max(int(_NEIGHBOR_FRACTION * len(loadings)), 1)
    is_inlier = np.sort(distances)[:, 1 : neighbor_count + 1].mean(axis=1) < _MAX_NEIGHBOR_DISTANCE
    if np.count_nonzero(is_inlier) > k:
        points, distances = points[is_inlier], distances[np.ix_(is_inlier, is_inlier)]
    clusters = Hierarchy.from_linkage(linkage(squareform(distances), "ward")).cut(k)
    return np.column_stack([np.median(points[clusters == cluster], axis=0) for cluster in range(k)])


def _compute_support(scores: Floats, replicate_scores: list[Floats]) -> Floats:
    """The fraction of the replicates in which each factor has a one-to-one match of its usage."""
    from scipy.optimize import linear_sum_assignment

    if scores.shape[1] == 1:
        return np.ones(1)  # the usage is 1 in every replicate
    consensus, matches = _standardize_usage(scores), []
    for replicate in replicate_scores:
        correlations = consensus.T @ _standardize_usage(replicate)
        matches.append(correlations[linear_sum_assignment(correlations, maximize=True)])
    return np.asarray(np.mean(np.array(matches) >= _MIN_MATCH_CORRELATION, axis=0))


def _standardize_usage(scores: Floats) -> Floats:
    usage = normalize_sums(scores, 1)
    usage -= usage.mean(axis=0)
    return divide_or_zero(usage, np.linalg.norm(usage, axis=0))


def build_rank_search(min_support: "pd.Series[float]", mean_support: "pd.Series[float]") -> RankSearch:
    """Selects the greatest stable rank, or else the most stable one. The Series are indexed by rank."""
    ranks, stable = min_support.index.tolist(), np.flatnonzero(min_support >= MIN_SUPPORT)
    index = stable[-1] if len(stable) else np.lexsort([mean_support, min_support])[-1]
    is_bracketed = bool(len(stable) and index < len(ranks) - 1)
    low, high = (ranks[max(index - 1, 0)], ranks[index + 1]) if is_bracketed else (-1, -1)
    return RankSearch(ranks[index], low, high, is_bracketed, None, min_support, mean_support)


def _select_rank(candidates: dict[int, _Candidate]) -> RankSearch:
    ranks, supports = pd.Index(list(candidates), name="k"), [item.support for item in candidates.values()]
    min_support = pd.Series([support.min() for support in supports], ranks)
    search = build_rank_search(min_support, pd.Series([support.mean() for support in supports], ranks))
    if min_support.max() < MIN_SUPPORT:
        warn(
            f"no rank has a minimum support of {MIN_SUPPORT}, so the most stable is returned: "
            f"k={search.k_optimal}, with {min_support.max():.2f}; try lower values of k"
        )
    elif not search.overfitting_detected:
        warn(f"the highest rank tried, {search.k_optimal}, is stable; try higher values of k")
    return search


def _fit_count_model(counts: Counts, candidate: _Candidate) -> NMFResult:
    """One Poisson solve of each factor. More would move the programs away from the consensus."""
    is_nonzero = candidate.scores.any(axis=0)
    if not is_nonzero.all():
        warn(f"{np.count_nonzero(~is_nonzero)} of the k={len(is_nonzero)} factors are 0; reduce k")
    usage = normalize_sums(
        np.maximum(normalize_sums(candidate.scores, 1), _MIN_SCORE_FRACTION) * is_nonzero, 1
    )
    scores = usage * counts.get_totals(COLUMNS)[:, None]
    w = normalize_sums(counts.solve_factor(ROWS, normalize_sums(scores, 0)), 0)
    scores = counts.solve_factor(COLUMNS, w, scores)
    d, ht, (rownames, colnames) = scores.sum(axis=0), normalize_sums(scores, 0), counts.data.names
    order = np.argsort(-d, kind="stable")
    misc = Misc(
        loss_type="poisson",
        support=candidate.support[order],
        overdispersion=attach_index(counts.estimate_overdispersion(w * d, ht), rownames),
    )
    has_default_index = counts.data.has_default_index
    return NMFResult(w[:, order], d[order], ht.T[order], misc, rownames, colnames, (), has_default_index)
