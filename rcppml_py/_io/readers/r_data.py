"""Reads matrices and their attributes from R's .rds and .rda files."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata
from rdata.parser import RObjectType
from scipy import sparse

from rcppml_py._arrays.named import attach_names
from rcppml_py._io.paths import select_object_name
from rcppml_py._io.readers.annotations import attach_annotations
from rcppml_py._io.readers.numbers import is_number
from rcppml_py._io.readers.r_strings import ALTREP_CONSTRUCTORS, format_r_number

_STRUCTURAL_SLOTS = {*"ijpx", "Dim", "Dimnames", "factors", "class", "dim", "dimnames", "uplo", "diag"}
_NUMERIC_TYPES = RObjectType.REAL, RObjectType.INT, RObjectType.LGL
_TIME_UNITS = {"Date": "D", "POSIXct": "s"}
_NON_NUMERIC_CLASSES = {*_TIME_UNITS, "difftime", "factor"}


def read_r_object(path: Path, name: str | None, predicate: Callable[[Any], bool], object_type: str) -> Any:
    """Return the unconverted object in an .rds or .rda file that satisfies `predicate`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            r_object = rdata.parser.parse_data(
                path.read_bytes(), altrep_constructor_dict=ALTREP_CONSTRUCTORS
            ).object
    except (NotImplementedError, AssertionError, IndexError, KeyError, OSError) as error:
        raise ValueError(
            f"it is corrupt, not from R's saveRDS or save, or has a type that rdata cannot parse ({error})"
        ) from error
    if r_object.info.type != RObjectType.LIST:
        if not predicate(r_object):
            r_class = get_r_attributes(r_object).get("class")
            detail = "" if r_class is None else f", but an R {convert_r_attribute(r_class)}"
            raise ValueError(f"it contains no {object_type}{detail}")
        return r_object
    objects = {}
    while r_object.info.type == RObjectType.LIST:
        objects[str(convert_r_attribute(r_object.tag))], r_object = r_object.value
    candidates = [label for label, value in objects.items() if predicate(value)]
    return objects[select_object_name(name, candidates, object_type)]


def get_r_attributes(r_object: Any) -> dict[str, Any]:
    """Return the unconverted attributes of an R object; for an S4 object, these are its slots."""
    attributes, node = {}, r_object.attributes
    while node is not None and node.info.type == RObjectType.LIST:
        attributes[str(convert_r_attribute(node.tag))], node = node.value
    return attributes


def convert_r_object(r_object: Any) -> Any:
    classes: dict[Any, Any] = dict(rdata.conversion.DEFAULT_CLASS_MAP)
    with warnings.catch_warnings(action="ignore"):  # rdata warns about classes without a converter
        return rdata.conversion.convert(r_object, classes, default_encoding="utf-8")


def convert_r_attribute(r_object: Any) -> Any:
    """Convert a vector of length 1 to a scalar, and reset the 1-based index of a data frame."""
    value = convert_r_object(r_object)
    if isinstance(value, pd.DataFrame):
        return value.reset_index(drop=True).rename(columns=str)
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def read_r_matrix(path: Path, name: str | None = None) -> Any:
    return convert_r_matrix(read_r_object(path, name, _is_matrix, "numeric matrix or data frame"))


def _is_matrix(r_object: Any) -> bool:
    slots = get_r_attributes(r_object)
    if "dim" in slots:
        return _is_numeric(r_object) and len(slots["dim"].value) == 2
    return "Dim" in slots or "row.names" in slots


def convert_r_matrix(r_object: Any) -> Any:
    """Convert a base matrix, a data frame or a matrix of the Matrix package."""
    slots = get_r_attributes(r_object)
    if "row.names" in slots:
        return _convert_frame(r_object, slots)
    if "Dim" in slots:
        matrix = _convert_s4_matrix(slots)
    else:
        matrix = _convert_numbers(r_object).reshape(slots["dim"].value, order="F")
    dimnames = slots.get("Dimnames", slots.get("dimnames"))
    rownames, colnames = map(_convert_names, dimnames.value) if dimnames else (None, None)
    attrs = {
        key: convert_r_matrix(value) if "Dim" in get_r_attributes(value) else convert_r_attribute(value)
        for key, value in slots.items()
        if key not in _STRUCTURAL_SLOTS
    }
    return attach_names(matrix, rownames, colnames, attrs)


def _get_classes(r_object: Any) -> set[str]:
    r_class = get_r_attributes(r_object).get("class")
    return set() if r_class is None else set(convert_r_object(r_class).tolist())


def _is_numeric(r_object: Any) -> bool:
    return r_object.info.type in _NUMERIC_TYPES and not _get_classes(r_object) & _NON_NUMERIC_CLASSES


