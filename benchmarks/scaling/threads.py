"""The main calls against the thread count: ``python -m scaling.threads [cells]``.

The serial fraction is the s of Amdahl's law, T(p) = T(1) (s + (1 - s) / p), at the highest thread count.
It includes every loss of parallel efficiency, such as memory bandwidth and cores that share hardware.
"""

import sys
from collections.abc import Callable
from typing import Any

from joblib import cpu_count
from scipy import sparse
from support.inputs import simulate_counts
from support.timing import measure_min_time

import rcppml_py as rml

GENES, DEPTH, RANK, SIMULATED_CELLS = 10_000, 1000, 10, 8000
THREAD_COUNTS = 1, 2, 4, 8, 16, 32, 64
MIN_TOTAL_SECONDS = 0.2


def build_calls(counts: Any) -> dict[str, Callable[[], object]]:
    fixed = {"seed": 1, "tol": 0}
    subset = counts[:, : counts.shape[1] // 10]
    mse_model, nb_model = (rml.nmf(subset, RANK, loss=loss, maxit=10, **fixed) for loss in ("mse", "nb"))
    return {
        "`nmf`, mse, 1 iteration": lambda: rml.nmf(counts, RANK, maxit=1, **fixed),
        "`nmf`, mse, 20 iterations": lambda: rml.nmf(counts, RANK, maxit=20, **fixed),
        "`nmf`, nb, 3 iterations": lambda: rml.nmf(counts, RANK, loss="nb", maxit=3, **fixed),
        "`predict`, mse": lambda: mse_model.predict(counts),
        "`predict`, nb, a tenth of the cells": lambda: nb_model.predict(subset),
        "`svd`": lambda: rml.svd(counts, RANK),
        "`nb_depth_model`": lambda: rml.nb_depth_model(counts),
    }


def main(cells: int) -> None:
    block = simulate_counts(GENES, min(cells, SIMULATED_CELLS), DEPTH)
    counts = sparse.hstack([block] * -(-cells // SIMULATED_CELLS), format="csc")[:, :cells]
    thread_counts = [count for count in THREAD_COUNTS if count <= cpu_count()]
    max_threads = thread_counts[-1]
    if max_threads == 1:
        sys.exit("this benchmark needs at least 2 CPUs")
    print(f"{GENES:,} x {cells:,}, {counts.nnz / 1e6:.0f} M non-zeros, k = {RANK}, {rml.instruction_set()}")
    print(f"{cpu_count()} CPUs on {cpu_count(only_physical_cores=True)} physical cores\n")
    titles = ["ms, threads =", *map(str, thread_counts), f"{max_threads} against 2", "Serial fraction"]
    print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
    for label, call in build_calls(counts).items():
        times = []
        for threads in thread_counts:
            with rml.options(threads=threads):
                times.append(measure_min_time(call, MIN_TOTAL_SECONDS))
        serial_fraction = (max_threads * times[-1] / times[0] - 1) / (max_threads - 1)
        columns = " | ".join(f"{1000 * seconds:.0f}" for seconds in times)
        print(f"| {label} | {columns} | {times[1] / times[-1]:.1f}x | {serial_fraction:.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40_000)
