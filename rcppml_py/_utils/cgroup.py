"""The limits of the process's Linux control group and its ancestors, in cgroup v1 and v2.

joblib, Dask and psutil do not read the ancestors, which is where Slurm and systemd set their limits.
"""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_MEMBERSHIP_FILE = Path("/proc/self/cgroup")
_MOUNT_POINT = Path("/sys/fs/cgroup")


def read_memory_limit() -> float:
    """Return the limit in bytes, or infinity if there is none."""
    limits = (
        limit
        for directory in _iter_directories("memory")
        for limit in _read_integers(directory, "memory.max", "memory.limit_in_bytes")
    )
    return min(limits, default=math.inf)


def read_cpu_quota() -> float:
    """Return the quota in CPUs, or infinity if there is none."""
    settings = (
        _read_integers(directory, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        for directory in _iter_directories("cpu")
    )
    # Without a quota, only the period is a non-negative integer.
    return min((setting[0] / setting[1] for setting in settings if len(setting) == 2), default=math.inf)


def _iter_directories(controller: str) -> Iterator[Path]:
    """Yield the group's directory and its ancestors. A container may mount only the last of them."""
    for record in _read_text(_MEMBERSHIP_FILE).splitlines():
        _, controllers, group = record.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root = _MOUNT_POINT / controller if controllers else _MOUNT_POINT
            path = PurePosixPath(group.lstrip("/"))
            yield from (root / ancestor for ancestor in (path, *path.parents))


def _read_integers(directory: Path, *file_names: str) -> list[int]:
    """Return the files' non-negative integers. "max" and -1 mean no limit, and are skipped."""
    tokens = (token for name in file_names for token in _read_text(directory / name).split())
    return [int(token) for token in tokens if token.isdecimal()]


def _read_text(path: Path) -> str:
    return os.fsdecode(path.read_bytes()) if os.access(path, os.R_OK) else ""
