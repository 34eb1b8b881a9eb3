"""The temporary file in which a call caches the decoded blocks of a matrix on disk."""

import shutil
import tempfile
from pathlib import Path

import psutil

from rcppml_py._core import spz
from rcppml_py._utils.memory import get_available_bytes

_MAX_FREE_SPACE_FRACTION, _MAX_AVAILABLE_MEMORY_FRACTION = 1 / 2, 1 / 4


def open_cache_file() -> tuple[spz.File | None, int]:
    """The file and its capacity in bytes. Without a writable temporary directory, nothing is cached."""
    try:
        directory = Path(tempfile.gettempdir()).resolve()
        capacity = _MAX_FREE_SPACE_FRACTION * shutil.disk_usage(directory).free
        if _is_ram_backed(directory):
            capacity = min(capacity, _MAX_AVAILABLE_MEMORY_FRACTION * get_available_bytes())
        with tempfile.TemporaryFile(prefix="rcppml_py-") as stream:
            return spz.File(descriptor=stream.fileno()), int(capacity)
    except OSError:
        return None, 0


def _is_ram_backed(directory: Path) -> bool:
    types = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    mount_types = (types[path] for path in (directory, *directory.parents) if path in types)
    return next(mount_types, None) in ("tmpfs", "ramfs")
