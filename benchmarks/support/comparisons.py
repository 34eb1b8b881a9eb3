"""Times a baseline library, and finds the rcppml_py call that reaches at least the same accuracy."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats
from scipy.optimize import nnls
from scipy.sparse.linalg import svds
from sklearn.decomposition import NMF, PCA
from support.timing import build_r_timing_code, measure_min_time, run_r, time_call

import rcppml_py as rml

BETAS = {"mse": 2, "poisson": 1, "gp": 1, "nb": 1, "tweedie": 0.5, "gamma": 0, "inverse_gaussian": -1}
BASELINE_TIMEOUT = 4  # seconds, after which scikit-learn's NMF is stopped and its current loss is the target
LOSS_MARGIN = 1.005
_PRINT_ERROR = """w <- m$w %*% diag(m$d)
cat("", (sum(A^2) - 2 * sum(crossprod(w, A) * m$h) + sum(crossprod(w) * tcrossprod(m$h))) / prod(dim(A)))"""


class Comparison(NamedTuple):
    candidate: Callable[[], object]
    baseline: str = ""  # the name of the other library, if any
    baseline_seconds: float = np.nan


def get_loss_options(loss: str) -> dict[str, Any]:
    return {"loss": "gp", "dispersion": "none"} if loss == "poisson" else {"loss": loss}


def fit_sklearn(data: Any, k: int, loss: str, **options: Any) -> tuple[NMF, Any]:
    solver = {} if loss == "mse" else {"solver": "mu", "init": "nndsvda"}
    model = NMF(k, beta_loss=BETAS[loss], random_state=0, **solver | options)
    with warnings.catch_warnings(action="ignore"):
        return model, model.fit_transform(data.T)


def compare_nmf(
    data: Any, k: int, loss: str, fit: Callable[..., object] | None = None
) -> Iterator[Comparison]:
    """`fit(maxit=...)` is the call through another interface. No baseline fits gp or nb, so they run for
    as many iterations as Poisson requires."""
    scored_loss = "poisson" if BETAS[loss] == 1 else loss
    default_fit = partial(rml.nmf, data, k, seed=1, **get_loss_options(scored_loss))
    score = partial(rml.evaluate, data=data, loss=get_loss_options(scored_loss)["loss"])

    def match_baseline_loss(baseline: str, seconds: float, target_loss: float) -> Comparison:
        for maxit in (1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 50, 100):
            if score(default_fit(maxit=maxit)) <= LOSS_MARGIN * target_loss:
                return Comparison(
                    partial(fit or partial(default_fit, **get_loss_options(loss) | per_row), maxit=maxit),
                    baseline,
                    seconds,
                )
        return Comparison(default_fit, f"{baseline}, whose loss is not reached", 0)

    per_row = {} if scored_loss == loss else {"dispersion": "per_row"}
    probe = partial(fit_sklearn, data, k, loss, max_iter=2, init="random")
    baseline = partial(
        fit_sklearn, data, k, loss, max_iter=int(np.clip(2 * BASELINE_TIMEOUT / time_call(probe)[0], 3, 200))
    )
    seconds, (model, scores) = time_call(baseline)
    target_loss = score(rml.NMFModel(model.components_.T, np.ones(k), scores.T))
    yield match_baseline_loss(
        "scikit-learn", seconds if seconds > 1 else measure_min_time(baseline), target_loss
    )
    if loss == "mse" and (printed := fit_rcppml(data, k, max(3, min(100, int(2e9 / data.size / k))))):
        yield match_baseline_loss("RcppML 0.3.7", *printed)


def fit_rcppml(data: Any, k: int, maxit: int = 100) -> list[float] | None:
    """The run time in seconds, and the mean squared error."""
    call = f"m <- nmf(A, {k}, seed = 1, verbose = FALSE, maxit = {maxit})"
    return run_r(data, "RcppML", f"{build_r_timing_code(call)}; {_PRINT_ERROR}")


def compare_projection(data: Any, k: int) -> Iterator[Comparison]:
    w = rml.nmf(data, k, seed=1, maxit=5).w
    candidate = partial(rml.nnls, w=w, A=data)
    if not sparse.issparse(data):
        yield Comparison(
            candidate, "SciPy nnls", measure_min_time(lambda: [nnls(w, column) for column in data.T])
        )
    factor = f"w <- matrix(c({','.join(map(repr, w.ravel().tolist()))}), {k})"
    if printed := run_r(
        sparse.csc_array(data), "RcppML", f"{factor}; {build_r_timing_code('project(A, w)')}"
    ):
        yield Comparison(candidate, "RcppML 0.3.7", printed[0])


def compare_prediction(data: Any, k: int, loss: str) -> Iterator[Comparison]:
    model, baseline = (
        rml.nmf(data, k, seed=1, maxit=10, **get_loss_options(loss)),
        fit_sklearn(data, k, loss, max_iter=3)[0],
    )
    baseline.components_ = (model.w * model.d).T
    yield Comparison(
        partial(rml.predict, model, data),
        "scikit-learn",
        measure_min_time(partial(baseline.set_params(max_iter=30).transform, data.T)),
    )


def compare_scores(data: Any, k: int, is_likelihood: bool) -> Iterator[Comparison]:
    model = rml.nmf(data, k, seed=1, maxit=5, **get_loss_options("poisson"))
    if is_likelihood:
        baseline = measure_min_time(lambda: stats.poisson.logpmf(data.toarray(), model.prod()).sum())
        yield Comparison(partial(rml.log_likelihood, model, data), "SciPy", baseline)
    else:
        yield Comparison(
            partial(rml.evaluate, model, data),
            "NumPy",
            measure_min_time(lambda: np.square(model.prod() - data).mean()),
        )


def compare_svd(
    data: Any, k: int, center: bool, candidate: Callable[[], object] | None = None
) -> Iterator[Comparison]:
    """A baseline solver is included only if its singular values have a relative error below 1e-5."""

    def run_sklearn_pca(solver: str) -> Any:
        estimator = PCA(k, svd_solver=solver, tol=1e-2, random_state=0)
        estimator.fit_transform(data.T)
        return estimator.singular_values_

    def run_scipy_svds(solver: str) -> Any:
        return svds(data, k, tol=1e-2, solver=solver, rng=0)[1][::-1]

    if center:
        solvers = ["arpack"] + ["auto"] * (not sparse.issparse(data))
        baselines = {f"scikit-learn PCA, {solver}": partial(run_sklearn_pca, solver) for solver in solvers}
    else:
        baselines = {
            f"SciPy svds, {solver}": partial(run_scipy_svds, solver) for solver in ("arpack", "propack")
        }
    candidate = candidate or partial(rml.svd, data, k, center=center)
    truth = rml.svd(data, k, center=center, tol=1e-10).d
    np.testing.assert_allclose(rml.svd(data, k, center=center).d, truth, rtol=1e-5)
    for name, function in baselines.items():
        try:
            if np.allclose(function(), truth, rtol=1e-5, atol=0):
                yield Comparison(candidate, name, measure_min_time(function))
        except np.linalg.LinAlgError:  # PROPACK did not converge
            continue


def compare_with_r(
    candidate: Callable[[], object],
    data: Any,
    package: str,
    call: str,
    baseline: str = "RcppML 0.3.7",
    setup: str = "",
) -> Iterator[Comparison]:
    printed = run_r(data, package, f"{setup}\n{build_r_timing_code(call)}")
    yield Comparison(candidate, baseline, printed[0]) if printed else Comparison(candidate)


def compare_with_python(
    candidate: Callable[[], object], baseline: str, function: Callable[[], object]
) -> Iterator[Comparison]:
    yield Comparison(candidate, baseline, measure_min_time(function))


def build_glmgampoi_call(types: str = "") -> str:
    """Maximum likelihood, as in `nb_depth_model`: no size factors, no Cox-Reid term and no shrinkage."""
    cells = f"depth = log(colSums(A) / mean(colSums(A))){f', type = factor(c({types}))' if types else ''}"
    return (
        f"glm_gp(as.matrix(A), ~ depth {'+ type' if types else ''}, col_data = data.frame({cells}), "
        "size_factors = FALSE, on_disk = FALSE, "
        "overdispersion_shrinkage = FALSE, do_cox_reid_adjustment = FALSE)"
    )
