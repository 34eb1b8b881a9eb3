"""Time and memory against rank, cells and threads: ``python -m scaling.in_memory`` (Linux)."""

import multiprocessing
import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from support.timing import read_status_bytes

import rcppml_py as rml

RANKS = (2, 7, 20, 50, 100)


def tile_pbmc3k(copies: int) -> Any:
    return sparse.hstack([sparse.csc_array(rml.data("pbmc3k"))] * copies, format="csc")


def measure_iteration(counts: Any, k: int, loss: str, threads: int = 2) -> float:
    """The median of five iterations, after the first two."""
    timestamps: list[float] = []
    options = {"loss": loss, "seed": 1, "tol": 0, "maxit": 7, "threads": threads}
    rml.nmf(counts, k, on_iteration=lambda *_: timestamps.append(time.perf_counter()), **options)
    return float(np.median(np.diff(timestamps[1:])))


def run_in_subprocess(*arguments: Any) -> tuple[int, int]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(measure_added_memory, arguments)


def report_cell_and_thread_scaling() -> None:
    few, many = tile_pbmc3k(1), tile_pbmc3k(10)
    print("\n| Call | Ten times the cells: time | Memory | Two threads against one |\n" + "|---" * 4 + "|")
    for loss, k in (("mse", 8), ("gp", 8), ("gp", 20), ("nb", 8)):
        # Interleaving the runs and taking the minimum reduces the effect of other load.
        settings = [(few, 2), (many, 2), (many, 1)]
        rounds = [[measure_iteration(data, k, loss, threads) for data, threads in settings] for _ in range(3)]
        small, large, single_threaded = np.min(rounds, axis=0)
        memory = run_in_subprocess(k, {"loss": loss}, 10)[0] / run_in_subprocess(k, {"loss": loss})[0]
        print(
            f"| {loss}, k = {k} | {large / small:.1f}x | {memory:.1f}x | {single_threaded / large:.2f}x |",
            flush=True,
        )


def measure_added_memory(k: int, arguments: dict[str, Any], copies: int = 1) -> tuple[int, int]:
    """The increase in peak RSS during a fit, and its budget: 36 bytes per non-zero + 20 x the factors."""
    counts = tile_pbmc3k(copies)
    Path("/proc/self/clear_refs").write_text("5")
    before = read_status_bytes("VmRSS")
    model = rml.nmf(counts, k, seed=1, maxit=4, **arguments)
    return read_status_bytes("VmHWM") - before, 36 * counts.nnz + 20 * (model.w.nbytes + model.h.nbytes)


def main() -> None:
    counts = rml.data("pbmc3k")
    print("| ms per iteration, k = |", " | ".join(map(str, RANKS)), "|\n|---" + "|---" * len(RANKS) + "|")
    for loss in ("mse", "gp", "nb"):
        times = [measure_iteration(counts, k, loss) for k in RANKS]
        print(f"| {loss} |", " | ".join(f"{1000 * seconds:.0f}" for seconds in times), "|", flush=True)
    print("\n| Fit | MB added | Budget |\n|---|---|---|")
    for k, arguments in [
        (8, {"loss": "mse"}),
        (8, {"loss": "nb", "zi": "row"}),
        (1, {"loss": "gp", "zi": "col", "precision": "float64"}),
        (50, {"loss": "nb", "zi": "row"}),
    ]:
        added, budget = run_in_subprocess(k, arguments)
        settings = ", ".join(f'{name}="{value}"' for name, value in arguments.items())
        print(f"| k = {k}, `{settings}` | {added / 1e6:.0f} | {budget / 1e6:.0f} |")


if __name__ == "__main__":
    main()
    report_cell_and_thread_scaling()
