"""Fits on 2 local Dask workers: ``python -m scaling.cluster [cell count ...]`` (Linux).

An iteration should cost at most 1.4 times one in memory on 2 threads. Its traffic and the client's memory
should not grow with the number of cells.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import psutil
from distributed import Client
from scipy import sparse
from support.inputs import simulate_count_blocks
from support.timing import read_status_bytes

import rcppml_py as rml

GENES, RANK, WORKERS, BLOCK_CELLS = 20_000, 16, 2, 10_000
WARM_UP_ITERATIONS, MAX_TIME_RATIO = 2, 1.4


def simulate_block(depth: float, block_id: tuple[int, int]) -> Any:
    """The counts of 10,000 cells, thinned differently in each block."""
    block = next(simulate_count_blocks(GENES, BLOCK_CELLS, depth / 0.9, block=BLOCK_CELLS))
    block.data[:] = np.random.default_rng(block_id[1]).binomial(block.data.astype(np.int32), 0.9)
    block.eliminate_zeros()
    return block


def measure_iterations(
    data: Any, loss: str, iteration_count: int, read_counters: Callable[[], list[float]]
) -> tuple[Any, float, float]:
    """The counters' mean increase in an iteration, the peak memory until the last one, and the loss."""
    readings, resident_bytes = [], []

    def record(*_: Any) -> None:
        readings.append([time.perf_counter(), *read_counters()])
        resident_bytes.append(read_status_bytes("VmHWM"))

    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    options = {"seed": 1, "tol": 0, "maxit": iteration_count, "threads": WORKERS, "on_iteration": record}
    model = rml.nmf(data, RANK, loss=loss, **options)
    return np.diff(readings[WARM_UP_ITERATIONS - 1 :], axis=0).mean(axis=0), resident_bytes[-1], model.loss


def measure_in_memory(cells: int, options: argparse.Namespace) -> list[tuple[Any, float, float]]:
    blocks = (simulate_block(options.depth, (0, index)) for index in range(cells // BLOCK_CELLS))
    counts = sparse.hstack(list(blocks), format="csc")
    return [
        measure_iterations(counts, loss, options.iterations, lambda: [time.process_time()])
        for loss in options.losses
    ]


def measure_on_cluster(cells: int, options: argparse.Namespace) -> list[tuple[Any, float, float]]:
    with Client(
        n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit=None
    ) as client:
        chunks = (GENES,), (BLOCK_CELLS,) * (cells // BLOCK_CELLS)
        counts = rml.stream(
            da.map_blocks(simulate_block, options.depth, chunks=chunks, meta=np.empty((0, 0)))
        )
        processes = [
            psutil.Process(),
            *(psutil.Process(nanny.pid) for nanny in client.cluster.workers.values()),
        ]

        def read_counters() -> list[float]:
            cpu_seconds = sum(sum(process.cpu_times()[:2]) for process in processes)
            return [cpu_seconds, psutil.net_io_counters(pernic=True)["lo"].bytes_recv]

        return [
            measure_iterations(counts, loss, options.iterations, read_counters) for loss in options.losses
        ]


def run_in_subprocess(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", type=int, nargs="*", default=[20_000, 200_000], help="multiples of 10,000")
    parser.add_argument("--depth", type=float, default=1130, help="the mean total count of a cell")
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--losses", nargs="+", default=["mse", "poisson", "gp", "nb"])
    options = parser.parse_args()
    print(
        f"| Cells | Loss | Seconds in memory | On the cluster | Ratio (target {MAX_TIME_RATIO}) | "
        "Ratio of CPU time | MB on the network | Client's peak MB |\n" + "|---" * 8 + "|"
    )
    for cells in options.cells:
        results = [
            run_in_subprocess(measure, cells, options) for measure in (measure_in_memory, measure_on_cluster)
        ]
        for loss, (memory, _, expected), (cluster, peak, actual) in zip(
            options.losses, *results, strict=True
        ):
            assert abs(actual / expected - 1) < 1e-4
            ratio, cpu_ratio = cluster[:2] / memory
            print(
                f"| {cells:,} | {loss} | {memory[0]:.3g} | {cluster[0]:.3g} |",
                f"{ratio:.2f}{', missed' if ratio > MAX_TIME_RATIO else ''} | {cpu_ratio:.2f} |",
                f"{cluster[2] / 1e6:.1f} | {peak / 1e6:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
