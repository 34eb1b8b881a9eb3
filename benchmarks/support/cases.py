"""The cases of `comparisons.run_all` that have a baseline library. Each generates its inputs lazily."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from support import comparisons, inputs
from support.comparisons import Comparison, compare_with_python, compare_with_r

import rcppml_py as rml

Case = Callable[[], Iterator[Comparison]]

MATRICES: dict[str, Callable[[], Any]] = {
    "tiny": lambda: inputs.simulate_counts(50, 30, 150).toarray(),
    "tiny positive": lambda: inputs.simulate_positive(50, 30, 3),
    "tall": lambda: inputs.simulate_counts(100_000, 200, 6000),
    "wide": lambda: inputs.simulate_counts(200, 50_000, 30),
    "dense": lambda: inputs.simulate_positive(1500, 1000),
    "short": lambda: inputs.simulate_positive(120, 50_000),
    "0.1% dense": lambda: inputs.simulate_counts(30_000, 20_000, 30),
    "uneven": lambda: inputs.simulate_counts(8000, 3000, 500, unevenness=1.8),
    "large counts": lambda: (
        np.random.default_rng(0).poisson(500 * inputs.simulate_positive(2000, 300)).astype(float)
    ),
    "medium": lambda: inputs.simulate_counts(5000, 2000, 500),
    "many cells": lambda: inputs.simulate_counts(13_714, 26_380, 950),
}


@cache
def get_matrix(name: str) -> Any:
    return MATRICES[name]()


FITS = {
    "tiny": [("mse", 2), ("mse", 7), ("poisson", 2), ("nb", 7)],
    "tiny positive": [("gamma", 2)],
    "tall": [("mse", 7), ("gp", 20), ("tweedie", 2)],
    "wide": [("mse", 2), ("mse", 50), ("nb", 7)],
    "dense": [("mse", 7), ("mse", 100), ("gamma", 20), ("inverse_gaussian", 7), ("tweedie", 50)],
    "0.1% dense": [("mse", 20), ("poisson", 7), ("nb", 2)],
    "uneven": [("mse", 20), ("poisson", 50), ("gp", 7)],
    "large counts": [("mse", 2), ("poisson", 20), ("nb", 7)],
    "medium": [("poisson", 100), ("tweedie", 7)],
    "many cells": [("mse", 20), ("poisson", 7), ("nb", 7)],
}
DECOMPOSITIONS = [
    ("tiny", 2, False),
    ("tall", 20, True),
    ("dense", 2, False),
    ("dense", 50, True),
    ("short", 7, True),
    ("0.1% dense", 7, False),
    ("many cells", 50, True),
]


def make_case(name: str, compare: Callable[..., Iterator[Comparison]], *arguments: Any) -> Case:
    return lambda: compare(get_matrix(name), *arguments)


def list_fit_cases() -> Iterator[tuple[str, Case]]:
    for name, settings in FITS.items():
        for loss, k in settings:
            yield f"`nmf`, {name}, {loss}, k = {k}", make_case(name, comparisons.compare_nmf, k, loss)
    for name, k, center in DECOMPOSITIONS:
        yield (
            f"`{'pca' if center else 'svd'}`, {name}, k = {k}",
            make_case(name, comparisons.compare_svd, k, center),
        )


def list_interface_cases(directory: Path) -> Iterator[tuple[str, Case]]:
    def write_spz(data: Any) -> Path:
        rml.st_write(data, directory / "fitted.spz")
        return directory / "fitted.spz"

    def make_nmf_case(name: str, loss: str, fit: Callable[[Any], Callable[..., object]]) -> Case:
        return lambda: comparisons.compare_nmf(get_matrix(name), 7, loss, fit(get_matrix(name)))

    def make_estimator_fit(data: Any) -> Callable[..., object]:
        return lambda maxit: rml.sklearn.NMF(7, random_state=1, max_iter=maxit).fit_transform(data.T)

    def compare_anndata_pca(data: Any) -> Iterator[Comparison]:
        return comparisons.compare_svd(
            data, 20, True, partial(rml.tl.pca, AnnData(sparse.csr_matrix(data.T)), 20)
        )

    nmf = partial(partial, rml.nmf, k=7, seed=1)
    yield "`nmf`, DataFrame, dense, mse", make_nmf_case("dense", "mse", lambda data: nmf(pd.DataFrame(data)))
    yield (
        "`tl.nmf`, medium, gp",
        make_nmf_case(
            "medium",
            "gp",
            lambda data: partial(rml.tl.nmf, AnnData(sparse.csr_matrix(data.T)), 7, loss="gp", seed=1),
        ),
    )
    yield "`tl.pca`, medium, k = 20", make_case("medium", compare_anndata_pca)
    yield "`sklearn.NMF`, medium, mse", make_nmf_case("medium", "mse", make_estimator_fit)
    yield "`nmf`, .spz, medium, mse", make_nmf_case("medium", "mse", lambda data: nmf(write_spz(data)))
    yield (
        "`nmf`, streamed .spz, uneven, gp",
        make_nmf_case("uneven", "gp", lambda data: nmf(write_spz(data), loss="gp", streaming=True)),
    )


def list_other_cases(directory: Path) -> Iterator[tuple[str, Case]]:
    def compare_dclust(data: Any, min_samples: int) -> Iterator[Comparison]:
        call = f"dclust(A, {min_samples}, verbose = FALSE, seed = 1)"
        return compare_with_r(
            partial(rml.dclust, data, min_samples, seed=1), sparse.csc_array(data), "RcppML", call
        )

    def compare_bipartition(data: Any) -> Iterator[Comparison]:
        call = "bipartition(A, seed = 1, verbose = FALSE, calc_dist = TRUE)"
        return compare_with_r(partial(rml.bipartition, data, seed=1), data, "RcppML", call)

    def compare_consensus(data: Any) -> Iterator[Comparison]:
        def run_sklearn_consensus() -> object:
            models = (comparisons.fit_sklearn(data, 7, "mse", init="random")[0] for _ in range(5))
            consensus_matrix = np.mean(
                [np.equal.outer(*[model.components_.argmax(axis=0)] * 2) for model in models], axis=0
            )
            distances = 1 - consensus_matrix[np.triu_indices(len(consensus_matrix), 1)]
            return hierarchy.cophenet(hierarchy.average(distances), distances)

        return compare_with_python(
            partial(rml.consensus_nmf, data, 7, 5, seed=1), "scikit-learn, SciPy", run_sklearn_consensus
        )

    def compare_depth_model(data: Any) -> Iterator[Comparison]:
        return compare_with_r(
            partial(rml.nb_depth_model, data),
            data,
            "glmGamPoi",
            comparisons.build_glmgampoi_call(),
            "glmGamPoi",
        )

    def compare_scaling(data: Any) -> Iterator[Comparison]:
        return compare_with_python(
            partial(rml.scale_by_depth, data),
            "scikit-learn normalize",
            partial(normalize, data, "l1", axis=0),
        )

    def compare_cosine(data: Any) -> Iterator[Comparison]:
        return compare_with_python(
            partial(rml.cosine, data), "scikit-learn", partial(cosine_similarity, data.T)
        )

    def compare_write(data: Any) -> Iterator[Comparison]:
        baseline = partial(sparse.save_npz, directory / "a.npz", data)
        return compare_with_python(
            partial(rml.st_write, data, directory / "a.spz"), "SciPy save_npz", baseline
        )

    def compare_read(data: Any) -> Iterator[Comparison]:
        rml.st_write(data, directory / "a.spz")
        sparse.save_npz(directory / "a.npz", data)
        return compare_with_python(
            partial(rml.st_read, directory / "a.spz"),
            "SciPy load_npz",
            partial(sparse.load_npz, directory / "a.npz"),
        )

    def compare_legacy_function(data: Any, name: str) -> Iterator[Comparison]:
        w, d, h = (model := rml.nmf(data, 7, seed=1, maxit=5)).w, model.d, model.h
        setup = "m <- nmf(A, 7, seed = 1, maxit = 5, verbose = FALSE)"
        candidate, call = {
            "mse": (partial(rml.mse, data, w, d, h), "mse(A, m$w, m$d, m$h)"),
            "project": (partial(rml.project, data, w), "project(A, m$w)"),
        }[name]
        return compare_with_r(candidate, data, "RcppML", call, setup=setup)

    yield "`mse`, medium, k = 7", make_case("medium", compare_legacy_function, "mse")
    yield "`project`, tall, k = 7", make_case("tall", compare_legacy_function, "project")
    yield "`nnls`, tiny, k = 2", make_case("tiny", comparisons.compare_projection, 2)
    yield "`nnls`, wide, k = 20", make_case("wide", comparisons.compare_projection, 20)
    yield (
        "`predict`, medium, poisson, k = 7",
        make_case("medium", comparisons.compare_prediction, 7, "poisson"),
    )
    yield "`evaluate`, dense, k = 20", make_case("dense", comparisons.compare_scores, 20, False)
    yield "`log_likelihood`, medium, k = 7", make_case("medium", comparisons.compare_scores, 7, True)
    yield "`bipartition`, tall", make_case("tall", compare_bipartition)
    yield "`dclust`, tiny", make_case("tiny", compare_dclust, 4)
    yield "`dclust`, uneven", make_case("uneven", compare_dclust, 100)
    yield "`dclust`, many cells", make_case("many cells", compare_dclust, 2000)
    yield "`consensus_nmf`, large counts, 5 fits", make_case("large counts", compare_consensus)
    yield "`nb_depth_model`, tiny", make_case("tiny", compare_depth_model)
    yield "`nb_depth_model`, large counts", make_case("large counts", compare_depth_model)
    yield "`scale_by_depth`, medium", make_case("medium", compare_scaling)
    yield "`cosine`, dense", make_case("dense", compare_cosine)
    yield "`st_write`, uneven", make_case("uneven", compare_write)
    yield "`st_read`, uneven", make_case("uneven", compare_read)


def get_comparison_cases(directory: Path) -> dict[str, Case]:
    return dict([*list_fit_cases(), *list_interface_cases(directory), *list_other_cases(directory)])
