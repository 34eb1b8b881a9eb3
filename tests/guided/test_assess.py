"""`assess` and the `classify_` functions in the default mode."""

import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from guided_data import CLASSES, fit_planted_model, simulate_planted_counts
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rcppml_py as rml
from rcppml_py._guided import assessment, estimators

LABELS = np.repeat([0, 1, 2], [50, 40, 30])
BATCH = np.arange(120) % 3
POINTS = np.random.default_rng(0).normal(size=(120, 8)) + 1.5 * np.eye(8)[LABELS]
CLASSIFIERS = [
    rml.classify_embedding,
    rml.classify_logistic,
    lambda *arguments, **options: rml.classify_rf(*arguments, ntree=5, **options),
]


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(assessment, "_TREE_COUNT", 5)


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_neighbor_votes_match_scipy(distance):
    result = rml.classify_embedding(POINTS, LABELS, k=7, seed=1, distance=distance)
    distances = cdist(POINTS[result.test_idx], POINTS[result.train_idx], distance)
    votes = np.eye(3)[LABELS[result.train_idx][distances.argsort(axis=1)[:, :7]]].mean(axis=1)
    actual, predicted = LABELS[result.test_idx], votes.argmax(axis=1)
    np.testing.assert_array_equal(result.predictions, predicted)
    np.testing.assert_array_equal(result.confusion, pd.crosstab(actual, predicted))
    assert result.summary().set_index("metric")["value"].to_dict() == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(actual, predicted),
            "macro_precision": metrics.precision_score(actual, predicted, average="macro"),
            "macro_recall": metrics.recall_score(actual, predicted, average="macro"),
            "macro_f1": metrics.f1_score(actual, predicted, average="macro"),
            "weighted_f1": metrics.f1_score(actual, predicted, average="weighted"),
            "auc": metrics.roc_auc_score(actual, votes, multi_class="ovr"),
        }
    )


@pytest.mark.parametrize("convert", [np.array, sparse.csr_array])
def test_zero_vector_has_cosine_zero(convert):
    points = convert(
        [[0, 0], [1, 0], [0.3, 1], [-1, 0.1]]
    )  # the last two have cosines 0.29 and -1 with [1, 0]
    result = rml.classify_embedding(points, list("abba"), test_idx=[2, 3], k=1, distance="cosine")
    assert result.predictions.tolist() == ["b", "a"]


@pytest.mark.parametrize("classify", CLASSIFIERS)
def test_metrics_ignore_test_order_scale_and_ties(classify):
    test_idx = np.arange(0, 120, 3)
    expected = classify(POINTS, LABELS, test_idx=test_idx, seed=1).summary()
    for points, indices in (POINTS, test_idx[::-1]), (POINTS * 1e-200, test_idx), (POINTS + 1e8, test_idx):
        pd.testing.assert_frame_equal(classify(points, LABELS, test_idx=indices, seed=1).summary(), expected)
    assert classify(np.ones((120, 2)), LABELS, seed=1).per_class_auc.tolist() == [0.5] * 3


@pytest.mark.parametrize("classify", CLASSIFIERS)
def test_absent_classes(classify):
    points = 10 * np.eye(3)[LABELS]
    perfect = classify(points, LABELS, test_idx=[0, 1, 50, 51], seed=1)
    assert (perfect.macro_f1, perfect.auc) == (1, 1)
    np.testing.assert_array_equal(perfect.per_class_auc, [1, 1, np.nan])
    untrained = classify(points, LABELS, test_idx=[50, *range(50)], seed=1)
    assert untrained.per_class["recall"].tolist() == [0, 1, 0]
    assert classify(points, LABELS, test_idx=range(5, 120), seed=1).accuracy == 45 / 115


@pytest.mark.parametrize("fraction", [0.01, 0.25, 0.99])
def test_split_is_stratified_and_excludes_missing_labels(fraction):
    labels = ["b"] * 80 + [None] * 17 + ["a"] * 20 + ["c"] * 2 + ["d"]
    result = rml.classify_embedding(POINTS, labels, fraction, k=1, seed=3)
    expected = {0.01: [1, 1, 1, 0], 0.25: [5, 20, 1, 0], 0.99: [19, 79, 1, 0]}[fraction]
    assert result.per_class.set_index("class")["support"].to_dict() == dict(
        zip("abcd", expected, strict=True)
    )
    assert sorted([*result.train_idx, *result.test_idx]) == [*range(80), *range(97, 120)]


