"""Default calls and their iterations on pbmc3k: ``python -m suite.default_fits``."""

import statistics
import time
from functools import partial
from typing import Any

import numpy as np
from support.timing import time_call

import rcppml_py as rml

RANK, SEEDS = 8, range(1, 6)
LOSSES: dict[str, dict[str, Any]] = {
    "mse": {},
    "Poisson": {"loss": "gp", "dispersion": "none"},
    "gp": {"loss": "gp"},
    "nb": {"loss": "nb"},
}


def time_iteration(counts: Any, options: dict[str, Any]) -> float:
    """The median excludes the few iterations that are rolled back and repeated."""
    timestamps: list[float] = []
    rml.nmf(
        counts,
        RANK,
        seed=1,
        tol=0,
        maxit=30,
        on_iteration=lambda *_: timestamps.append(time.perf_counter()),
        **options,
    )
    return float(np.median(np.diff(timestamps)))


def main() -> None:
    counts = rml.data("pbmc3k")
    print("| Loss | Call, s | Iteration, ms |\n|---|---|---|")
    for name, options in LOSSES.items():
        seconds = statistics.mean(
            time_call(partial(rml.nmf, counts, RANK, seed=seed, **options))[0] for seed in SEEDS
        )
        print(f"| {name} | {seconds:.2f} | {1000 * time_iteration(counts, options):.1f} |")


if __name__ == "__main__":
    main()
