"""Tests of each feature's rate in a factor against a multiple of its rate in the other factors."""

import numpy as np
import pandas as pd

from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf.result import NMFResult
from rcppml_py._programs.counts import Counts, divide_or_zero, normalize_sums
from rcppml_py._programs.features import match_profiles, select_rows
from rcppml_py._utils.types import Floats

_FOLD_COUNT = 5
_PSEUDO_RATE = 0.05  # relative to the feature's mean rate; bounds the fold changes


def compute_marker_table(model: NMFResult, data: Dataset, min_lfc: float, verbose: bool) -> pd.DataFrame:
    from scipy.special import ndtr
    from scipy.stats import false_discovery_control

    (profiles, positions), counts = match_profiles(model, data), Counts(data)
    modelled_rows = np.flatnonzero(profiles.any(axis=1))
    if len(modelled_rows) < _FOLD_COUNT:
        raise ValueError(
            f"find_markers needs at least {_FOLD_COUNT} features with a weight in the model, "
            f"but data has {len(modelled_rows)}"
        )
    # Neither rule depends on the order of the data's rows.
    folds = counts.get_totals(ROWS).astype(np.int64) % _FOLD_COUNT
    folds[modelled_rows[np.argsort(positions[modelled_rows])]] = np.arange(len(modelled_rows)) % _FOLD_COUNT
    lfc, statistic, scores = np.zeros(profiles.shape), np.zeros(profiles.shape), None
    with Progress(_FOLD_COUNT, False, None, "find_markers") as progress:
        for fold in range(_FOLD_COUNT):
            # Scores that were fitted to a feature's noise would make it a marker.
            is_tested = folds == fold
            scores = counts.solve_factor(COLUMNS, normalize_sums(profiles * ~is_tested[:, None], 0), scores)
            tested = Counts(select_rows(data, np.flatnonzero(is_tested)))
            initial = profiles[is_tested] * scores.sum(axis=0)
            lfc[is_tested], statistic[is_tested] = _test_features(tested, scores, initial, min_lfc)
            progress.report(fold + 1, np.nan)
            if verbose:
                print(f"fold {fold + 1} of {_FOLD_COUNT}", flush=True)
    order = np.argsort(-statistic.T, axis=1, kind="stable")
    factors, features = np.repeat(np.arange(len(order)), len(profiles)), order.ravel()
    p_values = ndtr(-statistic[features, factors])
    names = data.names[0]
    return pd.DataFrame(
        {
            "factor": pd.Index(model.factor_names)[factors],
            "feature": features if names is None else pd.Index(names, tupleize_cols=False)[features],
            "lfc": lfc[features, factors],
            "statistic": statistic[features, factors],
            "p_value": p_values,
            "fdr": false_discovery_control(p_values),
        }
    )


def _test_features(counts: Counts, scores: Floats, initial: Floats, min_lfc: float) -> tuple[Floats, Floats]:
    """The log2 fold changes and Wald statistics. Without counts they are 0 and minus infinity."""
    fixed, factor_fractions = normalize_sums(scores, 0), normalize_sums(scores.sum(axis=0), 0)
    x = counts.solve_factor(ROWS, fixed, initial)
    overdispersion, totals = counts.estimate_overdispersion(x, fixed), x.sum(axis=1, keepdims=True)
    smoothed = x + _PSEUDO_RATE * totals * factor_fractions
    rates = divide_or_zero(smoothed, factor_fractions)
    other_rates = divide_or_zero(smoothed.sum(axis=1, keepdims=True) - smoothed, 1 - factor_fractions)
    is_defined = (rates > 0) & (other_rates > 0)
    lfc = np.log2(divide_or_zero(rates, other_rates), out=np.zeros(x.shape), where=is_defined)
    # The fraction of a feature's counts in a factor if its fold change is exactly min_lfc.
    weighted = 2**min_lfc * factor_fractions
    null_fractions = weighted / (weighted + 1 - factor_fractions)
    variances = counts.compute_contrast_variances(ROWS, smoothed, fixed, null_fractions, overdispersion)
    statistic = divide_or_zero(x - null_fractions * totals, np.sqrt(variances))
    return lfc, np.where(is_defined, statistic, -np.inf)
