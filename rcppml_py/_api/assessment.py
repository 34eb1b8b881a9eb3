"""`assess` and the `classify_` functions: how well an embedding predicts sample labels."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from rcppml_py._api.labelled_arguments import get_pairing
from rcppml_py._api.modes import get_mode
from rcppml_py._arrays.labels import get_axis_labels
from rcppml_py._arrays.selection import IndexSelector
from rcppml_py._guided.assessment import (
    CLASSIFIER_METHODS,
    METRICS,
    Assessment,
    AssessOptions,
    assess_embedding,
)
from rcppml_py._guided.classes import Classes, convert_labels
from rcppml_py._guided.classification import Classification, HoldoutClassifier
from rcppml_py._guided.embedding import Embedding, list_factor_axes
from rcppml_py._guided.estimators import ClassifierOptions
from rcppml_py._utils.options import Compat, resolve_thread_count
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import MatrixLike
from rcppml_py._utils.validation import check_choice, check_fraction, check_integer, check_positive


def assess(
    x: Any,
    labels: Any,
    batch: Any = None,
    metrics: str | Sequence[str] = "all",
    n_folds: int = 5,
    classifiers: str | Sequence[str] = ("knn", "lr", "rf"),
    k_nn: int = 15,
    seed: int | None = 42,
    min_class_size: int = 10,
    sil_samples_per_class: int = 200,
    batch_knn_k: int = 50,
    *,
    rf_max_samples: int | None = None,
    threads: int | None = None,
    compat: Compat | None = None,
) -> Assessment:
    """Scores how well an embedding separates classes and mixes batches. Needs scikit-learn.

    Samples whose labels guided the model (``misc.guided``) are not scored. A matrix has no such record, so
    its scores are inflated if `labels` were used to compute it.

    Args:
        x: A samples x features matrix, an NMF or SVD model, or a fitted factor graph, for its first layer. A
            model's embedding is h or v times d; it is w or u times d if `labels` has a value per feature.
        labels: A class for each sample. Samples with None or NaN are dropped. A Series is matched by name.
        batch: A batch for each sample, for "batch_mixing", which needs at least 2 batches.
        metrics: "all", or some of "ari" and "nmi" (of k-means clusters), "silhouette", "classification" and
            "batch_mixing".
        n_folds: The number of stratified folds of "classification".
        classifiers: Some of "knn", "lr" (logistic regression) and "rf" (500 trees).
        k_nn: The number of neighbors of "knn".
        seed: Of the folds, k-means, the trees and the subsamples.
        min_class_size: Smaller classes are dropped, with a warning.
        sil_samples_per_class: The silhouette is computed on at most this many samples of each class.
        batch_knn_k: The number of neighbors whose batches give `batch_knn_entropy`.
        rf_max_samples: The maximum size of each tree's bootstrap sample. It bounds the forests' time and
            memory, and lowers their recall of rare classes.
        threads, compat: See `options`. `compat` defaults to a model's.
    """
    axes = list_factor_axes(x)
    mode = get_mode(compat or (getattr(x, "compat", None) if axes else None))
    metric_names = _parse_names("metrics", metrics, ("all", *METRICS))
    options = AssessOptions(
        metrics=list(METRICS) if "all" in metric_names else metric_names,
        classifiers=_parse_names("classifiers", classifiers, CLASSIFIER_METHODS),
        fold_count=check_integer("n_folds", n_folds, 2),
        neighbor_count=check_integer("k_nn", k_nn, 1),
        seed=parse_seed("seed", seed),
        min_class_size=check_integer("min_class_size", min_class_size, 1),
        silhouette_class_size=check_integer("sil_samples_per_class", sil_samples_per_class, 2),
        batch_neighbor_count=check_integer("batch_knn_k", batch_knn_k, 1),
        max_tree_samples=None
        if rf_max_samples is None
        else check_integer("rf_max_samples", rf_max_samples, 1),
        threads=resolve_thread_count(threads),
    )
    if options.metrics == ["batch_mixing"] and batch is None:
        raise ValueError('metrics="batch_mixing" needs batch')
    labels = convert_labels("labels", labels)
    if axes:
        embedding = mode.assessment.select_embedding(x, axes, get_axis_labels(labels), len(labels))
    else:
        embedding = Embedding.from_matrix("x", x)
    samples = embedding.sample_count, embedding.names, get_pairing(mode)
    batches = None if batch is None else Classes.from_labels("batch", batch, *samples)
    classes = Classes.from_labels("labels", labels, *samples)
    return assess_embedding(embedding, classes, batches, options, mode.assessment)


def _parse_names(name: str, values: Any, choices: Collection[str]) -> list[str]:
    items = list(values) if isinstance(values, Collection) and not isinstance(values, str) else [values]
    if not items:
        raise ValueError(f"{name} is empty; pass some of {', '.join(map(repr, choices))}")
    return list(dict.fromkeys(check_choice(name, item, choices) for item in items))


def classify_embedding(
    embedding: MatrixLike,
    labels: Any,
    test_fraction: float = 0.2,
    test_idx: IndexSelector = None,
    k: int = 5,
    seed: int | None = None,
    distance: Literal["euclidean", "cosine"] = "euclidean",
    *,
    threads: int | None = None,
    compat: Compat | None = None,
) -> Classification:
    """Predicts the labels of test samples from their `k` nearest training samples. Needs scikit-learn.

    Args:
        embedding: Samples x features, such as ``model.h.T``. It is not rescaled. If labels guided it, pass
            the samples whose labels were withheld as `test_idx`.
        labels: A class for each sample. Samples with None or NaN are excluded. A Series is matched by name.
        test_fraction: The fraction of each class to test on: at least one sample, and never all.
        test_idx: The test samples instead, as indices, names or a boolean mask.
        k: The number of neighbors. A tied vote goes to the first class.
        seed: Of the split.
        distance: "euclidean" or "cosine".
        threads, compat: See `options`.
    """
    options = ClassifierOptions(
        "knn",
        parse_seed("seed", seed),
        resolve_thread_count(threads),
        neighbor_count=check_integer("k", k, 1),
        distance=check_choice("distance", distance, ("euclidean", "cosine")),
    )
    return build_classifier(labels, test_fraction, test_idx, options, compat).classify(embedding)


def classify_logistic(
    embedding: MatrixLike,
    labels: Any,
    test_fraction: float = 0.2,
    test_idx: IndexSelector = None,
    seed: int | None = None,
    *,
    compat: Compat | None = None,
) -> Classification:
    """Like `classify_embedding`, by multinomial ridge logistic regression on the standardized features."""
    options = ClassifierOptions("logistic", parse_seed("seed", seed), threads=1)
    return build_classifier(labels, test_fraction, test_idx, options, compat).classify(embedding)


def classify_rf(
    embedding: MatrixLike,
    labels: Any,
    test_fraction: float = 0.2,
    test_idx: IndexSelector = None,
    ntree: int = 500,
    seed: int | None = None,
    *,
    threads: int | None = None,
    compat: Compat | None = None,
) -> Classification:
    """Like `classify_embedding`, by a random forest of `ntree` trees. `seed` also fixes the trees."""
    options = ClassifierOptions(
        "random_forest",
        parse_seed("seed", seed),
        resolve_thread_count(threads),
        tree_count=check_integer("ntree", ntree, 1),
    )
    return build_classifier(labels, test_fraction, test_idx, options, compat).classify(embedding)


def build_classifier(
    labels: Any,
    test_fraction: float,
    test_idx: IndexSelector,
    options: ClassifierOptions,
    compat: Compat | None,
) -> HoldoutClassifier:
    mode, labels = get_mode(compat), convert_labels("labels", labels)
    test_fraction = check_fraction("test_fraction", test_fraction)
    if test_idx is None:
        check_positive("test_fraction", test_fraction)
    return HoldoutClassifier(labels, test_fraction, test_idx, options, mode.assessment, get_pairing(mode))
