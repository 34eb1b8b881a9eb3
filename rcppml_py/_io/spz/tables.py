"""Converts between data frames and the obs and var tables of a sparse file."""

import struct
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.labels import get_axis_labels, has_common_labels, has_labels, match_labels
from rcppml_py._arrays.named import NameArray
from rcppml_py._io.spz.container import require_format
from rcppml_py._io.spz.metadata import decode_strings, encode_strings
from rcppml_py._io.spz.values import is_lossless_cast
from rcppml_py._utils.warnings import warn

_MAGIC = b"OVTB"
_HEADER = struct.Struct("<4sIII")
_DESCRIPTOR = struct.Struct("<64sB3xIQQ24x")
_NAME_BYTES = 63
_MAX_R_INTEGER, _MAX_EXACT_INTEGER = 2**31 - 1, 2**53

_INT32, _FLOAT32, _FLOAT64, _BOOL, _UINT32, _CATEGORY = range(6)
_DTYPES = ("<i4", "<f4", "<f8", "u1", "<u4", "<u4")
_MISSING_SENTINELS = (-(2**31), np.nan, np.nan, 255, 2**32 - 1, 2**32 - 1)


def decode_table(table: bytes, record_count: int) -> pd.DataFrame:
    require_format(len(table) >= _HEADER.size, "a table is truncated")
    magic, stored_count, count, end = _HEADER.unpack_from(table)
    require_format(magic == _MAGIC and stored_count == record_count, "a table does not match the matrix")
    require_format(end == _HEADER.size + count * _DESCRIPTOR.size <= len(table), "a table is truncated")
    names, columns, descriptors = [], [], _DESCRIPTOR.iter_unpack(table[_HEADER.size : end])
    for name, type_code, dict_length, data_offset, dict_offset in descriptors:
        require_format(type_code < len(_DTYPES), f"a table has a column of unknown type {type_code}")
        data_length = record_count * np.dtype(_DTYPES[type_code]).itemsize
        end += data_length + dict_length  # bounds the memory that overlapping columns could allocate
        max_end = max(end, data_offset + data_length, dict_offset + dict_length)
        require_format(max_end <= len(table), "a column lies outside its table")
        stored = np.frombuffer(table, _DTYPES[type_code], record_count, data_offset).copy()
        names.append(name.partition(b"\0")[0].decode(errors="replace"))
        dictionary = table[dict_offset : dict_offset + dict_length]
        columns.append(_decode_column(type_code, stored, dictionary))
    # Keyed by index, since R can truncate two long names to the same string.
    return pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(record_count)).set_axis(names, axis=1)


def _decode_column(type_code: int, stored: NDArray[Any], dictionary: bytes) -> Any:
    if type_code in (_FLOAT32, _FLOAT64):
        return np.where(np.isnan(stored), np.nan, stored)  # R's NA is a NaN that makes NumPy warn
    missing = stored == _MISSING_SENTINELS[type_code]
    if type_code == _CATEGORY:
        # Distinct entries that are not valid UTF-8 can decode to the same string.
        level_indices, levels = pd.factorize(decode_strings(dictionary))
        require_format((missing | (stored < len(level_indices))).all(), "a category code is out of range")
        codes = np.append(level_indices, -1)[np.minimum(stored, len(level_indices))]
        return pd.Categorical.from_codes(codes, pd.Index(list(levels)))
    if type_code == _BOOL:
        require_format((missing | (stored <= 1)).all(), "a logical column has values other than 0 and 1")
        return pd.arrays.BooleanArray(stored == 1, missing) if missing.any() else stored == 1
    return pd.arrays.IntegerArray(stored, missing) if missing.any() else stored


def check_table_length(table: Any, table_name: str, record_count: int) -> None:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"{table_name} must be a pandas DataFrame, not {type(table).__name__}")
    if len(table) != record_count:
        axis = "row" if table_name == "obs" else "column"
        raise ValueError(
            f"{table_name} must have one record per matrix {axis} ({record_count}), not {len(table)}"
        )


