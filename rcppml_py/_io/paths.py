"""Helpers for the readers: resolving and opening paths, and adding the path to error messages."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rcppml_py._utils.atomic_write import PathLike

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DECOMPRESSION_ERRORS = EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error


def resolve_existing_path(path: PathLike) -> Path:
    expanded_path = Path(path).expanduser()
    if not expanded_path.exists():
        raise FileNotFoundError(f"no such file or directory: {str(expanded_path)!r}")
    return expanded_path


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _OPENERS


def open_binary(path: Path) -> BinaryIO:
    file: BinaryIO = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    return file


def open_text(path: Path, encoding: str = "utf-8") -> TextIO:
    return io.TextIOWrapper(open_binary(path), encoding=encoding)


@contextmanager
def wrap_read_errors(path: Path) -> Iterator[None]:
    """Re-raise parsing and decompression errors as a ValueError that names `path`."""
    try:
        yield
    except (ValueError, csv.Error, *_DECOMPRESSION_ERRORS) as error:
        raise ValueError(f"cannot read {path}: {error}") from error


def select_object_name(name: str | None, candidates: Collection[str], object_type: str) -> str:
    """Return `name` if it is a candidate, or the only candidate if `name` is None."""
    if name is None and len(candidates) == 1:
        return next(iter(candidates))
    if not candidates:
        raise ValueError(f"it contains no {object_type}")
    if name not in candidates:
        raise ValueError(f"name must be one of {', '.join(map(repr, candidates))}, not {name!r}")
    return str(name)
