"""The rule that pairs the axes of two arguments: by label if both have labels, and otherwise by position."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# None for an axis without names, and a range for pandas' default index.
type Labels = Sequence[Any] | None
# Which labels an argument must have: exactly those of its reference, at least those, or at least one of them.
type Coverage = Literal["same", "superset", "overlap"]

_MAX_REPORTED_LABELS = 3


def get_axis_labels(values: object, axis: int = 0) -> Labels:
    if isinstance(values, pd.Series | pd.DataFrame):
        index = values.axes[axis]
        return range(len(index)) if index.equals(pd.RangeIndex(len(index))) else index.tolist()
    names = getattr(values, ("rownames", "colnames")[axis], None)
    return None if names is None else list(names)


def find_default_indexes(values: object) -> tuple[bool, bool]:
    """Whether each axis has pandas' default index, which gives a matrix or a model no names."""
    is_frame = isinstance(values, pd.DataFrame)
    rows, columns = (is_frame and not has_labels(get_axis_labels(values, axis)) for axis in (0, 1))
    return rows, columns


def restore_default_indexes(
    names: tuple[Labels, Labels], has_default_index: tuple[bool, bool], shape: tuple[int, int]
) -> tuple[Labels, Labels]:
    rows, columns = (range(shape[axis]) if has_default_index[axis] else names[axis] for axis in (0, 1))
    return rows, columns


def has_labels(labels: Labels) -> bool:
    return labels is not None and not isinstance(labels, range)


def has_common_labels(labels: Labels, reference: Labels) -> bool:
    return has_labels(labels) and has_labels(reference) and not set(labels or ()).isdisjoint(reference or ())


def is_paired_by_position(labels: Labels, reference: Labels, coverage: Coverage) -> bool:
    """Whether the labels are equal, or one axis has none that could contradict the other's order."""
    if labels is None or reference is None:
        return True
    if isinstance(labels, range) and isinstance(reference, range):
        return True
    if isinstance(labels, range) or isinstance(reference, range):
        return list(labels) == list(reference) or set(labels).isdisjoint(reference)
    index, other = _build_index(labels), _build_index(reference)
    if index.equals(other):
        return True
    return coverage != "overlap" and (_are_row_numbers(index, other) or _are_row_numbers(other, index))


def match_labels(
    name: str, labels: Labels, reference_name: str, reference: Labels, coverage: Coverage = "superset"
) -> NDArray[np.intp] | None:
    """Return the index in `labels` of each label of `reference`, or None if they are paired by position.

    An absent label, which only ``coverage="overlap"`` accepts, has index -1. The names are for errors.
    """
    if labels is None or reference is None or is_paired_by_position(labels, reference, coverage):
        return None
    hint = "" if coverage == "overlap" else "; to pair by position, pass one as an array or reset its index"
    index, reference_index = _build_index(labels), _build_index(reference)
    # A default index may be the first rows of the other's table, or an unrelated numbering.
    if isinstance(labels, range) or isinstance(reference, range):
        is_reordered = set(labels) == set(reference)
        if coverage != "overlap" or not is_reordered:
            relation = "its numbers in another order" if is_reordered else "some of its numbers"
            raise ValueError(
                f"{name} has the labels {_format_labels(index)} and {reference_name} has "
                f"{_format_labels(reference_index)}. One is pandas' default index and the other has "
                f"{relation}, so the pairing is ambiguous; select the same labels in both with loc to pair "
                "by label, or call to_numpy() on one to pair by position"
            )
    is_shared, is_present = index.isin(reference_index), reference_index.isin(index)
    if not is_present.any():
        raise ValueError(
            f"{name} and {reference_name} share no name: they have {_format_labels(index)} and "
            f"{_format_labels(reference_index)}{hint}"
        )
    for owner, common in ((name, index[is_shared]), (reference_name, reference_index[is_present])):
        if common.has_duplicates:
            raise ValueError(
                f"the name {common[common.duplicated()][0]!r} is repeated in {owner}, so {name} and "
                f"{reference_name} cannot be matched by name; make the names unique"
            )
    if coverage != "overlap" and not is_present.all():
        raise ValueError(_describe_absent(name, reference_name, reference_index, is_present) + hint)
    if coverage == "same" and not is_shared.all():
        raise ValueError(_describe_absent(reference_name, name, index, is_shared) + hint)
    return np.append(np.flatnonzero(is_shared), -1)[index[is_shared].get_indexer(reference_index)]


def require_same_order(name: str, labels: Labels, data_labels: Labels) -> None:
    """For an argument that cannot be reordered: raise ValueError unless it is paired by position."""
    if match_labels(name, labels, "the data", data_labels, "same") is not None:
        raise ValueError(f"{name} and the data have the same names in another order; reorder one of them")


def _build_index(labels: Sequence[Any]) -> "pd.Index[Any]":
    """A flat index: a MultiIndex would pad tuples of different lengths."""
    return pd.Index(labels, dtype=object, tupleize_cols=False)


def _are_row_numbers(index: "pd.Index[Any]", names: "pd.Index[Any]") -> bool:
    """Whether `index` is `names` as integers, or the remainder of a default index after a filter."""
    if (index.inferred_type, names.inferred_type) != ("integer", "string") or len(index) != len(names):
        return False
    text = list(map(str, index))
    # A filter preserves the order, whereas a sort or a shuffle may have been applied to only one argument.
    return text == names.tolist() or (index.is_monotonic_increasing and not names.isin(text).any())


def _format_labels(index: "pd.Index[Any]") -> str:
    text = ", ".join(map(repr, index[:_MAX_REPORTED_LABELS]))
    return f"[{text}{', ...' * (len(index) > _MAX_REPORTED_LABELS)}]"


def _describe_absent(name: str, owner: str, index: "pd.Index[Any]", is_present: NDArray[np.bool_]) -> str:
    absent = index[~is_present]
    return f"{name} lacks {len(absent)} of the {len(index)} names of {owner}: {_format_labels(absent)}"
