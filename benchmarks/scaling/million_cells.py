"""A negative-binomial fit from disk: ``python -m scaling.million_cells [cells] [directory]`` (Linux).

A million cells have 10^9 non-zeros. Their file of 1.5 GB is kept in `directory` and reused. The fit
writes up to 6 GB to the temporary directory.
"""

import argparse
import multiprocessing
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from support.inputs import simulate_count_blocks
from support.timing import read_status_bytes

import rcppml_py as rml

GENES, DEPTH, RANK, SIMULATED_CELLS = 20_000, 1120, 10, 20_000


def write_counts(path: Path, cells: int) -> None:
    """Repeats the simulated cells, since simulating costs more than writing."""
    blocks = cycle(simulate_count_blocks(GENES, min(cells, SIMULATED_CELLS), DEPTH))
    with rml.st_writer(path, include_transpose=True) as writer:
        while cells:
            block = next(blocks)[:, :cells]
            writer.write(block)
            cells -= block.shape[1]


def report_fit(path: Path, maxit: int | None) -> None:
    timestamps = [time.perf_counter()]

    def report_iteration(iteration: int, loss: float, _: float) -> None:
        timestamps.append(time.perf_counter())
        peak = read_status_bytes("VmHWM") / 1e6
        print(
            f"| {iteration} | {timestamps[-1] - timestamps[0]:.1f} | {peak:.0f} | {loss:,.0f} |", flush=True
        )

    print("| Iteration | Seconds | Peak MB | Loss |\n|---|---|---|---|")
    model = rml.nmf(path, RANK, loss="nb", seed=1, maxit=maxit, streaming=True, on_iteration=report_iteration)
    print(
        f"\n{time.perf_counter() - timestamps[0]:.1f} s ({time.process_time():.1f} s of CPU) for",
        f"{model.iter} iterations{'' if model.converged else ', not converged'};",
        f"median iteration {np.median(np.diff(timestamps)):.2f} s;",
        f"peak resident memory {read_status_bytes('VmHWM') / 1e6:.0f} MB",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", type=int, nargs="?", default=1_000_000)
    parser.add_argument("directory", type=Path, nargs="?", default=Path(tempfile.gettempdir()))
    parser.add_argument("--maxit", type=int, help="by default that of nmf")
    arguments = parser.parse_args()
    path = arguments.directory / f"simulated-{arguments.cells}-cells.spz"
    if not path.exists():
        # A separate process keeps the writer out of the peak memory.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(write_counts, (path, arguments.cells))
    print(f"{GENES:,} x {arguments.cells:,}, {rml.st_info(path).nnz:,} non-zeros, nb, k = {RANK}\n")
    report_fit(path, arguments.maxit)


if __name__ == "__main__":
    main()
