"""How well an embedding separates classes and mixes batches."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._guided.classes import Classes
from rcppml_py._guided.classification import evaluate_classifier
from rcppml_py._guided.embedding import Embedding
from rcppml_py._guided.estimators import AssessmentStrategy, ClassifierOptions
from rcppml_py._guided.sklearn_runtime import (
    configure_sklearn,
    import_sklearn,
    map_chunks,
    select_neighbor_algorithm,
)
from rcppml_py._utils.html import render_panel, render_text
from rcppml_py._utils.random import create_r_stream
from rcppml_py._utils.result import Result
from rcppml_py._utils.warnings import warn

METRICS = "ari", "nmi", "silhouette", "classification", "batch_mixing"
CLASSIFIER_METHODS = {"knn": "knn", "lr": "logistic", "rf": "random_forest"}
_FOLD_METRICS = {
    "accuracy": "accuracy",
    "f1": "macro_f1",
    "precision": "macro_precision",
    "recall": "macro_recall",
    "auroc": "auc",
}
_TREE_COUNT = 500
_MIN_NEIGHBOR_CANDIDATES = 5000
_QUERY_CHUNK_ENTRIES = 2**18


@dataclass(frozen=True, eq=False, repr=False)
class AssessmentParams(Result):
    """The settings of `assess`. `n_samples` and `n_classes` count what was scored."""

    n_samples: int
    n_features: int
    n_classes: int
    metrics: list[str]
    n_folds: int
    classifiers: list[str]
    k_nn: int
    seed: int
    min_class_size: int
    has_batch: bool
    backend: str = "cpu"


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Result):
    """The result of `assess`.

    Attributes:
        metrics: The value of each metric, by name.
        classification: The metrics of each `classifier` in each `fold`, if they were requested.
    """

    metrics: dict[str, float]
    classification: pd.DataFrame | None
    params: AssessmentParams

    def to_frame(self) -> pd.DataFrame:
        """`metrics` as one row."""
        return pd.DataFrame([self.metrics])

    def __repr__(self) -> str:
        params, width = self.params, max(map(len, self.metrics), default=0)
        title = f"{params.n_samples} samples x {params.n_features} features, {params.n_classes} classes"
        return "\n".join(
            [title, *(f"  {name:<{width}}  {value:.3f}" for name, value in self.metrics.items())]
        )

    def _repr_html_(self) -> str:
        return render_panel("Assessment", {"metrics": render_text(repr(self))})


@dataclass(frozen=True)
class AssessOptions:
    metrics: list[str]
    classifiers: list[str]
    fold_count: int
    neighbor_count: int
    seed: int
    min_class_size: int
    silhouette_class_size: int
    batch_neighbor_count: int
    max_tree_samples: int | None
    threads: int


def assess_embedding(
    embedding: Embedding,
    classes: Classes,
    batch: Classes | None,
    options: AssessOptions,
    strategy: AssessmentStrategy,
) -> Assessment:
    is_scored = _select_scored_samples(embedding, classes, options.min_class_size, strategy)
    values, classes = embedding.values[is_scored], classes.select(is_scored)
    if not is_sparse(values):
        values -= np.median(values, axis=0)  # distances are computed from inner products
    metrics, folds = _compute_cluster_metrics(values, classes, options), None
    if "silhouette" in options.metrics:
        with configure_sklearn():
            metrics["silhouette"] = strategy.compute_silhouette(
                values, classes, options.silhouette_class_size, options.seed
            )
    if "classification" in options.metrics:
        folds = _cross_validate(values, classes, options, strategy)
        means = folds.groupby("classifier", sort=False)[list(_FOLD_METRICS)].mean()
        for suffix, row in [*means.iterrows(), ("mean", means.mean())]:
            metrics |= {f"{name}_{suffix}": float(value) for name, value in row.items()}
    if "batch_mixing" in options.metrics and batch is not None:
        metrics |= _compute_batch_metrics(values, batch.select(is_scored), options, strategy)
    params = AssessmentParams(
        n_samples=values.shape[0],
        n_features=values.shape[1],
        n_classes=classes.count,
        metrics=options.metrics,
        n_folds=options.fold_count,
        classifiers=options.classifiers,
        k_nn=options.neighbor_count,
        seed=options.seed,
        min_class_size=options.min_class_size,
        has_batch=batch is not None,
    )
    return Assessment(metrics, folds, params)


def _select_scored_samples(
    embedding: Embedding, classes: Classes, min_class_size: int, strategy: AssessmentStrategy
) -> NDArray[np.bool_]:
    is_eligible = np.ones(embedding.sample_count, dtype=bool)
    if strategy.excludes_guided_samples and embedding.guided is not None:
        is_eligible = ~np.asarray(embedding.guided)
    is_labelled = is_eligible & classes.is_labelled
    is_large = np.bincount(classes.codes[is_labelled], minlength=classes.count) >= min_class_size
    is_scored: NDArray[np.bool_] = is_labelled & is_large[classes.codes]
    if is_large.sum() < 2 <= np.count_nonzero(classes.sizes >= min_class_size):
        raise ValueError(
            f"label leakage: the labels of {np.count_nonzero(~is_eligible)} of the {len(is_eligible)} "
            f"samples guided this model, and fewer than 2 classes have min_class_size={min_class_size} other "
            "samples; withhold some labels from refine() or compute_target() by setting them to None, or "
            "pass the embedding as a matrix for an in-sample score"
        )
    if is_large.sum() < 2:
        raise ValueError(
            f"labels must have at least 2 classes of min_class_size={min_class_size} samples, "
            f"but has {is_large.sum()}"
        )
    if dropped_count := np.count_nonzero(is_eligible & ~is_scored):
        missing_count = np.count_nonzero(is_eligible & ~is_labelled)
        warn(
            f"{dropped_count} samples are not scored: {missing_count} without a label, and "
            f"{dropped_count - missing_count} in classes below min_class_size={min_class_size}"
        )
    return is_scored


def _compute_cluster_metrics(values: Any, classes: Classes, options: AssessOptions) -> dict[str, float]:
    if not {"ari", "nmi"} & set(options.metrics):
        return {}
    kmeans = import_sklearn("cluster").KMeans(
        classes.count, n_init=10, max_iter=100, random_state=options.seed % 2**32
    )
    with configure_sklearn():
        clusters = kmeans.fit_predict(values)
    scores, metrics = import_sklearn("metrics"), {}
    if "ari" in options.metrics:
        metrics["ari"] = float(scores.adjusted_rand_score(classes.codes, clusters))
    if "nmi" in options.metrics:
        metrics["nmi"] = float(
            scores.normalized_mutual_info_score(classes.codes, clusters, average_method="geometric")
        )
    return metrics


def _cross_validate(
    values: Any, classes: Classes, options: AssessOptions, strategy: AssessmentStrategy
) -> pd.DataFrame:
    folds, rows = strategy.assign_folds(classes, options.fold_count, options.seed), []
    for fold in np.unique(folds).tolist():
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        for name in options.classifiers:
            classifier = ClassifierOptions(
                CLASSIFIER_METHODS[name],
                options.seed,
                options.threads,
                options.neighbor_count,
                standardizes_neighbors=True,
                tree_count=_TREE_COUNT,
                max_tree_samples=options.max_tree_samples,
            )
            result = evaluate_classifier(values, classes, train, test, classifier, strategy)
            scores = {metric: result[field] for metric, field in _FOLD_METRICS.items()}
            rows.append({"classifier": name, "fold": fold, **scores})
    return pd.DataFrame(rows)


def _compute_batch_metrics(
    values: Any, batch: Classes, options: AssessOptions, strategy: AssessmentStrategy
) -> dict[str, float]:
    if batch.count < 2:
        return {}
    values, batch = values[batch.is_labelled], batch.select(batch.is_labelled)
    with configure_sklearn():
        size, seed = options.silhouette_class_size, options.seed + 1
        return {
            "batch_silhouette": strategy.compute_silhouette(values, batch, size, seed),
            "batch_knn_entropy": _compute_neighbor_entropy(values, batch, options),
        }


def _compute_neighbor_entropy(values: Any, batch: Classes, options: AssessOptions) -> float:
    """The mean entropy of the batches of each sample's neighbors, over its maximum."""
    from scipy.special import entr

    sample_count = len(batch.codes)
    neighbor_count = min(options.batch_neighbor_count, sample_count - 1)
    candidate_count = min(sample_count, max(_MIN_NEIGHBOR_CANDIDATES, 10 * neighbor_count))
    candidates = create_r_stream(options.seed).sample_without_replacement(sample_count, candidate_count)
    index = import_sklearn("neighbors").NearestNeighbors(
        n_neighbors=neighbor_count + 1, algorithm=select_neighbor_algorithm(values.shape[1])
    )
    index.fit(values[candidates])

    def sum_entropies(rows: slice) -> float:
        neighbors = candidates[index.kneighbors(values[rows], return_distance=False)]
        offsets = np.arange(len(neighbors))[:, None]
        is_other = neighbors != rows.start + offsets
        is_other[is_other.all(axis=1), -1] = False  # the sample is not among them, so there is one too many
        counts = np.bincount((offsets * batch.count + batch.codes[neighbors])[is_other])
        return float(entr(counts / neighbor_count).sum())

    chunk_size = max(_QUERY_CHUNK_ENTRIES // max(neighbor_count, batch.count), 1)
    total = sum(map_chunks(sum_entropies, sample_count, chunk_size, options.threads))
    return float(total / sample_count / np.log(batch.count))
