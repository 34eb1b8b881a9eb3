"""R's splits, logistic regression, AUC and silhouette."""

from typing import Any

import numpy as np

from rcppml_py._arrays.labels import Labels
from rcppml_py._guided.classes import Classes, Indices
from rcppml_py._guided.embedding import Embedding, FactorAxis
from rcppml_py._guided.estimators import AssessmentStrategy
from rcppml_py._guided.sklearn_runtime import import_sklearn
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.random import create_r_stream
from rcppml_py._utils.types import Floats


class RAssessmentStrategy(AssessmentStrategy):
    excludes_guided_samples = False
    averages_absent_classes = True

    def select_embedding(self, x: Any, axes: list[FactorAxis], names: Labels, count: int) -> Embedding:
        """R scores the features of an SVD."""
        return axes[isinstance(x, SVDResult)].to_embedding()

    def draw_test_samples(self, classes: Classes, fraction: float, seed: int) -> Indices:
        count = len(classes.codes)
        return create_r_stream(seed).sample_without_replacement(count, max(1, round(count * fraction)))

    def assign_folds(self, classes: Classes, fold_count: int, seed: int) -> Indices:
        stream, folds = create_r_stream(seed), np.empty_like(classes.codes)
        for members in classes.iter_members():
            folds[members] = np.resize(
                stream.sample_without_replacement(fold_count, fold_count), len(members)
            )
        return folds

    def build_logistic(self) -> Any:
        regression = import_sklearn("linear_model").LogisticRegression(alpha=0, tol=1e-8, max_iter=1000)
        return import_sklearn("multiclass").OneVsRestClassifier(regression)

    def compute_auc(self, is_positive: Any, scores: Floats) -> float:
        """Of two equal scores, the earlier ranks higher."""
        return super().compute_auc(is_positive, -np.argsort(np.argsort(-scores, kind="stable")).astype(float))

    def compute_silhouette(self, values: Any, classes: Classes, max_class_size: int, seed: int) -> float:
        """Every sample is compared with a subsample of each class, which may include the sample itself."""
        stream = create_r_stream(seed)
        references = [
            members[stream.sample_without_replacement(len(members), min(max_class_size, len(members)))]
            for members in classes.iter_members()
        ]
        sizes = np.array([len(members) for members in references])

        def compute_widths(distances: Floats, start: int) -> Floats:
            means = np.add.reduceat(distances, np.cumsum(sizes) - sizes, axis=1) / sizes
            class_entries = np.arange(len(means)), classes.codes[start : start + len(means)]
            within = means[class_entries]
            means[class_entries] = np.inf
            between = means.min(axis=1)
            scale = np.maximum(within, between)
            return np.asarray((between - within) / np.where(scale > 0, scale, 1))

        chunks = import_sklearn("metrics").pairwise_distances_chunked(
            values, values[np.concatenate(references)], reduce_func=compute_widths
        )
        return float(np.concatenate(list(chunks)).mean())
