"""One classifier, trained on some samples of an embedding and scored on the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels, get_axis_labels, has_common_labels
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._arrays.selection import IndexSelector, resolve_indices
from rcppml_py._guided.classes import Classes, Indices
from rcppml_py._guided.embedding import Embedding
from rcppml_py._guided.estimators import AssessmentStrategy, ClassifierOptions
from rcppml_py._guided.sklearn_runtime import (
    configure_sklearn,
    import_sklearn,
)
from rcppml_py._guided.training_log import LayerState, stack_loadings
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats, MatrixLike

_SUMMARY_FIELDS = "accuracy", "macro_precision", "macro_recall", "macro_f1", "weighted_f1", "auc"
_LOGGED_FIELDS = "accuracy", "macro_f1", "auc", "macro_precision", "macro_recall"


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Result):
    """A classifier's performance on the test samples.

    Attributes:
        macro_precision, macro_recall, macro_f1, auc: Unweighted means over the classes of the test set.
        weighted_f1: The mean F1, weighted by each class's number of test samples.
        per_class: `class`, `precision`, `recall`, `f1` and `support`. An undefined ratio is 0.
        per_class_auc: The one-vs-rest area under the ROC curve; NaN for a class without test samples.
        confusion: The counts of test samples, with true classes as rows and predicted classes as columns.
        predictions, test_labels: The predicted and the true label of each sample of `test_idx`.
        k, distance: For k nearest neighbors only.
    """

    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    weighted_f1: float
    auc: float
    per_class: pd.DataFrame
    per_class_auc: Floats
    confusion: pd.DataFrame
    predictions: NDArray[Any]
    test_labels: NDArray[Any]
    train_idx: Indices
    test_idx: Indices
    method: str
    n_classes: int
    k: int | None = None
    distance: str | None = None

    def summary(self) -> pd.DataFrame:
        """The overall metrics, as a table of `metric` and `value`."""
        return pd.DataFrame({"metric": _SUMMARY_FIELDS, "value": [self[name] for name in _SUMMARY_FIELDS]})


def evaluate_classifier(
    values: Any,
    classes: Classes,
    train: Indices,
    test: Indices,
    options: ClassifierOptions,
    strategy: AssessmentStrategy,
) -> Classification:
    with configure_sklearn():
        scores = strategy.predict_scores(values, classes, train, test, options)
    metrics, codes = import_sklearn("metrics"), np.arange(classes.count)
    actual, predicted = classes.codes[test], scores.argmax(axis=1)
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        actual, predicted, labels=codes, average=None, zero_division=0
    )
    is_averaged = (support > 0) | strategy.averages_absent_classes
    aucs = np.where(is_averaged, 0.5, np.nan)
    for code in codes[(support > 0) & (support < len(test))]:
        aucs[code] = strategy.compute_auc(actual == code, scores[:, code])
    per_class = {"precision": precision, "recall": recall, "f1": f1}
    is_knn = options.method == "knn"
    return Classification(
        accuracy=float(np.mean(actual == predicted)),
        macro_precision=float(precision[is_averaged].mean()),
        macro_recall=float(recall[is_averaged].mean()),
        macro_f1=float(f1[is_averaged].mean()),
        weighted_f1=float(np.average(f1, weights=support)),
        auc=float(aucs[is_averaged].mean()),
        per_class=pd.DataFrame({"class": classes.values, **per_class, "support": support.astype(np.int64)}),
        per_class_auc=aucs,
        confusion=pd.DataFrame(
            metrics.confusion_matrix(actual, predicted, labels=codes),
            pd.Index(classes.values, name="true"),
            pd.Index(classes.values, name="predicted"),
        ),
        predictions=classes.values[predicted],
        test_labels=classes.values[actual],
        train_idx=train,
        test_idx=test,
        method=options.method,
        n_classes=classes.count,
        k=options.neighbor_count if is_knn else None,
        distance=options.distance if is_knn else None,
    )


@dataclass(frozen=True)
class HoldoutClassifier:
    """The arguments of the `classify_` functions, other than the embedding."""

    labels: Any
    test_fraction: float
    test_idx: IndexSelector
    options: ClassifierOptions
    strategy: AssessmentStrategy
    pairing: LabelPairing

    def classify(self, matrix: MatrixLike) -> Classification:
        embedding, options = Embedding.from_matrix("embedding", matrix), self.options
        classes = Classes.from_labels(
            "labels", self.labels, embedding.sample_count, embedding.names, self.pairing
        )
        if classes.count < 2:
            raise ValueError(f"labels must have at least 2 classes, but has only {classes.values[0]!r}")
        labelled = np.flatnonzero(classes.is_labelled)
        test = self._select_test_samples(embedding, classes, labelled)
        train = np.setdiff1d(labelled, test, assume_unique=True)
        if not len(train) or not len(test):
            raise ValueError(
                f"the split has {len(train)} training and {len(test)} test samples with a label, "
                "but needs at least 1 of each"
            )
        options = replace(options, neighbor_count=min(options.neighbor_count, len(labelled) - 1))
        if options.method == "knn" and options.neighbor_count > len(train):
            raise ValueError(f"k={self.options.neighbor_count} exceeds the {len(train)} training samples")
        return evaluate_classifier(embedding.values, classes, train, test, options, self.strategy)

    def _select_test_samples(self, embedding: Embedding, classes: Classes, labelled: Indices) -> Indices:
        if self.test_idx is None:
            subset, seed = classes.select(labelled), self.options.seed
            return labelled[self.strategy.draw_test_samples(subset, self.test_fraction, seed)]
        names = None if embedding.names is None else list(embedding.names)
        try:
            test = resolve_indices("sample", self.test_idx, embedding.sample_count, names)
        except (IndexError, KeyError) as error:
            raise ValueError(f"test_idx: {error.args[0]}") from None
        if len(duplicates := test[pd.Index(test).duplicated()]):
            raise ValueError(f"test_idx selects sample {duplicates[0]} more than once")
        return test[classes.is_labelled[test]]


@dataclass(frozen=True)
class LayerClassifier:
    """The `log_classifier` of a training log."""

    classifier: HoldoutClassifier
    side: str
    layer: str | int

    def select_layer(self, layer_names: Sequence[str]) -> str:
        if isinstance(self.layer, str):
            if self.layer in layer_names:
                return self.layer
        elif -len(layer_names) <= self.layer < len(layer_names):
            return layer_names[self.layer]
        raise ValueError(f"log_classifier has layer={self.layer!r}, but the layers are {list(layer_names)}")

    def score_layer(self, layer: LayerState, sample_labels: Labels) -> dict[str, float]:
        matrix: Any = np.asarray(layer.H.T if self.side == "H" else stack_loadings(layer))
        # The rows of W are samples only in an upper layer.
        has_samples = self.side == "H" or has_common_labels(
            get_axis_labels(self.classifier.labels), sample_labels
        )
        if has_samples and sample_labels is not None and len(matrix) == len(sample_labels):
            matrix = pd.DataFrame(matrix, pd.Index(list(sample_labels), tupleize_cols=False))
        try:
            result = self.classifier.classify(matrix)
        except ValueError as error:
            raise ValueError(f"log_classifier with side={self.side!r}: {error}") from error
        return {f"clf_{name}": result[name] for name in _LOGGED_FIELDS}