def encode_table(table: Any, table_name: str, record_count: int, names: NameArray | None) -> bytes:
    """Encode the obs or var table of an axis with `record_count` records and these `names`."""
    if table is None:
        return b""
    check_table_length(table, table_name, record_count)
    if not table.columns.is_unique:
        raise ValueError(f"{table_name} has duplicate column names: {list(table.columns)}")
    table = _pair_records(table, table_name, names)
    offset = header_end = _HEADER.size + table.shape[1] * _DESCRIPTOR.size
    descriptors, contents = [], []
    for name, column in table.items():
        type_code, data, dictionary = _encode_column(column, f"{table_name} column {name!r}")
        dict_offset = offset + len(data) if dictionary else 0
        encoded_name = _encode_name(name, table_name)
        descriptors.append(_DESCRIPTOR.pack(encoded_name, type_code, len(dictionary), offset, dict_offset))
        contents += [data, dictionary]
        offset += len(data) + len(dictionary)
    return b"".join([_HEADER.pack(_MAGIC, record_count, table.shape[1], header_end), *descriptors, *contents])


def _pair_records(table: pd.DataFrame, table_name: str, names: NameArray | None) -> pd.DataFrame:
    """Order the records as `names`, unless the index is another kind of identifier."""
    if not has_labels(get_axis_labels(table)):
        return table
    labels, matrix_labels = list(map(str, table.index)), None if names is None else list(names)
    if not has_common_labels(labels, matrix_labels):
        warn(
            f"the index of {table_name} is not stored, and its records are paired with the matrix by "
            "position; call reset_index() to store it as a column"
        )
        return table
    order = match_labels(table_name, labels, "the matrix", matrix_labels, "same")
    return table if order is None else table.iloc[order]


def _encode_name(name: object, table_name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"the column names of {table_name} must be strings, not {name!r}")
    encoded = encode_strings([name], f"the column names of {table_name}")[:-1]
    if len(encoded) > _NAME_BYTES:
        raise ValueError(f"{table_name} column {name!r} has a name of over {_NAME_BYTES} bytes")
    return encoded


def _encode_column(column: "pd.Series[Any]", description: str) -> tuple[int, bytes, bytes]:
    """Return (type code, data, dictionary)."""
    missing = column.isna().to_numpy()
    non_missing = column[~missing].infer_objects()
    dictionary = b""
    if isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_string_dtype(non_missing):
        type_code, (values, dictionary) = _CATEGORY, _encode_labels(non_missing, description)
    else:
        values = non_missing.to_numpy()
        type_code = _select_type_code(values, description)
    stored = np.full(len(column), _MISSING_SENTINELS[type_code], _DTYPES[type_code])
    stored[~missing] = values
    return type_code, stored.tobytes(), dictionary


def _encode_labels(labels: "pd.Series[Any]", description: str) -> tuple[NDArray[Any], bytes]:
    if isinstance(labels.dtype, pd.CategoricalDtype):
        codes, levels = labels.cat.codes.to_numpy(), labels.cat.categories
        if labels.cat.ordered:
            warn(f"{description} is stored as an unordered category")
    else:
        encode_strings(labels, description)  # rejects NUL, after which pandas ignores differences
        codes, levels = pd.factorize(labels)
    if not all(isinstance(level, str) for level in levels):
        raise TypeError(f"{description} has categories that are not strings; convert it to numbers or str")
    return codes, encode_strings(levels, description)


def _select_type_code(values: NDArray[Any], description: str) -> int:
    if values.dtype.kind == "b":
        return _BOOL
    if values.dtype.kind == "f" and is_lossless_cast(values, np.float64):
        return _FLOAT32 if values.itemsize <= 4 else _FLOAT64
    if values.dtype.kind in "iu":
        max_abs = max(int(values.max(initial=0)), -int(values.min(initial=0)))
        if max_abs <= _MAX_R_INTEGER:
            return _UINT32 if values.dtype == np.uint32 else _INT32
        if max_abs <= _MAX_EXACT_INTEGER:  # RcppML reads a uint32 column as signed, but a float64 one exactly
            return _FLOAT64
        raise ValueError(f"{description} has integers too large for float64 (above 2^53); convert it to str")
    raise TypeError(f"{description} has dtype {values.dtype}; a table stores numbers, booleans and strings")
