"""Encodes a model as JSON plus separate arrays. Decoding constructs only the listed types."""

import datetime
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._arrays.named import NamedArray, attach_names

# The dataclasses and DataFrame subclasses that a file may contain, by tag.
type RecordTypes = Mapping[str, type[Any]]
_CONSTRUCTORS: dict[str, Any] = {
    "tuple": lambda *items: items,
    "dict": lambda *pairs: dict(pairs),
    "float": float,
    "timestamp": pd.Timestamp,
    "date": datetime.date.fromisoformat,
    "interval": pd.Interval,
    "index": lambda labels, names: _build_index(labels, names),
    "range": pd.RangeIndex,
    "series": lambda values, index: pd.Series(values, index),
    "frame": lambda columns, index: pd.DataFrame(columns, index),
    "named": attach_names,
    "csr": lambda data, indices, indptr, shape: _validate_csr(
        sparse.csr_array((data, indices, indptr), shape)
    ),
}


def encode_value(value: Any, arrays: dict[str, Any], record_types: RecordTypes) -> Any:
    """Encode scalars and lists as themselves and other values as {tag: payload}. Adds arrays to `arrays`."""
    if isinstance(value, np.generic):
        value = pd.Timestamp(value) if isinstance(value, np.datetime64) else value.item()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if np.isfinite(value) else {"float": [str(value)]}
    if isinstance(value, NamedArray) and value.ndim == 2:
        return {
            "named": encode_value(
                [np.asarray(value), *map(_list_names, (value.rownames, value.colnames))], arrays, record_types
            )
        }
    if isinstance(value, np.ndarray) and value.dtype != object:
        arrays[key := f"array{len(arrays)}"] = np.asarray(value)
        return {"array": key}
    if isinstance(value, list | np.ndarray):
        return [encode_value(item, arrays, record_types) for item in value]
    for tag, record_type in record_types.items():
        if isinstance(value, record_type) and isinstance(value, pd.DataFrame):
            return {tag: encode_value([pd.DataFrame(value)], arrays, record_types)}
        if isinstance(value, record_type):
            items = ((field.name, getattr(value, field.name)) for field in fields(record_type))
            return {tag: {name: encode_value(item, arrays, record_types) for name, item in items}}
    tag, *payload = _deconstruct(value)
    return {tag: encode_value(payload, arrays, record_types)}


def _list_names(names: Any) -> list[Any] | None:
    return None if names is None else list(names)


def _deconstruct(value: Any) -> tuple[Any, ...]:
    """Return the tag of the value's constructor, followed by the constructor's arguments."""
    match value:
        case tuple():
            return "tuple", *value
        case dict():
            return "dict", *map(list, value.items())
        case datetime.datetime():
            return "timestamp", value.isoformat()
        case datetime.date():
            return "date", value.isoformat()
        case pd.Interval():
            return "interval", value.left, value.right, value.closed
        case pd.RangeIndex():
            return "range", value.start, value.stop, value.step
        case pd.Index():
            return "index", value.tolist(), list(value.names)
        case pd.Series():
            return "series", value.to_numpy(), value.index
        case pd.DataFrame():
            return "frame", {name: column.to_numpy() for name, column in value.items()}, value.index
        case sparse.csr_array():
            return "csr", value.data, value.indices, value.indptr, value.shape
    raise TypeError(f"cannot save {value!r}, of type {type(value).__name__}; use strings or numbers as names")


def decode_value(node: Any, arrays: Mapping[str, Any], record_types: RecordTypes) -> Any:
    if isinstance(node, list):
        return [decode_value(item, arrays, record_types) for item in node]
    if not isinstance(node, dict):
        return node
    ((tag, payload),) = node.items()
    if tag == "array":
        return arrays[payload]
    if tag in record_types and isinstance(payload, dict):
        return record_types[tag](
            **{name: decode_value(item, arrays, record_types) for name, item in payload.items()}
        )
    return (record_types.get(tag) or _CONSTRUCTORS[tag])(*decode_value(payload, arrays, record_types))


def _build_index(labels: list[Any], names: list[Any]) -> Any:
    """There is one name for each level, so tuples with a single name are the labels of a flat index."""
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(labels, names=names)
    (name,) = names
    return pd.Index(labels, name=name, tupleize_cols=False)


def _validate_csr(matrix: Any) -> Any:
    matrix.check_format(full_check=True)
    return matrix
