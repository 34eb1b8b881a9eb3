"""The CPU time of `read_matrix` on text tables of 20,000 x 2,000, relative to `pandas.read_csv`."""

import argparse
import csv
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rcppml_py as rml

MAX_RATIO = 1.5
BLOCK_SHAPE, BLOCK_COUNT = (100, 2000), 200


def build_cases() -> dict[str, tuple[pd.DataFrame, dict[str, Any]]]:
    """A row block of each table, and the arguments of `to_csv`."""
    rng = np.random.default_rng(0)
    genes, samples = [f"g{i}" for i in range(BLOCK_SHAPE[0])], [f"s{j}" for j in range(BLOCK_SHAPE[1])]
    counts = pd.DataFrame(rng.poisson(0.3, BLOCK_SHAPE), genes, samples)
    reals = pd.DataFrame(rng.gamma(1, 1, BLOCK_SHAPE), genes, samples)
    return {
        "UMI counts": (counts, {}),
        "bulk counts, tabs": (counts + rng.negative_binomial(1, 0.01, BLOCK_SHAPE), {"sep": "\t"}),
        "counts, spaces": (counts, {"sep": " "}),
        "quoted taxonomy": (counts.assign(taxonomy="k__A, p__B"), {"quoting": csv.QUOTE_NONNUMERIC}),
        "all fields quoted": (counts, {"quoting": csv.QUOTE_ALL}),
        "two decimals, missing values": (reals.round(2).mask(counts > 1), {}),
        "decimal commas": (reals.round(2), {"sep": ";", "decimal": ","}),
        "full precision": (reals, {}),
    }


def measure_cpu_seconds(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeat_count, ratios = parser.parse_args().repeats, []
    print("| Table | pandas, s | `read_matrix`, s | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory, rml.options(threads=1):
        path = Path(directory) / "table.txt"
        for name, (block, options) in build_cases().items():
            header, *lines = block.to_csv(lineterminator="\n", **options).splitlines(keepends=True)
            with path.open("w") as file:
                file.writelines([header, *lines * BLOCK_COUNT])
            read_options = {key: value for key, value in options.items() if key != "quoting"}
            readers = partial(pd.read_csv, path, index_col=0, **read_options), partial(rml.read_matrix, path)
            seconds = [list(map(measure_cpu_seconds, readers)) for _ in range(repeat_count)]
            baseline, candidate = np.min(seconds, axis=0)
            ratios.append(candidate / baseline)
            print(f"| {name} | {baseline:.2f} | {candidate:.2f} | {ratios[-1]:.2f} |", flush=True)
    if max(ratios) > MAX_RATIO:
        sys.exit(f"the maximum ratio, {max(ratios):.2f}, exceeds the target of {MAX_RATIO}")


if __name__ == "__main__":
    main()
