"""Fits from disk: ``python -m scaling.streaming [directory]`` (Linux).

The files, about 1 GB, are retained in `directory` if it is specified.
"""

import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scaling.in_memory import measure_iteration
from support.inputs import simulate_count_blocks
from support.timing import read_status_bytes

import rcppml_py as rml

GENES, DEPTH, RANK, ITERATIONS = 20_000, 1130, 16, 4
SIZES = 20_000, 60_000, 200_000


def write_counts(directory: Path, cells: int, has_transpose: bool = True) -> Path:
    path = directory / f"{cells}-{has_transpose}.spz"
    if not path.exists():
        with rml.st_writer(path, include_transpose=has_transpose) as writer:
            if has_transpose:
                for block in simulate_count_blocks(GENES, cells, DEPTH):
                    writer.write(block)
            else:
                rml.st_map_chunks(write_counts(directory, cells), lambda chunk, *_: writer.write(chunk))
    return path


def measure_per_iteration(
    data: Any, read_counters: Callable[[], Any] = time.perf_counter, **options: Any
) -> tuple[Any, float]:
    """The increase of `read_counters()` per iteration after the second, and the final loss."""
    readings = []
    model = rml.nmf(
        data,
        RANK,
        loss="gp",
        seed=1,
        tol=0,
        maxit=ITERATIONS,
        on_iteration=lambda *_: readings.append(read_counters()),
        **options,
    )
    return (readings[-1] - readings[1]) / (ITERATIONS - 2), model.loss


def measure_fit(path: Path, streaming: bool) -> tuple[float, float, float, int]:
    start_time = time.perf_counter()
    seconds, loss = measure_per_iteration(path, streaming=streaming)
    return seconds, time.perf_counter() - start_time, loss, read_status_bytes("VmHWM")


@cache
def run_in_subprocess(path: Path, streaming: bool) -> tuple[float, float, float, int]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(measure_fit, (path, streaming))


def report_disk_fits(directory: Path) -> None:
    print(
        "| Cells | Non-zeros | Source | Seconds per iteration | Total seconds | Peak MB | Loss |\n"
        + "|---" * 7
        + "|"
    )
    for cells, has_transpose, streaming in [
        *((cells, True, streaming) for cells in SIZES for streaming in (False, True)),
        (200_000, False, True),
    ]:
        path = write_counts(directory, cells, has_transpose)
        seconds, total_seconds, loss, peak = run_in_subprocess(path, streaming)
        source = "memory" if not streaming else "disk" if has_transpose else "disk, no transpose"
        columns = f"{seconds:.3g} | {total_seconds:.3g} | {peak / 1e6:.0f} | {loss:,.0f}"
        print(f"| {cells:,} | {rml.st_info(path).nnz / 1e6:.0f} M | {source} | {columns} |", flush=True)


def report_iteration_ratios(directory: Path) -> None:
    """The target is a ratio of at most 1.4. Each time is the minimum of an interleaved pair of fits."""
    streamed = rml.stream(write_counts(directory, SIZES[0]))
    sources = streamed.to_memory(), streamed
    print("\n| Loss | k | ms per iteration: in memory | From disk | Ratio |\n" + "|---" * 5 + "|")
    for loss, k in (("mse", 8), ("mse", RANK), ("gp", RANK), ("nb", RANK)):
        rounds = [[measure_iteration(data, k, loss, threads=0) for data in sources] for _ in range(2)]
        in_memory, from_disk = 1000 * np.min(rounds, axis=0)
        print(
            f"| {loss} | {k} | {in_memory:.0f} | {from_disk:.0f} | {from_disk / in_memory:.2f} |", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(sys.argv[1] if len(sys.argv) > 1 else temporary_directory)
        report_iteration_ratios(directory)
        report_disk_fits(directory)
