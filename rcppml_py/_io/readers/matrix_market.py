"""Matrix Market files.

SciPy's parser ignores the rest of a field after a valid prefix and can crash on a truncated one, so it
receives only files of unsigned integers. NumPy's strict `loadtxt` parses the others.
"""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._io.paths import open_binary

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(\S+)\s+"
    rb"(general|symmetric|skew-symmetric|hermitian)[ \t\r]*\n(?:[ \t\r]*(?:%.*)?\n)*+(.*)\n?",
    re.IGNORECASE,
)
# What remains of lines of two indices and a decimal value without their digits.
_REAL_SEPARATORS = re.compile(rb"(?:  -?\.?(?:[eE][+-]?)?\n)*+")
_FIELD_TYPES = "integer", "unsigned-integer", "real", "double", "pattern"


def read_matrix_market(path: Path) -> Any:
    with open_binary(path) as file:
        content = file.read()
    if not (header := _HEADER.match(content)):
        raise ValueError("it does not start with a Matrix Market header such as '%%MatrixMarket matrix ...'")
    layout, field_type, symmetry = (group.decode().lower() for group in header.groups()[:3])
    if field_type not in _FIELD_TYPES:
        raise ValueError(f"its field type must be one of {', '.join(_FIELD_TYPES)}, not {field_type!r}")
    sizes = _convert_integers(np.array(header[4].decode().split(), np.float64), "its size line").tolist()
    if len(sizes) != (2 if layout == "array" else 3) or min(sizes) < 0 or max(sizes[:2]) >= 2**31:
        raise ValueError(f"its size line, {header[4].decode()!r}, is invalid")
    shape = sizes[0], sizes[1]
    if symmetry != "general" and shape[0] != shape[1]:
        raise ValueError(f"a {symmetry} matrix must be square, not of shape {shape}")
    if layout == "array":
        values = _parse_entries(content, header.end(), 1).ravel()
        return _build_dense(_convert_values(values, field_type), shape, symmetry)
    if field_type != "pattern" and _has_canonical_entries(content, header, sizes[2], field_type == "real"):
        from scipy.io import mmread

        try:
            return mmread(io.BytesIO(content), spmatrix=False)
        except OverflowError as error:
            raise ValueError(str(error)) from error
    entries = _parse_entries(content, header.end(), 2 if field_type == "pattern" else 3)
    _check_entry_count(len(entries), sizes[2])
    rows, columns = _convert_integers(entries[:, :2], "its indices").T - 1
    if rows.size and (
        min(rows.min(), columns.min()) < 0 or rows.max() >= shape[0] or columns.max() >= shape[1]
    ):
        raise ValueError(f"it has an index outside its shape, {shape}; indices start at 1")
    values = np.ones(len(rows)) if field_type == "pattern" else _convert_values(entries[:, 2], field_type)
    index_type = np.int32 if len(rows) < 2**30 else np.int64
    matrix: Any = sparse.coo_array(
        (values, (rows.astype(index_type), columns.astype(index_type))), shape=shape
    )
    if symmetry == "general":
        return matrix
    mirror = (sparse.tril(matrix, -1) + sparse.triu(matrix, 1)).T
    return (matrix - mirror if symmetry == "skew-symmetric" else matrix + mirror).tocsc()


def _has_canonical_entries(content: bytes, header: re.Match[bytes], entry_count: int, is_real: bool) -> bool:
    """Whether the size line and the entries are complete lines in a form that SciPy cannot misread."""
    prefix = content[: header.start(4)]
    if not prefix.startswith(b"%%MatrixMarket matrix") or not content.endswith(b"\n"):
        return False
    separators = content.translate(None, b"0123456789")[len(prefix.translate(None, b"0123456789")) :]
    if separators.count(b"\n") != entry_count + 1:
        return False
    if len(separators) == 3 * (entry_count + 1) == 3 * separators.count(b"  \n"):
        return True
    has_partial_value = _has_partial_value(content, header.end())
    return is_real and not has_partial_value and _REAL_SEPARATORS.fullmatch(separators) is not None


def _parse_entries(content: bytes, offset: int, field_count: int) -> Any:
    if not re.compile(rb"(?m)^[ \t]*[^\s%]").search(content, offset):
        return np.empty((0, field_count))
    file = io.BytesIO(content)
    file.seek(offset)
    try:
        entries = np.loadtxt(file, comments="%", ndmin=2)
    except ValueError as error:
        raise ValueError(f"it is truncated or has an invalid entry: {str(error).split(';')[0]}") from error
    if entries.shape[1] != field_count:
        raise ValueError(f"its entries have {entries.shape[1]} fields, but its header implies {field_count}")
    return entries


def _check_entry_count(count: int, expected_count: int) -> None:
    if count != expected_count:
        raise ValueError(f"it has {count} entries, but its header implies {expected_count}; is it truncated?")


def _are_integers(values: Any) -> bool:
    return bool(((values == np.floor(values)) & (np.abs(values) < 2.0**63)).all())


def _convert_integers(values: Any, description: str) -> Any:
    if not _are_integers(values):
        raise ValueError(f"{description} must have only integers")
    return values.astype(np.int64)


def _convert_values(values: Any, field_type: str) -> Any:
    """Scripts often copy 10x's "integer" header onto normalized values."""
    return values.astype(np.int64) if "integer" in field_type and _are_integers(values) else values


def _build_dense(values: Any, shape: tuple[int, int], symmetry: str) -> Any:
    if symmetry == "general":
        _check_entry_count(len(values), shape[0] * shape[1])
        return values.reshape(shape, order="F")
    is_skew = symmetry == "skew-symmetric"
    _check_entry_count(len(values), shape[0] * (shape[0] + (-1 if is_skew else 1)) // 2)
    matrix, (columns, rows) = np.zeros(shape, values.dtype), np.triu_indices(shape[0], int(is_skew))
    matrix[columns, rows], matrix[rows, columns] = -values if is_skew else values, values
    return matrix


def _has_partial_value(content: bytes, offset: int) -> bool:
    """Whether a line from `offset` on does not end in a digit, or has a "-" after one, as in "1-2"."""
    codes = np.frombuffer(content, np.uint8, offset=offset - 1)
    is_digit = codes - np.uint8(ord("0")) < 10
    is_sign = (codes[1:] == ord("-")) | (codes[1:] == ord("+"))
    return bool(np.any((codes[1:] == ord("\n")) & ~is_digit[:-1]) or np.any(is_sign & is_digit[:-1]))
