"""Gene programs against planted truth and cNMF, in CPU seconds on one thread.

python -m comparisons.programs [--facs pbmc_facs.npz] [--cnmf PYTHON] [section ...]

The .npz holds fastTopics' sorted cells: the CSC arrays, `shape` and `labels`. PYTHON is the interpreter of an
environment that has cNMF.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, roc_auc_score

import rcppml_py as rml

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
import planted_programs as truth

SEEDS = 1, 2, 3


def print_result(label: str, values: Any, target: str = "") -> None:
    print(
        f"| {label} | {', '.join(f'{value:.4g}' for value in np.atleast_1d(values))} | {target} |", flush=True
    )


def measure_cpu_time(function: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        start_time = time.process_time()
        result = function()
        times.append(time.process_time() - start_time)
    return min(times), result


def run_cnmf(python: str, counts: Any, k: int) -> tuple[float, Any]:
    """The CPU seconds and the usages."""
    worker = Path(__file__).parents[1] / "support" / "cnmf_worker.py"
    with tempfile.TemporaryDirectory() as directory:
        counts_path, result_path = Path(directory, "counts.npz"), Path(directory, "result.npz")
        sparse.save_npz(counts_path, counts, compressed=False)
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, worker, counts_path, str(k), result_path]
        subprocess.run(command, env=environment, capture_output=True, check=True)
        with np.load(result_path) as result:
            return float(result["seconds"]), result["usage"]


def measure_facs(arguments: argparse.Namespace) -> None:
    if not arguments.facs:
        return
    file = np.load(arguments.facs)
    counts = sparse.csc_array((file["data"], file["indices"], file["indptr"]), file["shape"], dtype=float)
    seconds, model = measure_cpu_time(partial(rml.find_programs, counts, 6))
    score = partial(adjusted_rand_score, file["labels"])
    print_result("FACS: seconds", seconds)
    print_result("FACS: adjusted Rand index", score(truth.compute_usage(model).argmax(axis=1)), ">= 0.92")
    if arguments.cnmf:
        baseline_seconds, usage = run_cnmf(arguments.cnmf, counts, 6)
        print_result(
            "FACS, cNMF: seconds; adjusted Rand index", [baseline_seconds, score(usage.argmax(axis=1))]
        )
        print_result("FACS: speed relative to cNMF", baseline_seconds / seconds, ">= 20")
    calls = model.find_markers, partial(rml.nmf, k=6, loss="nb", seed=1), model.estimate_usage
    print_result(
        "FACS: seconds of find_markers; one nb fit; estimate_usage",
        [measure_cpu_time(partial(call, counts), 1)[0] for call in calls],
        "first <= second",
    )


def measure_planted(arguments: argparse.Namespace) -> None:
    rows = []
    for seed in SEEDS:
        planted, k = truth.simulate_programs(seed), truth.IDENTITY_COUNT + truth.ACTIVITY_COUNT
        model = rml.find_programs(planted.counts, k)
        usages = {"": truth.compute_usage(model)}
        if arguments.cnmf:
            usages["cNMF, "] = run_cnmf(arguments.cnmf, planted.counts, k)[1]
        row = {}
        for name, usage in usages.items():
            identity, activity = np.split(truth.match_usages(planted.usage, usage)[1], [truth.IDENTITY_COUNT])
            row[f"{name}minimum r of identity", ">= 0.93"] = identity.min()
            row[f"{name}minimum r of activity", ">= 0.80"] = activity.min()
        labels = (
            ("top-50 precision", ">= 0.92"),
            ("markers called, of 400", ">= 300"),
            ("false fraction", "<= 0.05"),
        )
        row |= zip(
            labels, truth.score_markers(planted, model, model.find_markers(planted.counts)), strict=True
        )
        reference = rml.NMFModel(planted.w, np.ones(k), planted.usage.T)
        estimate = reference.estimate_usage(planted.counts)
        is_covered = (estimate.lower <= planted.usage) & (planted.usage <= estimate.upper)
        row["coverage, given the planted w", "0.92 to 0.98"] = is_covered.mean(axis=None)
        row["mean width", "<= 0.12"] = (estimate.upper - estimate.lower).mean(axis=None)
        is_omitted = planted.cell_types == 4
        misfit = (
            rml.find_programs(planted.counts[:, ~is_omitted], k - 1).estimate_usage(planted.counts).misfit
        )
        row["AUC of misfit for an omitted type", ">= 0.95"] = roc_auc_score(is_omitted, misfit)
        rows.append(row)
    for label, target in rows[0]:
        print_result(f"Planted: {label}", [row[label, target] for row in rows], target)


def measure_ranks(arguments: argparse.Namespace) -> None:
    ranks = [rml.find_programs(truth.simulate_programs(seed).counts, range(6, 11)).dim[2] for seed in SEEDS]
    print_result("Planted: rank from 6 to 10", ranks, "8 in 2 of 3")


def measure_null(arguments: argparse.Namespace) -> None:
    matrices = [truth.simulate_programs(seed, fold_change=1).counts for seed in SEEDS]
    models = [rml.find_programs(counts, 4) for counts in matrices]
    print_result("Rank 1, k = 4: minimum support", [model.support.min() for model in models], "< 0.8")
    tables = map(rml.find_markers, models, matrices)
    print_result("Rank 1, k = 4: markers called", [(table["fdr"] < 0.05).sum() for table in tables], "<= 3")


def measure_pbmc3k(arguments: argparse.Namespace) -> None:
    counts = rml.data("pbmc3k")
    models = [rml.find_programs(counts, 8, seed=seed) for seed in SEEDS]
    pairs = combinations(map(truth.compute_usage, models), 2)
    print_result(
        "pbmc3k: minimum r between seeds",
        min(truth.match_usages(*pair)[1].min() for pair in pairs),
        ">= 0.95",
    )
    features = models[0].find_markers(counts).groupby("factor").head(10)["feature"].to_numpy()
    types = pd.get_dummies(counts.attrs["cell_type"]).to_numpy(float)
    inside, depths = np.asarray(counts[features] @ types), np.asarray(counts.sum(axis=0)) @ types
    outside = (inside.sum(axis=1, keepdims=True) - inside) / (depths.sum() - depths)
    is_enriched = (inside / depths >= 4 * outside).any(axis=1)
    print_result("pbmc3k: top 10 with 4-fold enrichment in a type", is_enriched.mean(), ">= 0.60")


def measure_scaling(arguments: argparse.Namespace) -> None:
    matrices = [truth.simulate_programs(1, cell_count=count).counts for count in (1500, 15_000)]
    small, large = (measure_cpu_time(partial(rml.find_programs, counts, 8), 1)[0] for counts in matrices)
    print_result("Time of 15,000 cells relative to 1,500", large / small, "<= 12")


def measure_donors(arguments: argparse.Namespace) -> None:
    random = np.random.default_rng(1)
    for design in "groups", "unbalanced", "paired", "numeric":
        rates = []
        for donor_count in 6, 12, 30:
            samples = (truth.simulate_donor_usage(random, design, donor_count, 8) for _ in range(250))
            tables = [rml.compare_usage(pd.DataFrame(usage), *labels) for usage, *labels in samples]
            rates.append((pd.concat(tables)["p_value"] < 0.05).mean())
        print_result(f"False-positive rate, {design}: 6, 12, 30 donors", rates, "0.03 to 0.07")


SECTIONS = {
    "facs": measure_facs,
    "planted": measure_planted,
    "ranks": measure_ranks,
    "null": measure_null,
    "pbmc3k": measure_pbmc3k,
    "scaling": measure_scaling,
    "donors": measure_donors,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facs")
    parser.add_argument("--cnmf")
    parser.add_argument("sections", nargs="*", choices=SECTIONS)
    parsed = parser.parse_args()
    print(f"Kernels: {rml.instruction_set()}\n\n| Case | Result | Target |\n|---|---|---|")
    with rml.options(threads=1), warnings.catch_warnings(action="ignore"):
        for section in parsed.sections or SECTIONS:
            SECTIONS[section](parsed)
