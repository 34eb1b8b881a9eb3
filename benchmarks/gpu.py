"""Times whole GPU fits from a SciPy matrix: ``python benchmarks/gpu.py [--cpu] [NAME...]``.

It needs CuPy, which simulates the counts and measures the bandwidths. A fit's floor is the time to upload
the matrix once from pinned memory and read it from device memory in each half-step, at 8 bytes per non-zero.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import cupy
import cupyx
import numpy as np
from scipy import sparse

import rcppml_py as rml

ITERATION_COUNT = 20
BYTES_PER_NONZERO = 8
PROGRAM_COUNT = 24
DISPERSION = 0.3


@dataclass(frozen=True)
class Case:
    name: str
    shape: tuple[int, int]
    nonzero_count: float
    target: str
    arguments: dict[str, Any] = field(default_factory=dict)
    repeat_count: int = 5


CASES = [
    Case("mse-k20", (5_000, 40_000), 33e6, "0.14 s", {"k": 20}),
    Case("mse-k64", (13_714, 10_000), 8.3e6, "0.09 s", {"k": 64}),
    Case(
        "mse-k64-holdout", (13_714, 10_000), 8.3e6, "0.12 s", {"k": 64, "test_fraction": 0.1, "patience": 20}
    ),
    Case("poisson-k16", (13_714, 40_000), 33e6, "CPU / 10", {"k": 16, "loss": "poisson"}),
    Case("nb-k16", (13_714, 40_000), 33e6, "CPU / 10", {"k": 16, "loss": "nb"}),
    Case("nb-k32-million", (20_000, 1_000_000), 1e9, "10 s", {"k": 32, "loss": "nb"}, repeat_count=1),
]

# Inverts the negative binomial's distribution function.
draw_counts = cupy.ElementwiseKernel(
    "float32 mean, float32 uniform, float32 dispersion",
    "float32 count",
    """
    const float size = 1 / dispersion, ratio = mean / (mean + size);
    float probability = expf(-size * log1pf(mean * dispersion)), remainder = uniform - probability;
    for (count = 0; remainder > 0 && probability > 1e-20f; remainder -= probability) {
      probability *= ratio * (size + count) / (count + 1);
      count += 1;
    }
    """,
    "draw_counts",
)


@lru_cache(maxsize=1)
def simulate_counts(shape: tuple[int, int], nonzero_count: float) -> Any:
    """Genes by cells, in CSC format. Genes' totals span several orders of magnitude."""
    gene_count, cell_count = shape
    random = np.random.default_rng(0)
    programs = random.gamma(0.5, size=(PROGRAM_COUNT, gene_count)) * random.lognormal(0, 1.8, gene_count)
    usages = random.gamma(0.2, size=(cell_count, PROGRAM_COUNT)) + 0.01
    usages *= random.lognormal(0, 0.4, (cell_count, 1)) / usages.sum(axis=1, keepdims=True)
    programs, usages = cupy.asarray(programs, "float32"), cupy.asarray(usages, "float32")

    sample, depth = usages[:2000] @ programs, 1.0
    for _ in range(40):
        density = float((1 - (1 + DISPERSION * depth * sample) ** (-1 / DISPERSION)).mean())
        depth *= nonzero_count / (gene_count * cell_count) / density

    generator, block_size = cupy.random.default_rng(0), 2**28 // gene_count
    lengths, indices, values = [np.zeros(1, np.int64)], [], []
    for first in range(0, cell_count, block_size):
        means = depth * usages[first : first + block_size] @ programs
        counts = draw_counts(means, generator.random(means.shape, dtype="float32"), DISPERSION)
        positions = cupy.flatnonzero(counts)
        lengths.append(cupy.count_nonzero(counts, axis=1).get())
        indices.append((positions % gene_count).astype("int32").get())
        values.append(counts.ravel()[positions].get())
    start = np.concatenate(lengths).cumsum().astype(np.int32)
    return sparse.csc_array((np.concatenate(values), np.concatenate(indices), start), shape=shape)


def measure_median_seconds(call: Callable[[], object], repeat_count: int) -> float:
    """After one warm-up call."""
    seconds = []
    for _ in range(repeat_count + 1):
        start = time.perf_counter()
        call()
        cupy.cuda.Device().synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def measure_bandwidths() -> tuple[float, float]:
    """Bytes per second from pinned host memory, and of reads plus writes in device memory."""
    host = cupyx.empty_pinned(2**28, "uint8")
    source, destination = cupy.empty(2**30, "uint8"), cupy.empty(2**30, "uint8")
    upload_seconds = measure_median_seconds(partial(source[: host.size].set, host), 5)
    copy_seconds = measure_median_seconds(partial(cupy.copyto, destination, source), 5)
    return host.size / upload_seconds, 2 * source.size / copy_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=[case.name for case in CASES], help="default: all")
    parser.add_argument("--cpu", action="store_true", help="also time the CPU, except on a million cells")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # no fit converges with tol=0
    upload_rate, memory_rate = measure_bandwidths()
    device_name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    print(f"{device_name}: upload {upload_rate / 1e9:.0f} GB/s, memory {memory_rate / 1e9:.0f} GB/s\n")
    print("| Case | Non-zeros | GPU, s | Floor, s | CPU, s | Target |\n|---|---|---|---|---|---|")
    for case in CASES:
        if options.names and case.name not in options.names:
            continue
        counts = simulate_counts(case.shape, case.nonzero_count)
        cupy.get_default_memory_pool().free_all_blocks()
        fit = partial(rml.nmf, counts, seed=1, tol=0, maxit=ITERATION_COUNT, **case.arguments)
        gpu = measure_median_seconds(partial(fit, resource="gpu"), case.repeat_count)
        times_cpu = options.cpu and case.repeat_count > 1
        cpu = f"{measure_median_seconds(partial(fit, resource='cpu'), 1):.2f}" if times_cpu else ""
        floor = BYTES_PER_NONZERO * counts.nnz * (1 / upload_rate + 2 * ITERATION_COUNT / memory_rate)
        print(
            f"| {case.name} | {counts.nnz:,} | {gpu:.3f} | {floor:.3f} | {cpu} | {case.target} |", flush=True
        )


if __name__ == "__main__":
    main()
