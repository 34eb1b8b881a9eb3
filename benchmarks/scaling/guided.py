"""CPU seconds of the guided NMF and assessment functions on one thread, and their peak memory.

python -m scaling.guided [--samples 1000 100000] [--only SUBSTRING ...] [--memory]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import rcppml_py as rml

FEATURE_COUNT, RANK, BATCH_COUNT, CHUNK_SIZE = 500, 10, 4, 10_000
MAX_BYTES_PER_SAMPLE = 2000  # one row of an n x n matrix of 100,000 samples has 800,000


def simulate_counts(labels: np.ndarray) -> sparse.csc_array:
    """About 10% non-zeros, with a factor for each class."""
    rng = np.random.default_rng(0)
    w = rng.gamma(0.3, 0.05, (FEATURE_COUNT, RANK))
    h = rng.gamma(0.7, 0.7, (RANK, len(labels))) + 2 * np.eye(RANK)[:, labels]
    chunks = (h[:, start : start + CHUNK_SIZE] for start in range(0, len(labels), CHUNK_SIZE))
    return sparse.hstack([sparse.csc_array(rng.poisson(w @ chunk).astype(float)) for chunk in chunks], "csc")


def build_cases(sample_count: int) -> dict[str, Callable[[], object]]:
    labels, batch = np.arange(sample_count) % RANK, np.arange(sample_count) // RANK % BATCH_COUNT
    counts = simulate_counts(labels)
    options = {"seed": 1, "maxit": 10, "tol": 0}
    model = rml.nmf(counts, RANK, **options)
    scores = model.h.T
    cases: dict[str, Callable[[], object]] = {
        "nmf, 10 iterations": lambda: rml.nmf(counts, RANK, **options),
        "compute_target": lambda: rml.compute_target(model, labels),
        "refine": lambda: rml.refine(model, labels=labels, batch=batch),
        "refine, 3 cycles": lambda: rml.refine(model, counts, labels, cycles=3),
        "refine, 3 cycles with batch": lambda: rml.refine(model, counts, labels, batch, cycles=3),
        "classify_embedding": lambda: rml.classify_embedding(scores, labels, seed=1),
        "classify_embedding, cosine": lambda: rml.classify_embedding(scores, labels, distance="cosine"),
        "classify_logistic": lambda: rml.classify_logistic(scores, labels, seed=1),
        "classify_rf, 5 trees": lambda: rml.classify_rf(scores, labels, ntree=5, seed=1),
    }
    for metric in ("ari", "silhouette", "batch_mixing"):
        cases[f"assess, {metric}"] = lambda name=metric: rml.assess(model, labels, batch, name)
    for classifier in ("knn", "lr", "rf"):
        cases[f"assess, {classifier}"] = lambda name=classifier: rml.assess(
            model, labels, metrics="classification", classifiers=name, rf_max_samples=5000
        )
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--only", nargs="+", default=[""], help="run the cases whose name has one of these")
    parser.add_argument("--memory", action="store_true", help="trace the allocations, which is slower")
    arguments = parser.parse_args()
    rml.assess(np.eye(40), np.arange(40) % 2, classifiers=["knn", "lr"])  # imports scikit-learn
    for sample_count in arguments.samples:
        for name, run_case in build_cases(sample_count).items():
            if not any(substring in name for substring in arguments.only):
                continue
            if arguments.memory:
                tracemalloc.start()
            start = time.process_time()
            run_case()
            seconds, peak_bytes = time.process_time() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            memory = f" {peak_bytes / 2**20:7.0f} MiB" if arguments.memory else ""
            print(f"{sample_count:7} samples  {name:28} {seconds:8.3f} s{memory}", flush=True)
            assert peak_bytes < 2**27 + MAX_BYTES_PER_SAMPLE * sample_count


if __name__ == "__main__":
    with rml.options(threads=1), threadpool_limits(1):
        main()
