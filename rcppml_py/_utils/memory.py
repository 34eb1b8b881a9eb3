"""Raises MemoryError before an allocation that would trigger the out-of-memory killer."""

import functools
import math
import os

import psutil

from rcppml_py._utils.cgroup import read_memory_limit


@functools.cache
def get_memory_limit() -> float:
    """Return the machine's or cgroup's memory in bytes; infinite on Windows, which never overcommits."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return min(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), read_memory_limit())


def get_available_bytes() -> float:
    """Return the bytes that this process can allocate without swapping or exceeding a limit."""
    process = psutil.Process()
    usage = process.memory_info()
    capacities = [psutil.virtual_memory().available, get_memory_limit() - usage.rss]
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        capacities.append(limit - usage.vms)
    return max(min(capacities), 0)


def require_memory(byte_count: int, description: str) -> None:
    if byte_count > (limit := get_memory_limit()):
        raise MemoryError(f"{description} needs {byte_count / 1e9:.3g} GB; the limit is {limit / 1e9:.3g} GB")
