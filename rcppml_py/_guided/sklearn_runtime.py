"""Imports scikit-learn on first use, and runs it so that no result depends on the thread count."""

import functools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.optional import import_optional

_DISTANCE_CHUNK_MIB = 32
_MAX_KD_TREE_FEATURES = 6  # beyond it, a k-d tree is slower than an exhaustive search


def import_sklearn(module: str) -> Any:
    return import_optional(f"sklearn.{module}", "sklearn")


@functools.cache
def _get_openmp_controller() -> Any:
    import_sklearn("cluster")  # a library is detected only once it is loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def configure_sklearn() -> Iterator[None]:
    """One OpenMP thread, since their count affects rounding and ties. The inputs are already validated."""
    config = import_optional("sklearn", "sklearn").config_context(
        working_memory=_DISTANCE_CHUNK_MIB,
        transform_output="default",
        assume_finite=True,
        skip_parameter_validation=True,
    )
    with config, limit_blas_threads(), _get_openmp_controller().limit(limits=1):
        yield


def map_chunks[T](function: Callable[[slice], T], count: int, chunk_size: int, threads: int) -> list[T]:
    """Applies `function` to consecutive slices of ``range(count)``, in parallel."""

    def run_chunk(start: int) -> T:
        with configure_sklearn():  # its settings are thread-local
            return function(slice(start, min(start + chunk_size, count)))

    with ThreadPoolExecutor(threads) as executor:
        return list(executor.map(run_chunk, range(0, count, chunk_size)))


def select_neighbor_algorithm(feature_count: int) -> str:
    return "auto" if feature_count <= _MAX_KD_TREE_FEATURES else "brute"
