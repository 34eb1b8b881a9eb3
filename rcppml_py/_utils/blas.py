"""Limits BLAS to the calling thread: its threads would contend with the thread pool and affect rounding."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@functools.cache
def _get_controller() -> Any:
    import scipy.linalg  # noqa: F401  SciPy bundles a separate BLAS, which is detected only once loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _LimitState:
    """The limit is process-wide, so it is reference-counted across Python threads."""

    lock = threading.Lock()
    reference_count = 0
    limiter: Any = None


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    with _LimitState.lock:
        if not _LimitState.reference_count:
            _LimitState.limiter = _get_controller().limit(limits=1)
        _LimitState.reference_count += 1
    try:
        yield
    finally:
        with _LimitState.lock:
            _LimitState.reference_count -= 1
            if not _LimitState.reference_count:
                _LimitState.limiter.restore_original_limits()
