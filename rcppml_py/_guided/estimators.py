"""The estimators and sampling schemes of the default mode."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.labels import Labels
from rcppml_py._guided.classes import Classes, Indices
from rcppml_py._guided.embedding import Embedding, FactorAxis, select_labelled_axis
from rcppml_py._guided.sklearn_runtime import import_sklearn, map_chunks, select_neighbor_algorithm
from rcppml_py._utils.types import Floats

_PREDICTION_CHUNK_SIZE = 2048


@dataclass(frozen=True)
class ClassifierOptions:
    method: str  # "knn", "logistic" or "random_forest"
    seed: int
    threads: int
    neighbor_count: int = 5
    distance: str = "euclidean"
    standardizes_neighbors: bool = False
    tree_count: int = 500
    max_tree_samples: int | None = None


class AssessmentStrategy:
    """The default mode. R's is `_compat.assessment.RAssessmentStrategy`."""

    excludes_guided_samples = True
    averages_absent_classes = False

    def select_embedding(self, x: Any, axes: list[FactorAxis], names: Labels, count: int) -> Embedding:
        """`names` and `count` are those of the labels."""
        return select_labelled_axis(axes, names, count).to_embedding()

    def draw_test_samples(self, classes: Classes, fraction: float, seed: int) -> Indices:
        """A stratified sample that leaves each class in the training set."""
        generator = np.random.default_rng(seed % 2**32)
        samples = [
            generator.permutation(members)[: min(len(members) - 1, max(1, round(len(members) * fraction)))]
            for members in classes.iter_members()
        ]
        return np.sort(np.concatenate(samples))

    def assign_folds(self, classes: Classes, fold_count: int, seed: int) -> Indices:
        if fold_count > (max_size := classes.sizes.max()):
            raise ValueError(f"n_folds={fold_count} exceeds the size of the largest class, {max_size}")
        splitter = import_sklearn("model_selection").StratifiedKFold(
            fold_count, shuffle=True, random_state=seed % 2**32
        )
        folds = np.empty_like(classes.codes)
        for fold, (_, test_samples) in enumerate(splitter.split(classes.codes, classes.codes)):
            folds[test_samples] = fold
        return folds

    def build_logistic(self) -> Any:
        return import_sklearn("linear_model").LogisticRegression(max_iter=1000)

    def compute_auc(self, is_positive: Any, scores: Floats) -> float:
        """`is_positive` has both values."""
        return float(import_sklearn("metrics").roc_auc_score(is_positive, scores))

    def compute_silhouette(self, values: Any, classes: Classes, max_class_size: int, seed: int) -> float:
        generator = np.random.default_rng(seed % 2**32)
        samples = np.concatenate(
            [generator.permutation(members)[:max_class_size] for members in classes.iter_members()]
        )
        if len(samples) == classes.count:
            return 0.0  # the silhouette of a class of one sample
        subset = classes.select(samples)
        widths = import_sklearn("metrics").silhouette_samples(values[samples], subset.codes)
        return float(np.average(subset.compute_means(widths[None])[0], weights=classes.sizes))

    def predict_scores(
        self, values: Any, classes: Classes, train: Indices, test: Indices, options: ClassifierOptions
    ) -> Floats:
        """Test samples x classes. A class that is absent from the training set scores 0."""
        training_values, test_values, codes = values[train], values[test], classes.codes[train]
        scores, present = np.zeros((len(test), classes.count)), np.unique(codes)
        if len(present) == 1:
            scores[:, present] = 1
            return scores
        if options.distance == "cosine":
            training_values, test_values = _map_to_unit_sphere(training_values, test_values)
        else:
            # Trees treat values closer than 1e-7 as equal, and distances are computed from inner products.
            scaler = import_sklearn("preprocessing").StandardScaler(
                with_mean=not is_sparse(values),
                with_std=options.method != "knn" or options.standardizes_neighbors,
            )
            training_values = scaler.fit_transform(training_values)
            test_values = scaler.transform(test_values)
        classifier = self._build_classifier(options, *training_values.shape).fit(training_values, codes)
        if options.method == "random_forest":
            classifier.set_params(n_jobs=1)  # its threads would add the trees' votes in a varying order

        def predict_chunk(rows: slice) -> Any:
            return classifier.predict_proba(test_values[rows])

        chunks = map_chunks(predict_chunk, len(test), _PREDICTION_CHUNK_SIZE, options.threads)
        scores[:, present] = np.vstack(chunks)
        return scores

    def _build_classifier(self, options: ClassifierOptions, training_count: int, feature_count: int) -> Any:
        if options.method == "logistic":
            return self.build_logistic()
        if options.method == "knn":
            return import_sklearn("neighbors").KNeighborsClassifier(
                min(options.neighbor_count, training_count),
                algorithm=select_neighbor_algorithm(feature_count),
            )
        is_subsampled = training_count > (options.max_tree_samples or training_count)
        return import_sklearn("ensemble").RandomForestClassifier(
            options.tree_count,
            max_samples=options.max_tree_samples if is_subsampled else None,
            random_state=options.seed % 2**32,
            n_jobs=options.threads,
        )


def _map_to_unit_sphere(training_values: Any, test_values: Any) -> tuple[Any, Any]:
    """Euclidean distances then rank as cosine distances, for which scikit-learn is 4 times slower.

    A training vector of zeros has a cosine of 0 with every vector, so it gets an additional, orthogonal axis.
    """
    normalize = import_sklearn("preprocessing").normalize
    stack: Any = partial(sparse.hstack, format="csr") if is_sparse(test_values) else np.hstack
    is_zero = abs(training_values).sum(axis=1)[:, None] == 0
    return (
        stack([normalize(training_values), is_zero]),
        stack([normalize(test_values), np.zeros((test_values.shape[0], 1))]),
    )