def _convert_names(r_object: Any) -> list[Any] | None:
    if _is_numeric(r_object):  # the Matrix package does not coerce its dimnames to strings
        return list(map(format_r_number, r_object.value.tolist()))
    names = convert_r_object(r_object)
    return None if names is None else np.asarray(names).tolist()


def _convert_numbers(r_object: Any) -> Any:
    if "integer64" in _get_classes(r_object):  # bit64 stores an int64 in the bits of a double
        integers = np.ascontiguousarray(np.ma.getdata(r_object.value), np.float64).view(np.int64)
        return np.where(integers == np.iinfo(np.int64).min, np.nan, integers)
    values = np.ma.filled(np.ma.asarray(r_object.value), 0)
    with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN
        return np.where(np.ma.getmaskarray(r_object.value) | np.isnan(values), np.nan, values)


def _convert_frame(r_object: Any, slots: Mapping[str, Any]) -> Any:
    """Convert column by column, since rdata merges duplicate names and drops the class of a column."""
    columns = list(r_object.value)
    names = list(map(str, _convert_names(slots["names"]) or ())) if "names" in slots else [""] * len(columns)
    row_labels = slots["row.names"].value
    is_compact = slots["row.names"].info.type == RObjectType.INT and np.ma.is_masked(row_labels)
    rownames = None if is_compact else _convert_names(slots["row.names"])
    row_count = abs(int(row_labels[1])) if is_compact else len(row_labels)
    if slots["row.names"].info.type == RObjectType.INT and np.array_equal(
        row_labels, np.arange(row_count) + 1
    ):
        rownames = None
    data, annotations = {}, {}
    for index, (name, column) in enumerate(zip(names, columns, strict=True)):
        if column.info.type not in (*_NUMERIC_TYPES, RObjectType.STR) or len(column.value) != row_count:
            raise ValueError(f"its column {name!r} is not a vector of {row_count} real numbers or labels")
        if _is_numeric(column):
            data[index] = _convert_numbers(column)
        elif index == 0 and rownames is None:  # a tibble stores row names in its first column
            rownames = [str(label) for label in _convert_annotation(column).astype(str)]
        else:
            annotations[index] = _convert_annotation(column)
            _check_not_numbers(name, column, annotations[index], is_after_data=bool(data))
    if not data:
        raise ValueError("the data frame has no numeric columns")
    table = pd.DataFrame(annotations).set_axis([names[index] for index in annotations], axis=1)
    matrix, colnames = np.column_stack(list(data.values())), [names[index] for index in data]
    return attach_annotations(matrix, [rownames, colnames], [table, pd.DataFrame()])


def _convert_annotation(column: Any) -> pd.Series:
    classes = _get_classes(column)
    for r_class in classes & _TIME_UNITS.keys():
        unit: Any = _TIME_UNITS[r_class]
        return pd.Series(pd.to_datetime(_convert_numbers(column), unit=unit, utc=r_class == "POSIXct"))
    return pd.Series(_convert_numbers(column) if "difftime" in classes else convert_r_object(column))


def _check_not_numbers(name: str, column: Any, values: pd.Series, is_after_data: bool) -> None:
    """One invalid field makes R's read.csv store a sample as strings."""
    is_string = column.info.type == RObjectType.STR
    if is_string and is_after_data and 2 * sum(is_number(str(value)) for value in values) > len(values):
        raise ValueError(f"its column {name!r} has numbers stored as text; convert it or remove it in R")


def _convert_s4_matrix(slots: Mapping[str, Any]) -> Any:
    r_class, (rows, columns) = convert_r_attribute(slots["class"]), slots["Dim"].value
    if r_class in ("dgeMatrix", "lgeMatrix"):
        return _convert_numbers(slots["x"]).reshape((rows, columns), order="F")
    indices = {axis: np.array(slots[axis].value) for axis in "ijp" if axis in slots}
    if len(indices) != 2:
        raise ValueError(f'the R class {r_class} is not supported; save as(x, "CsparseMatrix") instead')
    nnz = len(next(iter(indices.values())))
    values = _convert_numbers(slots["x"]) if "x" in slots else np.ones(nnz, bool)
    matrix: Any
    if "p" in indices:
        array_type, axis = (sparse.csc_array, "i") if "i" in indices else (sparse.csr_array, "j")
        matrix = array_type((values, indices[axis], indices["p"]), shape=(rows, columns))
        matrix.check_format(full_check=True)
    else:
        matrix = sparse.coo_array((values, (indices["i"], indices["j"])), shape=(rows, columns))
    if "diag" in slots:  # triangular; a unit diagonal is not stored
        return matrix + sparse.eye_array(rows) if convert_r_attribute(slots["diag"]) == "U" else matrix
    if "uplo" in slots:  # symmetric; one triangle is stored
        return matrix + sparse.triu(matrix, 1).T + sparse.tril(matrix, -1).T
    return matrix