def test_names_select_and_pair_samples():
    frame = pd.DataFrame(POINTS).rename(index="cell{}".format)
    labels = pd.Series(pd.Categorical(LABELS / 2, [1, 9, 0.5, 0]), frame.index)[::-1]
    result = rml.classify_embedding(frame, labels, test_idx=["cell119", "cell0"])
    assert (result.test_idx.tolist(), result.test_labels.tolist()) == ([119, 0], [1, 0])
    assert result.per_class["class"].tolist() == [1, 0.5, 0]


def test_folds_match_sklearn_cross_validation():
    result = rml.assess(
        POINTS, LABELS, metrics="classification", classifiers=["knn", "lr"], n_folds=3, seed=5
    )
    assert result.classification["classifier"].tolist() == ["knn", "lr"] * 3
    for name, estimator in {"knn": KNeighborsClassifier(15), "lr": LogisticRegression()}.items():
        scoring = {"accuracy": "accuracy", "f1": "f1_macro", "auroc": "roc_auc_ovr"}
        folds = StratifiedKFold(3, shuffle=True, random_state=5)
        expected = cross_validate(
            make_pipeline(StandardScaler(), estimator), POINTS, LABELS, scoring=scoring, cv=folds
        )
        for metric in scoring:
            assert result.metrics[f"{metric}_{name}"] == pytest.approx(expected[f"test_{metric}"].mean())


def test_silhouette_and_entropy_match_definitions():
    result = rml.assess(POINTS, LABELS, BATCH, ["silhouette", "batch_mixing"], batch_knn_k=9)
    neighbors = cdist(POINTS, POINTS).argsort(axis=1)[:, 1:10]
    assert result.to_frame().iloc[0].to_dict() == pytest.approx(
        {
            "silhouette": metrics.silhouette_score(POINTS, LABELS),
            "batch_silhouette": metrics.silhouette_score(POINTS, BATCH),
            "batch_knn_entropy": stats.entropy(
                np.eye(3)[BATCH[neighbors]].sum(axis=1), base=3, axis=1
            ).mean(),
        }
    )


def test_subsampled_silhouette_weights_classes_by_size():
    labels = np.repeat([0, 1], [900, 100])
    points = (
        np.random.default_rng(0).normal(size=(1000, 2)) * np.array([0.1, 3])[labels, None]
        + 4 * labels[:, None]
    )
    actual = rml.assess(points, labels, metrics="silhouette", sil_samples_per_class=100).metrics["silhouette"]
    assert actual == pytest.approx(metrics.silhouette_score(points, labels), abs=0.01)


def test_birds_accuracy(hawaiibirds):
    islands, model = hawaiibirds.attrs["metadata_h"]["island"], rml.nmf(hawaiibirds, 8, seed=42)
    with pytest.warns(UserWarning, match="11 in classes below min_class_size=10"):
        result = rml.assess(model, islands, metrics="classification", classifiers=["knn", "lr"])
    assert 0.87 <= result.metrics["accuracy_knn"] <= 0.92
    assert 0.87 <= result.metrics["accuracy_lr"] <= 0.92


def test_results_do_not_depend_on_storage_threads_or_chunks(monkeypatch):
    batch, options = [None] * 5 + BATCH[5:].tolist(), {"n_folds": 2, "classifiers": ["knn", "lr", "rf"]}
    expected = rml.assess(POINTS, LABELS, batch, threads=1, **options).metrics
    assert len(expected) == 25
    actual = rml.assess(sparse.coo_array(POINTS), LABELS, batch, **options).metrics
    assert actual == pytest.approx(expected, abs=0.02)  # the logistic solver's path depends on the centering
    monkeypatch.setattr(estimators, "_PREDICTION_CHUNK_SIZE", 25)
    monkeypatch.setattr(assessment, "_QUERY_CHUNK_ENTRIES", 2000)
    assert rml.assess(POINTS, LABELS, batch, threads=2, **options).metrics == pytest.approx(
        expected, rel=1e-12
    )


