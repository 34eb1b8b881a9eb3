"""The overhead of the adapters on a pbmc3k fit, and the import time.

python -m suite.adapters
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

from anndata import AnnData
from scipy import sparse
from support.timing import time_call

import rcppml_py as rml
from rcppml_py.sklearn import NMF, DepthResiduals

IMPORT_SCRIPT = """
import time, numpy, scipy.sparse, pandas
start_time = time.perf_counter()
import rcppml_py
print(time.perf_counter() - start_time)
"""


def report_overhead(
    baseline: Callable[[], object], adapters: dict[str, Callable[[], object]], repeat_count: int
) -> None:
    """Interleaving the calls and taking the minimum reduces the effect of other load."""
    rounds = [
        [time_call(function)[0] for function in (baseline, *adapters.values())] for _ in range(repeat_count)
    ]
    base, *others = map(min, zip(*rounds, strict=True))
    for name, seconds in zip(adapters, others, strict=True):
        print(f"| {name} | {seconds:.3f} | {base:.3f} | {seconds / base - 1:+.0%} |", flush=True)


def main() -> None:
    counts = rml.data("pbmc3k")
    adata = AnnData(sparse.csr_matrix(counts.T))
    print("| Adapter | Seconds | Direct call, seconds | Overhead |\n|---|---|---|---|")
    for loss, repeat_count in ("mse", 15), ("nb", 3):
        estimator = NMF(8, loss=loss, random_state=1)
        calls = {
            f"`tl.nmf`, {loss}": partial(rml.tl.nmf, adata, 8, loss=loss, seed=1),
            f"`NMF.fit`, {loss}": partial(estimator.fit, adata.X),
            f"`NMF.fit_transform`, {loss}": partial(estimator.fit_transform, adata.X),
        }
        report_overhead(partial(rml.nmf, counts, 8, loss=loss, seed=1), calls, repeat_count)
    calls = {
        "`tl.nb_depth_model`": partial(rml.tl.nb_depth_model, adata),
        "`DepthResiduals.fit`": partial(DepthResiduals().fit, adata.X),
    }
    report_overhead(partial(rml.nb_depth_model, counts), calls, 7)

    with tempfile.TemporaryDirectory() as cache:  # for compiled bytecode, as an install has
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", IMPORT_SCRIPT]
        runs = [subprocess.run(command, env=env, capture_output=True, check=True) for _ in range(7)]
    print(
        f"\nimport rcppml_py: {min(float(run.stdout) for run in runs):.3f} s beyond NumPy, SciPy and pandas"
    )


if __name__ == "__main__":
    main()
