"""Depth models against glmGamPoi, and on many simulated cells: ``python -m comparisons.depth``."""

import numpy as np
from scipy import sparse
from support.comparisons import build_glmgampoi_call
from support.timing import build_r_timing_code, measure_median_time, print_header, print_row, run_r

import rcppml_py as rml


def compare_with_glmgampoi() -> None:
    counts = rml.data("pbmc3k")
    types = np.asarray(counts.attrs["cell_type"], dtype=str)
    codes = ",".join(map(str, np.unique(types, return_inverse=True)[1]))
    for label, covariates, levels, target in (
        ("Depth model", None, "", 100),
        ("Depth model, 9 cell types", types, codes, 10),
    ):
        seconds = measure_median_time(
            lambda covariates=covariates: rml.nb_depth_model(counts, covariates=covariates)
        )
        baseline = run_r(counts, "glmGamPoi", build_r_timing_code(build_glmgampoi_call(levels)))
        print_row(label, seconds, "glmGamPoi", baseline[0] if baseline else np.nan, target)


def measure_many_cells(genes: int = 2000, cells: int = 200_000) -> None:
    random = np.random.default_rng(0)
    depth = random.lognormal(0, 0.6, cells)
    means = random.lognormal(-4, 1.5, genes)
    rows = [sparse.csr_array(random.negative_binomial(2, 2 / (2 + mean * depth[None]))) for mean in means]
    counts = sparse.vstack(rows).tocsc()
    print(f"\n{genes} genes x {cells} cells, {counts.nnz} non-zeros\n\n| Covariates | Seconds |\n|---|---|")
    for name, covariates in (
        ("None", None),
        ("100 batches", random.integers(100, size=cells).astype(str)),
        ("One continuous", random.normal(size=cells)),
    ):
        seconds = measure_median_time(
            lambda covariates=covariates: rml.nb_depth_model(counts, depth, covariates=covariates), 1
        )
        print(f"| {name} | {seconds:.3g} |", flush=True)


if __name__ == "__main__":
    print_header()
    compare_with_glmgampoi()
    measure_many_cells()
