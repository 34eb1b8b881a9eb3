"""String lists, and the metadata section with the names and the row permutation."""

import struct
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rcppml_py._arrays.named import NameArray
from rcppml_py._io.spz.container import require_format

_ROWNAMES, _COLNAMES, _PERMUTATION = range(3)
_COUNT = struct.Struct("<I")
_ENTRY = struct.Struct("<BI")


def encode_strings(strings: Iterable[str], description: str) -> bytes:
    items = list(strings)
    try:
        encoded = "\0".join([*items, ""]).encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{description} cannot be stored as UTF-8: {error.reason}") from None
    if encoded.count(0) != len(items):
        raise ValueError(f"{description} must not contain the NUL character")
    return encoded


def decode_strings(encoded: bytes) -> NameArray:
    *strings, remainder = encoded.decode(errors="replace").split("\0")
    require_format(not remainder, "a list of strings is not terminated")
    return np.array(strings, dtype=object)


def encode_metadata(rownames: Iterable[str] | None, colnames: Iterable[str] | None) -> bytes:
    entries = []
    for key, names, description in (
        (_ROWNAMES, rownames, "row names"),
        (_COLNAMES, colnames, "column names"),
    ):
        if names is not None:
            content = encode_strings(names, description)
            entries.append(_ENTRY.pack(key, len(content)) + content)
    return _COUNT.pack(len(entries)) + b"".join(entries)


class Metadata:
    def __init__(self, section: bytes, shape: tuple[int, int]) -> None:
        self._shape = shape
        self._entries: dict[int, bytes] = {}
        require_format(len(section) == 0 or len(section) >= _COUNT.size, "the metadata is truncated")
        offset = _COUNT.size
        for _ in range(_COUNT.unpack_from(section)[0] if section else 0):
            require_format(offset + _ENTRY.size <= len(section), "the metadata is truncated")
            key, length = _ENTRY.unpack_from(section, offset)
            offset += _ENTRY.size + length
            require_format(offset <= len(section), "the metadata is truncated")
            self._entries[key] = section[offset - length : offset]

    def get_names(self, axis: int) -> NameArray | None:
        encoded = self._entries.get((_ROWNAMES, _COLNAMES)[axis])
        if encoded is None:
            return None
        require_format(encoded.count(0) == self._shape[axis], "the name count does not match the shape")
        return decode_strings(encoded)

    def get_row_permutation(self) -> NDArray[np.int32]:
        """Return the original index of each stored row; empty if the rows are not permuted."""
        require_format(_PERMUTATION in self._entries, "the row permutation is missing")
        encoded = self._entries[_PERMUTATION]
        require_format(len(encoded) in (0, 4 * self._shape[0]), "the row permutation has an invalid length")
        permutation = np.frombuffer(encoded, "<u4")
        inverse = np.argsort(permutation).astype(np.int32)
        is_bijection = (permutation[inverse] == np.arange(len(inverse))).all()
        require_format(is_bijection, "the row permutation is not one to one")
        return inverse
