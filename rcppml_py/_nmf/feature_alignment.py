"""Aligns a factor's rows with the data's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels, match_labels
from rcppml_py._data.dataset import Dataset
from rcppml_py._utils.types import Floats
from rcppml_py._utils.warnings import warn

_MAX_ABSENT_WEIGHT = 0.2  # as a fraction of a factor's absolute sum


def locate_features(data: Dataset, row_count: int, names: Labels) -> NDArray[np.intp]:
    """The position in the factor of each of the data's rows, or -1 if it has none."""
    data_names = data.labels[0]
    positions = match_labels("the factor", names, "the data", data_names, "overlap")
    if positions is None and row_count != data.shape[0]:
        raise ValueError(
            f"the factor has {row_count} features and the data {data.shape[0]}, and no names to match"
        )
    return np.arange(row_count) if positions is None else positions


def match_features(data: Dataset, row_count: int, names: Labels) -> tuple[Dataset, NDArray[Any]]:
    """The data's rows that are also in the factor, and their positions in the factor."""
    positions, data_names = locate_features(data, row_count, names), data.labels[0]
    retained = np.flatnonzero(positions >= 0)
    if data_names and len(retained) < len(data_names):
        data = data.map_panels(lambda panel: panel.matrix[retained], len(retained))
        data = replace(data, names=([data_names[row] for row in retained.tolist()], data.names[1]))
    return data, positions[retained]


def describe_absent_weight(w: Floats, rows: NDArray[np.intp], factor_names: Sequence[Any]) -> str | None:
    """The factors that have much of their weight outside `rows`, for a warning; None if there are none."""
    weights = np.abs(w)
    totals = weights.sum(axis=0)
    fractions = np.delete(weights, rows, axis=0).sum(axis=0) / np.where(totals > 0, totals, 1)
    if not (count := np.count_nonzero(fractions > _MAX_ABSENT_WEIGHT)):
        return None
    return (
        f"the absent features ({len(w) - len(rows)}) have over {_MAX_ABSENT_WEIGHT:.0%} of the weight of "
        f"{count} of {len(fractions)} factors (up to {fractions.max():.0%}, in "
        f"{factor_names[int(fractions.argmax())]!r})"
    )


def warn_if_features_are_absent(
    w: Floats, rows: NDArray[np.intp], data_row_count: int, factor_names: Sequence[Any]
) -> None:
    """`rows` are the features of w that the data has."""
    if len(rows) == len(w):
        return
    message = (
        f"using the {len(rows)} features common to the factor ({len(w)}) and the data ({data_row_count})"
    )
    if description := describe_absent_weight(w, rows, factor_names):
        warn(f"{message}; {description}, so their scores are less reliable")
    elif len(rows) < data_row_count:
        warn(message)