def test_models_are_scored_on_the_axis_of_the_labels():
    model, svd = fit_planted_model(), rml.svd(simulate_planted_counts(), 3, seed=1)
    counts = simulate_planted_counts()[:60, :90]
    inputs = rml.factor_input(counts[:20]), rml.factor_input(counts[20:])
    output = rml.nmf_layer(rml.nmf_layer(rml.factor_shared(*inputs), 3), 2)
    graph = rml.fit(rml.factor_net(inputs, output, rml.factor_config(maxit=2, tol=0, seed=1)))
    for x, d, *factors in (
        (model, model.d, model.h.T, model.w),
        (graph, graph.L1.d, graph.L1.H.T, np.vstack(list(graph.L1.W.values()))),
        (svd, svd.d, svd.v, svd.u),
    ):
        for factor in factors:
            labels = CLASSES[: len(factor)]
            actual, expected = (rml.assess(y, labels, metrics="silhouette") for y in (x, factor * d))
            assert actual.metrics == expected.metrics


def test_trees_are_grown_on_all_samples_by_default(monkeypatch):
    monkeypatch.setattr(assessment, "_TREE_COUNT", 5)
    labels = np.arange(60) % 2
    options = {"metrics": "classification", "classifiers": "rf", "n_folds": 2}
    assert rml.assess(np.c_[labels], labels, **options).metrics["accuracy_rf"] == 1
    assert rml.assess(np.c_[labels], labels, rf_max_samples=1, **options).metrics["accuracy_rf"] == 0.5


def test_memory_is_linear_in_the_sample_count():
    labels = np.arange(8000) % 2
    points = np.random.default_rng(0).normal(size=(8000, 1)) + 10 * labels[:, None]
    tracemalloc.start()
    try:
        result = rml.assess(points, labels, labels, n_folds=2, classifiers="knn", k_nn=3, batch_knn_k=3)
        assert tracemalloc.get_traced_memory()[1] < 8000**2 / 8  # one bit for each pair
    finally:
        tracemalloc.stop()
    assert (result.metrics["ari"], result.metrics["batch_knn_entropy"]) == (1, 0)


def test_missing_sklearn_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(ImportError, match=r"pip install '.\[sklearn\]'"):
        rml.classify_embedding(POINTS, LABELS)
    assert rml.refine(POINTS.T, labels=LABELS).shape == (8, 120)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (rml.assess, {"metrics": "auc"}, "metrics must be one of"),
        (rml.assess, {"metrics": "batch_mixing"}, "needs batch"),
        (rml.assess, {"classifiers": []}, "classifiers is empty"),
        (rml.assess, {"n_folds": 1}, "n_folds"),
        (rml.assess, {"n_folds": 51, "metrics": "classification"}, "n_folds=51 exceeds"),
        (rml.assess, {"min_class_size": 41}, "at least 2 classes"),
        (rml.assess, {"batch": BATCH[1:]}, "batch has 119 values"),
        (rml.classify_embedding, {"test_idx": [1, 1]}, "sample 1 more than once"),
        (rml.classify_embedding, {"test_idx": [120]}, "test_idx"),
        (rml.classify_embedding, {"test_idx": []}, "0 test samples"),
        (rml.classify_embedding, {"test_fraction": 0}, "test_fraction"),
        (rml.classify_embedding, {"k": 100}, "k=100 exceeds the 96 training samples"),
        (rml.classify_embedding, {"distance": "manhattan"}, "distance"),
        (rml.classify_rf, {"ntree": 0}, "ntree"),
    ],
)
def test_invalid_arguments_raise(function, options, message):
    with pytest.raises(ValueError, match=message):
        function(POINTS, LABELS, **options)


def test_invalid_embedding_raises():
    with pytest.raises(ValueError, match="x contains NaN"):
        rml.assess(POINTS * np.nan, LABELS)
    with pytest.raises(TypeError, match="to score a model, call assess"):
        rml.classify_logistic(fit_planted_model(), CLASSES)
