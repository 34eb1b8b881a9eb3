"""Times hold-outs and rank searches beside 0.2.1: ``python -m scaling.holdouts --baseline PATH``.

Each measurement runs in a separate process, and reports CPU seconds on one thread.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from suite.regressions import BENCHMARK_DIRECTORY, parse_installation

import rcppml_py as rml

SECTIONS = ("scaling", "searches", "choices")


def time_nmf(data: Any, k: Any, **options: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = rml.nmf(data, k, **{"seed": 1, "threads": 1, **options})
    return time.process_time() - start, result


def measure_scaling(loss: str) -> list[float]:
    """The seconds at 4,000 and at 40,000 rows and columns, with 60 non-zeros per column."""
    rng, seconds = np.random.default_rng(0), []
    for size in (4000, 40_000):
        indices = rng.integers(size, size=60 * size), np.repeat(np.arange(size), 60)
        data = sparse.csc_array((1.0 + rng.poisson(1, 60 * size), indices), shape=(size, size))
        options = {"loss": loss, "test_fraction": 0.1, "maxit": 3, "patience": 0}
        if loss == "poisson":  # under its name in 0.2.1
            options |= {"loss": "gp", "dispersion": "none"}
        seconds.append(min(time_nmf(data, 8, **options)[0] for _ in range(3 if size == 4000 else 1)))
    return seconds


def measure_search(name: str, loss: str, k: Any, seed: int) -> tuple[float, int]:
    seconds, result = time_nmf(rml.data(name), k, loss=loss, seed=seed)
    return seconds, len(result.d) if k == "auto" else result.best_k


def count_correct_choices(loss: str, shape: list[int], rank: int, mean: float, concentration: float) -> int:
    """Of 20 matrices with a planted rank."""
    count = 0
    for seed in range(1, 21):
        rng = np.random.default_rng(seed)
        mu = rng.gamma(concentration, size=(shape[0], rank)) @ rng.gamma(concentration, size=(rank, shape[1]))
        mu *= mean / mu.mean()
        if loss == "mse":
            data = rng.normal(mu, 0.7 * mean)
        else:
            data = rng.poisson(rng.gamma(3, mu / 3) if loss == "nb" else mu)
        count += time_nmf(data, range(rank - 2, rank + 4), loss=loss, seed=seed)[1].best_k == rank
    return count


def measure_both(baseline: Path, function: Any, *arguments: Any) -> list[Any]:
    """The function's results in the baseline and in the importable installation."""
    command = [sys.executable, "-m", "scaling.holdouts", "--call", json.dumps([function.__name__, arguments])]
    return [
        json.loads(
            subprocess.check_output(
                command,
                cwd=BENCHMARK_DIRECTORY,
                env=os.environ | {"PYTHONPATH": str(path), "OPENBLAS_NUM_THREADS": "1"},
            )
        )
        for path in (baseline, Path(rml.__file__).parents[1])
    ]


def report_scaling(baseline: Path, losses: list[str]) -> None:
    print("\n| Loss | Baseline s | Growth | Candidate s | Growth (target: 20) |\n|---|---|---|---|---|")
    for loss in (loss for loss in losses if loss != "nb"):
        results = measure_both(baseline, measure_scaling, loss)
        cells = (f"{small:.3f}, {large:.2f} | {large / small:.0f}" for small, large in results)
        print(f"| {loss} | {' | '.join(cells)} |", flush=True)


def report_searches(baseline: Path, losses: list[str], seed_count: int) -> None:
    print(
        "\n| Data | Loss | k | Seed | Baseline s, rank | Candidate s, rank | Speed-up (target on pbmc3k: 3) |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, k in (("hawaiibirds", "auto"), ("pbmc3k", [4, 8, 12]), ("pbmc3k", "auto")):
        for loss in (loss for loss in losses if loss != "poisson"):
            for seed in range(1, seed_count + 1):
                results = measure_both(baseline, measure_search, name, loss, k, seed)
                cells = " | ".join(f"{seconds:.2f}, {rank}" for seconds, rank in results)
                ratio = results[0][0] / results[1][0]
                print(f"| {name} | {loss} | {k} | {seed} | {cells} | {ratio:.1f} |", flush=True)


def report_choices(baseline: Path, losses: list[str]) -> None:
    print("\n| Loss | Planted rank | Baseline, correct of 20 | Candidate |\n|---|---|---|---|")
    for loss in (loss for loss in losses if loss != "poisson"):
        for design in (((150, 100), 5, 3, 0.5), ((400, 300), 10, 0.4, 0.15)):
            old_count, new_count = measure_both(baseline, count_correct_choices, loss, *design)
            print(f"| {loss} | {design[1]} | {old_count} | {new_count} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--baseline", type=parse_installation, help="directory with a built rcppml_py")
    mode.add_argument("--call", type=json.loads, help=argparse.SUPPRESS)
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--losses", nargs="+", default=["mse", "poisson", "gp", "nb"])
    parser.add_argument("--seeds", type=int, default=1, help="for each search; default: %(default)s")
    arguments = parser.parse_args()
    if arguments.call:
        warnings.simplefilter("ignore")
        name, call_arguments = arguments.call
        print(json.dumps(globals()[name](*call_arguments)))
        return
    if "scaling" in arguments.sections:
        report_scaling(arguments.baseline, arguments.losses)
    if "searches" in arguments.sections:
        report_searches(arguments.baseline, arguments.losses, arguments.seeds)
    if "choices" in arguments.sections:
        report_choices(arguments.baseline, arguments.losses)


if __name__ == "__main__":
    main()
