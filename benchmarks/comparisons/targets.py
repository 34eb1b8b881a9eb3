"""The speed targets, on pbmc3k: ``python -m comparisons.targets [plot.svg]``. Takes several minutes."""

import multiprocessing
import statistics
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from comparisons.calibration import measure_sklearn_poisson, scale_recorded_time
from scipy import sparse
from support import comparisons
from support.timing import measure_median_time, print_header, print_row, read_status_bytes, time_call

import rcppml_py as rml

SEEDS = range(11, 16)
RECORDED = "RcppML 1.0.0 (estimate)"
POISSON = {"loss": "gp", "dispersion": "none"}
GP, NB = {"loss": "gp", "tol": 1e-3, "maxit": 30}, {"loss": "nb", "tol": 0, "maxit": 10}
ZI = {"loss": "gp", "zi": "col", "maxit": 3}


def measure_time_to_loss(target: float, data: Any, k: int, **arguments: Any) -> float:
    """The median, over seeds, of the time of a call that stops at loss `target`, or inf if it never does."""
    times = []
    for seed in SEEDS:
        fit = partial(rml.nmf, data, k, seed=seed, **arguments)
        # maxit < 40 disables the alternative start, so every shorter fit follows this history.
        reached = np.flatnonzero(fit(tol=0, maxit=39).loss_history <= target)
        seconds, model = time_call(partial(fit, tol=0, maxit=reached[0] + 1) if len(reached) else fit)
        times.append(seconds if model.loss <= target else np.inf)
    return statistics.median(times)


def measure_median_over_seeds(call: Any) -> float:
    return statistics.median(time_call(partial(call, seed=seed))[0] for seed in SEEDS)


def report_count_losses(counts: Any) -> None:
    poisson = measure_time_to_loss(7_655_200, counts, 8, **POISSON)
    print_row("Poisson, to a loss of 7,655,200", poisson, "scikit-learn", measure_sklearn_poisson()[0], 160)
    print_row("the same", poisson, "fastTopics 0.7 (estimate)", scale_recorded_time(2.6), 10)
    for label, options, recorded, target in [
        ("gp, `tol=1e-3, maxit=30`", GP, 14.7, 25),
        ("nb, 10 iterations", NB, 5.1, 12),
        ('gp, `zi="col"`, 3 iterations', ZI, 5.8, 30),
    ]:
        print_row(
            label,
            measure_median_over_seeds(partial(rml.nmf, counts, 8, **options)),
            RECORDED,
            scale_recorded_time(recorded),
            target,
        )


def report_squared_error(
    name: str, data: Any, k: int, target: float, recorded: tuple[float, float] | None
) -> None:
    seconds, (model, _) = time_call(partial(comparisons.fit_sklearn, data, k, "mse"))
    baselines = {"scikit-learn": (seconds, model.reconstruction_err_**2)}
    if recorded:
        baselines[RECORDED] = scale_recorded_time(recorded[0]), recorded[1]
        if rcppml_result := comparisons.fit_rcppml(data, k):
            baselines["RcppML 0.3.7"] = rcppml_result[0], rcppml_result[1] * data.shape[0] * data.shape[1]
    for baseline, (seconds, error) in baselines.items():
        target_loss = comparisons.LOSS_MARGIN * error
        print_row(
            f"{name}, k = {k}, to an error of {target_loss:.4g}",
            measure_time_to_loss(target_loss, data, k),
            baseline,
            seconds,
            target,
        )


