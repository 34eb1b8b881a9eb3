"""The two hottest kernels against the arithmetic limit of one core: ``python -m comparisons.kernels``."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from support import inputs
from support.timing import measure_min_time
from threadpoolctl import threadpool_limits

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset


def measure_half_step(matrix: Any, k: int, family: _core.Family) -> float:
    """From factors with no zeros that lie below the optimum, so that no work can be skipped."""
    rng, (m, n), loss = np.random.default_rng(0), matrix.shape, _core.LossConfig()
    loss.family = family
    scale = np.full(k, matrix.sum() / (m * n) / k / 10 if family == _core.Family.poisson else 1)
    model = _core.Model(rng.random((m, k)) + 0.1, scale, rng.random((n, k)) + 0.1)
    if family == _core.Family.negative_binomial:
        model.dispersion = _core.AxisParameter(_core.Axis.rows, np.ones(m))
    objective = _core.Objective(Dataset.from_matrix(matrix, 1).load(single_precision=True), loss)
    return measure_min_time(partial(objective.solve, _core.Op.newton_step, _core.Axis.columns, model))


def main() -> None:
    square = np.ones((1000, 1000), np.float32)
    with threadpool_limits(1):
        limit = 2 * len(square) ** 3 / measure_min_time(lambda: square @ square)
    print(f"OpenBLAS's float32 product: {limit / 1e9:.1f} GFLOP/s\n")
    print("| Kernel | k | GFLOP/s | Fraction of OpenBLAS |\n|---|---|---|---|")
    nearly_empty, counts = (
        sparse.eye_array(20_000, 2000, format="csc"),
        inputs.simulate_counts(5000, 500, 3000),
    )
    for k in (8, 20, 50):
        for name, operations, seconds in [
            (
                "Sweep of the zeros, nb",
                20_000 * 2000 * (4 * k + 3),
                measure_half_step(nearly_empty, k, _core.Family.negative_binomial),
            ),
            (
                "Newton step, Poisson",
                counts.nnz * (k * (k + 1) + 7 * k),
                measure_half_step(counts, k, _core.Family.poisson),
            ),
        ]:
            print(f"| {name} | {k} | {operations / seconds / 1e9:.1f} | {operations / seconds / limit:.0%} |")


if __name__ == "__main__":
    main()
