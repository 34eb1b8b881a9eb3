"""The similarity of a model's factors to those of a reference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rcppml_py._programs.counts import divide_or_zero, normalize_sums
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResult(Result):
    similarity: pd.DataFrame
    matches: pd.DataFrame
    method: str
    feature_count: int


def transform_profiles(w: Floats, method: str) -> Floats:
    """Columns whose cosines are the similarities of `method`."""
    if method == "cosine":
        return w
    if method == "cor":
        return np.asarray(w - w.mean(axis=0))
    if w.min() < 0 or w.shape[1] < 2:
        raise ValueError('method="residual" needs at least 2 factors on each side, with no negative values')
    profiles = normalize_sums(w, 0)
    mean_profile = profiles.mean(axis=1, keepdims=True)
    return divide_or_zero(profiles - mean_profile, np.sqrt(mean_profile))


def build_match_table(similarity: pd.DataFrame) -> pd.DataFrame:
    """The one-to-one assignment with the maximum total similarity, and each factor's best other column."""
    from scipy.optimize import linear_sum_assignment

    values = similarity.to_numpy(copy=True)
    rows, columns = linear_sum_assignment(values, maximize=True)
    table = pd.DataFrame(
        {"reference": similarity.columns[columns], "similarity": values[rows, columns]}, rows
    ).reindex(range(len(values)))
    values[rows, columns] = -np.inf
    has_alternative = values.max(axis=1) > -np.inf
    table["alternative"] = pd.Series(similarity.columns[values.argmax(axis=1)]).where(has_alternative)
    table["alternative_similarity"] = np.where(has_alternative, values.max(axis=1), np.nan)
    return table.set_axis(similarity.index)
