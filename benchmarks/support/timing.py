"""Timing, running R, and printing result tables."""

import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import rcppml_py as rml

_MIN_TOTAL_SECONDS = 0.7


def time_call[T](function: Callable[[], T]) -> tuple[float, T]:
    start_time = time.perf_counter()
    result = function()
    return time.perf_counter() - start_time, result


def measure_median_time(function: Callable[[], object], repeats: int = 7) -> float:
    return statistics.median(time_call(function)[0] for _ in range(repeats))


def measure_min_time(function: Callable[[], object], min_total_seconds: float = _MIN_TOTAL_SECONDS) -> float:
    times = [time_call(function)[0]]
    while sum(times) < min_total_seconds:
        times.append(time_call(function)[0])
    return min(times)


def read_status_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def run_r(matrix: Any, package: str, code: str) -> list[float] | None:
    """The numbers that R code prints, with the matrix as A; None if R or the package is missing."""
    if not shutil.which("Rscript"):
        return None
    columns = sparse.csc_array(matrix)
    with tempfile.TemporaryDirectory() as directory:
        for name, array in (("i", columns.indices), ("p", columns.indptr), ("x", columns.data)):
            array.astype(np.float64).tofile(Path(directory, name))
        Path(directory, "run.R").write_text(f"""
            if (!require({package})) quit()
            library(Matrix)
            part <- function(name) readBin(name, "double", file.size(name) / 8)
            A <- sparseMatrix(part("i") + 1, p = part("p"), x = part("x"), dims = c{columns.shape})
            {"" if sparse.issparse(matrix) else "A <- as.matrix(A)"}
            {code}""")
        result = subprocess.run(["Rscript", "run.R"], cwd=directory, capture_output=True, check=True)
    return [float(word) for word in result.stdout.split()] or None


def build_r_timing_code(call: str) -> str:
    """R code that times `call` as `measure_min_time` does, and prints the result."""
    once = f"began <- Sys.time(); {call}; times <- c(times, as.double(Sys.time() - began, units = 'secs'))"
    return f"times <- c(); while (sum(times) < {_MIN_TOTAL_SECONDS}) {{ {once} }}; cat(min(times))"


def print_header() -> None:
    print(f"Kernels: {rml.instruction_set()}\n")
    print("| Case | Seconds | Baseline | Baseline seconds | Ratio | Target |\n|---|---|---|---|---|---|")


def print_row(label: str, seconds: float, baseline: str, baseline_seconds: float, target: float) -> None:
    ratio = baseline_seconds / seconds
    status = "" if ratio >= target else ", missed"
    print(
        f"| {label} | {seconds:.3g} | {baseline} | {baseline_seconds:.3g} |",
        f"{ratio:.1f}x | {target:g}x{status} |",
        flush=True,
    )
