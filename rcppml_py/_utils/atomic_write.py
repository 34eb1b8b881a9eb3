"""Atomic file replacement."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

type PathLike = str | os.PathLike[str]


def resolve_writable_path(path: PathLike) -> Path:
    """Return the absolute path to write to, with symbolic links resolved."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {target}: the directory {target.parent} does not exist")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {target}: it is a directory")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(f"cannot write {target}: it is read-only or not a regular file")
    return target


@contextmanager
def open_atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces ``path`` if the ``with`` block exits without an exception."""
    target = resolve_writable_path(path)
    temporary_path = target.with_name(f".rcppml-{uuid.uuid4().hex}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary_path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, target)
    finally:
        temporary_path.unlink(missing_ok=True)