def report_other_functions(counts: Any, directory: Path) -> None:
    fit, path = partial(rml.nmf, counts, 8, seed=11), directory / "pbmc3k.spz"
    model, compat_fit = fit(loss="gp"), partial(fit, compat="R")
    auto = partial(rml.auto_nmf_distribution, rml.data("hawaiibirds"), 8, seed=11, maxit=30)
    for label, call, recorded, target in [
        ("`auto_nmf_distribution`, hawaiibirds", auto, 1.16, 10),
        ('the same, `compat="R"`', partial(auto, compat="R"), 1.16, 5),
        ("`diagnose_dispersion`", partial(rml.diagnose_dispersion, counts, model), 8.5, 25),
        ("`diagnose_zero_inflation`", partial(rml.diagnose_zero_inflation, counts, model), 1.1, 5),
        ("`score_test_distribution`", partial(rml.score_test_distribution, counts, model), 0.49, 3),
        ("`evaluate`", partial(rml.evaluate, model, counts), 1.1, 50),
        ("Cross-validation, mse, k = 4, 8, 12", partial(rml.nmf, counts, [4, 8, 12], seed=11), 7.0, 10),
        ("`st_write`", partial(rml.st_write, counts, path), 0.088, 2),
        ("`st_read`", partial(rml.st_read, path), 0.057, 2),
        ('`compat="R"`, gp, 30 iterations', partial(compat_fit, **GP), 14.7, 3),
        ('`compat="R"`, nb, 10 iterations', partial(compat_fit, **NB), 5.1, 3),
        ('`compat="R"`, gp, `zi="col"`, 3 iterations', partial(compat_fit, **ZI), 5.8, 3),
        ('`compat="R"`, mse, `solver="cd"`', partial(compat_fit, solver="cd"), 1.4, 3),
    ]:
        first = time_call(call)[0]
        print_row(
            label,
            first if first > 2 else measure_median_time(call, 5),
            RECORDED,
            scale_recorded_time(recorded),
            target,
        )
    fastest = min(
        comparisons.compare_svd(counts, 30, False), key=lambda comparison: comparison.baseline_seconds
    )
    print_row(
        "`svd`, k = 30", measure_median_time(fastest.candidate), fastest.baseline, fastest.baseline_seconds, 3
    )
    print_row(
        "`dclust`, `min_samples=100`",
        measure_median_over_seeds(partial(rml.dclust, counts, 100)),
        RECORDED,
        scale_recorded_time(0.36),
        3,
    )


def measure_large_cross_validation() -> tuple[float, float]:
    """Seconds and peak bytes for a 50,000 x 50,000 matrix with 100,000 non-zeros."""
    coordinates = np.random.default_rng(0).integers(50_000, size=(2, 100_000))
    matrix = sparse.coo_array((np.ones(100_000), coordinates), shape=(50_000, 50_000))
    return time_call(partial(rml.nmf, matrix, [2, 4], seed=1, maxit=2))[0], read_status_bytes("VmHWM")


def report_holdouts(counts: Any) -> None:
    without_holdout, with_holdout = (
        time_call(partial(rml.nmf, counts, 8, seed=11, patience=0, test_fraction=f, **NB))[0]
        for f in (0, 0.1)
    )
    print(f"\nUnder nb, a 10% holdout scales the time by {with_holdout / without_holdout:.1f} (target: < 4).")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds, peak = pool.apply(measure_large_cross_validation)
    print(f"50,000 x 50,000, two ranks: {seconds:.0f} s, {peak / 1e6:.0f} MB (target: under 500).")


def plot_likelihood(counts: Any, path: str) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure((6, 3.5), layout="constrained")).subplots()
    for seed in SEEDS:
        start_time, trace = time.perf_counter(), []
        record_loss = lambda _, loss, __: trace.append((time.perf_counter() - start_time, loss))  # noqa: B023, E731
        rml.nmf(counts, 8, seed=seed, on_iteration=record_loss, **POISSON)
        axes.plot(
            *(np.array(trace) / [1, 1e6]).T,
            "C0.-",
            label="rcppml_py, five seeds" if seed == SEEDS[0] else None,
        )
    axes.plot(*(measure_sklearn_poisson()[1] / [1, 1e6]).T, "C1.-", label="scikit-learn")
    axes.set(xscale="log", xlabel="Seconds", ylabel="Negative log-likelihood, millions", ylim=(7.6, 8.6))
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    warnings.simplefilter("ignore")
    counts, faces = sparse.csc_array(rml.data("pbmc3k")), sparse.csc_array(rml.data("olivetti")).toarray()
    print(f"Recorded times are scaled by {scale_recorded_time(1):.2f}.")
    print_header()
    report_count_losses(counts)
    report_squared_error("mse", counts, 8, 5, (1.4, 1.604e7))
    report_squared_error("mse", counts, 32, 5, (6.5, 1.177e7))
    report_squared_error("mse, olivetti", faces, 20, 2, None)
    with tempfile.TemporaryDirectory() as directory:
        report_other_functions(counts, Path(directory))
    report_holdouts(counts)
    for path in sys.argv[1:]:
        plot_likelihood(counts, path)


if __name__ == "__main__":
    main()
