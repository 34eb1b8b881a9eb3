"""The cost of the zeros under nb, zi and Tweedie: ``python -m scaling.zero_terms --baseline PATH``.

PATH is a built checkout of release 0.2.1. Each case runs in a new process, and the minimum is reported.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from suite.regressions import BENCHMARK_DIRECTORY, parse_installation
from support.inputs import simulate_counts

RANK = 8
SMALL_SIZE, LARGE_SIZE, COLUMN_DEPTH = 4000, 40000, 60
TEN_ITERATIONS = {"tol": 0, "maxit": 10}


def load_counts(source: str | int) -> Any:
    """`source` is "pbmc3k", the path of a .npz file of CSC arrays, or the size of a simulated matrix."""
    import rcppml_py as rml

    if isinstance(source, int):
        return simulate_counts(source, source, COLUMN_DEPTH)
    if source == "pbmc3k":
        return sparse.csc_array(rml.data(source))
    arrays = np.load(source)
    return sparse.csc_array((arrays["data"], arrays["indices"], arrays["indptr"]), tuple(arrays["shape"]))


def time_fit(source: str | int, options: dict[str, Any], repeat_count: int) -> dict[str, float]:
    import rcppml_py as rml

    warnings.simplefilter("ignore")
    counts = load_counts(source)
    # With one thread, CPU time excludes the effect of other load.
    clock = time.process_time if options["threads"] == 1 else time.perf_counter
    calls, iterations, timestamps = [], [], []
    for _ in range(repeat_count):
        timestamps.clear()
        start = clock()
        rml.nmf(counts, RANK, seed=1, on_iteration=lambda *_: timestamps.append(clock()), **options)
        calls.append(clock() - start)
        iterations.append(np.median(np.diff(timestamps)))
    return {"call": min(calls), "iteration": float(min(iterations))}


def measure_in_subprocess(
    arguments: argparse.Namespace, installation: Path | None, source: str | int, **options: Any
) -> dict[str, float]:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": str(arguments.threads)}
    if installation:
        environment["PYTHONPATH"] = str(installation)
    request = json.dumps([source, options | {"threads": arguments.threads}, arguments.repeats])
    program = (
        "import json, sys, scaling.zero_terms as z; print(json.dumps(z.time_fit(*json.load(sys.stdin))))"
    )
    command = [sys.executable, "-c", program]
    return json.loads(
        subprocess.check_output(command, cwd=BENCHMARK_DIRECTORY, env=environment, input=request, text=True)
    )


def print_row(name: str, baseline: float, candidate: float, result: str, target: str) -> None:
    print(f"| {name} | {baseline:.3g} | {candidate:.3g} | {result} | {target} |", flush=True)


def report_targets(arguments: argparse.Namespace) -> None:
    measures = [partial(measure_in_subprocess, arguments, path) for path in (arguments.baseline, None)]

    def measure_both(key: str, source: str | int, **options: Any) -> np.ndarray:
        return np.array([measure(source, **options)[key] for measure in measures])

    def report_speedup(name: str, seconds: np.ndarray, target: str) -> None:
        print_row(f"{name}, s", *seconds, f"{seconds[0] / seconds[1]:.2f}x", target)

    print("| Work | Baseline | Candidate | Speed-up | Target |\n" + "|---" * 5 + "|")
    for source in ["pbmc3k", *map(str, arguments.counts)]:
        name = Path(source).stem
        nb = [measure(source, loss="nb", **TEN_ITERATIONS) for measure in measures]
        poisson = measure_both("iteration", source, loss="gp", dispersion="none", **TEN_ITERATIONS)
        ratios = np.array([seconds["iteration"] for seconds in nb]) / poisson
        print_row(f"{name}: nb iteration / Poisson iteration", *ratios, "", "at most 1.8")
        report_speedup(f"{name}: nb, 10 iterations", np.array([seconds["call"] for seconds in nb]), "2.1x")
    for loss in ("nb", "gp"):
        report_speedup(f"{loss}, default call", measure_both("call", "pbmc3k", loss=loss), "1x")
        for zi in ("row", "col"):
            seconds = measure_both("iteration", "pbmc3k", loss=loss, zi=zi, tol=0, maxit=4)
            report_speedup(f'{loss}, zi="{zi}", iteration', seconds, "2x")
    report_speedup("Tweedie, iteration", measure_both("iteration", "pbmc3k", loss="tweedie", maxit=3), "")
    small, large = (measure_both("call", n, loss="nb", **TEN_ITERATIONS) for n in (SMALL_SIZE, LARGE_SIZE))
    print_row("nb, time at 10x the rows, columns and non-zeros", *(large / small), "", "at most 20")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--baseline", type=parse_installation, required=True, help="directory with a built rcppml_py")
    add("--counts", type=os.path.abspath, nargs="*", default=[], help=".npz files of further CSC matrices")
    add("--repeats", type=int, default=3, help="default: %(default)s")
    add("--threads", type=int, default=2, help="default: %(default)s")
    report_targets(parser.parse_args())


if __name__ == "__main__":
    main()
