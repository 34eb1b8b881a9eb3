"""The cost of factor graphs, relative to `nmf` of each input alone.

python -m factor_graphs [--threads 1] [--cells 5000] [--no-memory]

With one thread the times are CPU seconds, which other load affects less.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from support.inputs import simulate_counts

import rcppml_py as rml

RANK, ITERATION_COUNT, SKIPPED_ITERATIONS = 10, 24, 4
MAX_ITERATION_RATIO = 1.3
MEMORY_SCRIPT = """
import sys, rcppml_py as rml
from support.timing import read_status_bytes
before = read_status_bytes("VmRSS")
paths = dict(zip("ab", sys.argv[2:]))
rml.nmf(paths, 10, loss="poisson", maxit=2, tol=0, seed=1, streaming=sys.argv[1] == "True")
print(read_status_bytes("VmHWM") - before)
"""


def measure_iterations(clock: Callable[[], float], data: Any, loss: Any) -> Any:
    """The time of each iteration after the first few."""
    times: list[float] = []
    rml.nmf(
        data,
        RANK,
        loss=loss,
        maxit=ITERATION_COUNT,
        tol=0,
        seed=1,
        on_iteration=lambda *_: times.append(clock()),
    )
    return np.diff(times[SKIPPED_ITERATIONS - 1 :])


def measure_call(clock: Callable[[], float], function: Callable[[], object]) -> float:
    start_time = clock()
    function()
    return clock() - start_time


def report_times(cell_count: int, threads: int) -> None:
    clock = time.process_time if threads == 1 else time.perf_counter
    counts = simulate_counts(12_000, cell_count, 2000).tocsr()
    protein_counts = counts[np.argsort(counts.sum(axis=1))[-100:]].toarray()
    matrices = {
        "rna": counts[:4000].tocsc(),
        "peaks": counts[4000:].tocsc(),
        "protein": np.log1p(protein_counts),
    }
    print("| Case | Graph, ms | `nmf`, ms | Ratio | Target |\n|---|---|---|---|---|")

    def report(label: str, seconds: float, baseline: float, target: float) -> None:
        status = ", missed" if seconds > target * baseline else ""
        times = f"{1e3 * seconds:.1f} | {1e3 * baseline:.1f} | {seconds / baseline:.2f}"
        print(f"| {label} | {times} | {target:g}{status} |", flush=True)

    node, options = rml.factor_input(matrices["rna"]), {"maxit": ITERATION_COUNT, "tol": 0, "seed": 1}
    net = rml.factor_net(node, rml.nmf_layer(node, RANK), rml.factor_config(**options))
    calls = partial(rml.fit, net), partial(rml.nmf, matrices["rna"], RANK, **options)
    graph_time, nmf_time = np.min([[measure_call(clock, call) for call in calls] for _ in range(5)], axis=0)
    report("One layer, the whole fit", graph_time, nmf_time, 1.05)
    for losses in [
        {"rna": "mse", "protein": "mse"},
        {"rna": "mse", "peaks": "mse"},
        {"rna": "poisson", "protein": "mse"},
        {"rna": "poisson", "peaks": "poisson"},
        {"rna": "gp", "peaks": "gp"},
        {"rna": "nb", "protein": "mse"},
        {"rna": "nb", "peaks": "nb"},
    ]:
        fits = [({name: matrices[name] for name in losses}, losses)]
        fits += [(matrices[name], loss) for name, loss in losses.items()]
        # Interleaving the fits and taking each iteration's minimum reduces the effect of other load.
        times = [[measure_iterations(clock, *fit) for fit in fits] for _ in range(3)]
        joint, *separate = np.min(times, axis=0).mean(axis=1)
        label = " + ".join(f"{name} {loss}" for name, loss in losses.items())
        report(f"{label}, an iteration", joint, sum(separate), MAX_ITERATION_RATIO)


def report_memory() -> None:
    shape = 20_000, 20_000
    with tempfile.TemporaryDirectory() as directory:
        paths, stored_count = [Path(directory, f"{name}.spz") for name in "ab"], 0
        for seed, path in enumerate(paths):
            matrix = simulate_counts(*shape, 500, seed=seed)
            rml.st_write(matrix, path, include_transpose=True)
            stored_count += matrix.nnz
        sizes = f"{stored_count:,} non-zeros, {16e-6 * np.prod(shape):.0f} MB if dense"
        print(f"\nTwo {shape[0]} x {shape[1]} inputs: {sizes}")
        for is_streamed in (False, True):
            command = [sys.executable, "-c", MEMORY_SCRIPT, str(is_streamed), *map(str, paths)]
            byte_count = int(subprocess.run(command, capture_output=True, check=True).stdout)
            print(f"Peak memory {'streamed' if is_streamed else 'in memory'}: {byte_count / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--cells", type=int, default=5000)
    parser.add_argument("--no-memory", action="store_true")
    arguments = parser.parse_args()
    with rml.options(threads=arguments.threads):
        report_times(arguments.cells, arguments.threads)
    if not arguments.no_memory:
        report_memory()


if __name__ == "__main__":
    main()
