"""`compute_target`, `refine` and the record of guided samples."""

import pickle

import numpy as np
import pandas as pd
import pytest
from guided_data import BATCHES, CLASSES, fit_planted_model, simulate_planted_counts, withhold_odd_labels
from scipy import optimize, sparse, stats

import rcppml_py as rml

COUNTS = simulate_planted_counts()
SMALL, SMALL_CLASSES = COUNTS[:30, :60], CLASSES[:60]
SAMPLE_NAMES = [f"cell{index}" for index in range(60)]


@pytest.fixture
def model():
    return fit_planted_model()


@pytest.fixture(scope="module")
def named_model():
    return rml.nmf(pd.DataFrame(SMALL, columns=SAMPLE_NAMES), 3, seed=1)


def compute_accuracy(x, labels, classifier):
    return rml.assess(x, labels, metrics="classification", classifiers=classifier).metrics["accuracy_mean"]


def subtract_batch_means(values, batches, fraction):
    means = pd.DataFrame(values.T).groupby(batches).transform("mean").to_numpy().T
    return values - fraction * (means - values.mean(axis=1, keepdims=True))


@pytest.mark.parametrize("cycles", [None, 0, 3])
def test_batch_is_removed_and_classes_are_retained(model, cycles):
    def remove_batch(data):
        if cycles is None:
            return rml.nmf(data, 4, seed=1, target_H=rml.compute_target(model.h, BATCHES), target_lambda=-1)
        return rml.refine(model, data, batch=BATCHES, lambda_=1, cycles=cycles)

    result = remove_batch(COUNTS)
    assert rml.classify_logistic(model.h.T, BATCHES, seed=1).accuracy == 1
    assert compute_accuracy(result, CLASSES, "knn") >= 0.97
    assert compute_accuracy(result, BATCHES, "lr") <= 0.55
    np.testing.assert_allclose(remove_batch(sparse.csc_array(COUNTS)).prod(), result.prod(), atol=1e-3)


def test_cycles_without_shift_retain_the_fit(model):
    assert (
        np.sum((COUNTS - rml.refine(model, COUNTS, CLASSES, lambda_=0, cycles=3).prod()) ** 2)
        <= 1.001 * model.loss
    )


@pytest.mark.parametrize("batch", [None, BATCHES[:60]])
def test_cycle_equals_scipy_nnls(batch):
    start, options = rml.nmf(SMALL, 3, seed=1), {"labels": SMALL_CLASSES, "lambda_": 0.4}
    data = SMALL if batch is None else subtract_batch_means(SMALL, batch, 0.4)
    shifted = rml.refine(start, batch=batch, **options).h
    w = np.array([optimize.nnls(shifted.T, row)[0] for row in data])
    h = np.array([optimize.nnls(w, column)[0] for column in data.T]).T
    sums = h.sum(axis=1)
    expected = w * sums @ rml.refine(h / sums[:, None], **options)
    actual = rml.refine(start, SMALL, batch=batch, cycles=1, **options)
    np.testing.assert_allclose(actual.prod(), expected, atol=1e-7)
    assert actual.loss == pytest.approx(np.sum((data - expected) ** 2))


def test_random_labels_do_not_leak(hawaiibirds):
    model = rml.nmf(hawaiibirds, 8, seed=42)
    labels = np.random.default_rng(0).integers(4, size=model.dim[1])
    assert compute_accuracy(rml.refine(model, labels=withhold_odd_labels(labels)), labels, "knn") <= 0.32
    guided = rml.refine(model, labels=labels)
    assert compute_accuracy(guided.h.T, labels, "knn") > 0.9
    with pytest.raises(ValueError, match=r"label leakage.*withhold some labels.*as a matrix"):
        rml.assess(guided, labels)


@pytest.mark.parametrize("scale", [1, 100])
def test_model_target_has_the_units_of_the_data(hawaiibirds, scale):
    data = hawaiibirds * scale
    model = rml.nmf(data, 8, seed=42)
    target = rml.compute_target(model, hawaiibirds.attrs["metadata_h"]["island"])
    guided = rml.nmf(data, 8, seed=model.w, target_H=target, target_lambda=(0, 0.1))
    assert guided.loss / model.loss == pytest.approx(1.37, abs=0.005)


@pytest.mark.parametrize("scale", [1e-200, 1e-6, 0.03, 1e6, 1e200])
@pytest.mark.parametrize("whiten", [True, False])
def test_results_do_not_depend_on_the_scale(model, scale, whiten):
    target = rml.compute_target(scale * model.h, CLASSES, whiten) / (1 if whiten else scale)
    np.testing.assert_allclose(target, rml.compute_target(model.h, CLASSES, whiten), rtol=1e-6)
    refined = rml.refine(scale * model.h, labels=CLASSES, whiten=whiten) / scale
    np.testing.assert_allclose(refined, rml.refine(model.h, labels=CLASSES, whiten=whiten), atol=1e-12)


def test_model_target_is_the_centroid_or_the_current_scores(model):
    scores = model.d[:, None] * model.h
    target = rml.compute_target(model, withhold_odd_labels(CLASSES), whiten=False)
    centroids = pd.DataFrame(scores.T[::2]).groupby(CLASSES[::2]).transform("mean").T
    np.testing.assert_allclose(target[:, ::2], centroids)
    np.testing.assert_array_equal(target[:, 1::2], scores[:, 1::2])


@pytest.mark.parametrize("seed", range(5))
def test_shift_has_the_requested_norm_and_commutes_with_permutation(seed):
    rng = np.random.default_rng(seed)
    h, labels, order = rng.normal(size=(seed + 1, 40)), rng.integers(4, size=40), rng.permutation(40)
    refined = rml.refine(h, labels=labels, lambda_=0.3)  # signed scores are not clipped
    assert np.linalg.norm(refined - h) == pytest.approx(0.3 * np.linalg.norm(h))
    np.testing.assert_allclose(rml.refine(h[:, order], labels=labels[order], lambda_=0.3), refined[:, order])
    assert rml.refine(h, labels=labels, nonneg=True).min() == 0


def test_equal_class_means_give_no_target():
    assert not rml.compute_target(np.full((2, 10), 0.1), [0] * 3 + [1] * 7).any()
    assert not rml.compute_target(np.arange(8.0).reshape(2, 4), ["a"] * 4).any()


def test_sample_without_a_batch_is_not_corrected(model):
    corrected = rml.refine(model.h, batch=withhold_odd_labels(BATCHES), lambda_=0.5, nonneg=False)
    np.testing.assert_array_equal(corrected[:, 1::2], model.h[:, 1::2])
    np.testing.assert_allclose(corrected[:, ::2], subtract_batch_means(model.h[:, ::2], BATCHES[::2], 0.5))


@pytest.mark.parametrize("norm", ["L1", "L2", "none"])
@pytest.mark.parametrize("loss", ["mse", "poisson"])
def test_norm_and_factor_order_are_retained(norm, loss):
    start = rml.nmf(SMALL, 3, seed=1, norm=norm, loss=loss)[[2, 0, 1]]
    refined = rml.refine(start, SMALL, SMALL_CLASSES, lambda_=0.1, cycles=1)
    order = {"L1": 1, "L2": 2}.get(norm)
    norms = [np.linalg.norm(x, order, axis=0) for x in (refined.w, refined.h.T)] if order else refined.d
    np.testing.assert_allclose(norms, 1)
    assert refined.factor_names == start.factor_names
    assert rml.cosine(refined.w, start.w).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("options", [{"loss": "nb"}, {"loss": "tweedie"}, {"L1": 0.5}, {"mask": "zeros"}])
def test_cycles_use_the_loss_of_the_model(options):
    start = rml.nmf(SMALL, 2, seed=1, tol=1e-8, regularize=False, **options)
    refined = rml.refine(start, SMALL, SMALL_CLASSES, lambda_=0, cycles=1)
    assert (refined.loss, refined.loss_kind) == (pytest.approx(start.loss, rel=1e-3), start.loss_kind)
    assert np.linalg.norm(refined.prod() - start.prod()) < 2e-3 * np.linalg.norm(start.prod())


@pytest.mark.parametrize(
    ("loss", "dispersion"), [("nb", "global"), ("tweedie", "global"), ("tweedie", "none")]
)
def test_cycles_include_the_poisson_term(loss, dispersion):
    counts = np.random.default_rng(0).negative_binomial(1, 1 / (1 + SMALL))
    start = rml.nmf(counts, 2, seed=1, tol=1e-8, loss=loss, dispersion=dispersion)
    refined = rml.refine(start, counts, SMALL_CLASSES, lambda_=0, cycles=1)
    assert np.linalg.norm(refined.w - start.w) < 1e-4 * np.linalg.norm(start.w)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("L21", {"L21": 1}),
        ("angular", {"angular": (0.01, 0)}),
        ("graph_lambda", {"graph_H": 60 * np.eye(60) - 1, "graph_lambda": (0, 1e-4)}),
        ("target_lambda", {"target_H": BATCHES[None, :60], "target_lambda": -1}),
    ],
)
def test_cycles_reject_penalties_that_the_model_does_not_store(name, options, tmp_path):
    rml.nmf(SMALL, 2, seed=1, maxit=2, tol=0, **options).save(tmp_path / "model.npz")
    with pytest.raises(ValueError, match=f"cannot apply the fit's {name},"):
        rml.refine(rml.load(tmp_path / "model.npz"), SMALL, SMALL_CLASSES, cycles=1)


def test_cycles_retain_the_upper_bound_of_w():
    start = rml.nmf(SMALL, 2, seed=1, upper_bound=(0.06, 0))
    assert rml.refine(start, SMALL, SMALL_CLASSES, cycles=1).w.max() == pytest.approx(0.06)


def test_loss_is_recomputed():
    start = rml.nmf(SMALL, 2, seed=1, loss="poisson")
    refined = rml.refine(start, SMALL, SMALL_CLASSES, lambda_=0.1)
    assert refined.loss == pytest.approx(-stats.poisson.logpmf(SMALL, refined.prod().clip(1e-10)).sum())
    assert rml.refine(start, labels=SMALL_CLASSES).loss is None


def test_masked_entries_are_not_read():
    mask = np.random.default_rng(0).random(SMALL.shape) < 0.1
    start = rml.nmf(SMALL, 2, seed=1, mask=mask)
    first, second = (
        rml.refine(start, data, SMALL_CLASSES, cycles=1, mask=mask) for data in (SMALL, SMALL + 100 * mask)
    )
    np.testing.assert_allclose(first.prod(), second.prod())
    assert first.loss == pytest.approx(np.sum((SMALL - first.prod())[~mask] ** 2))


@pytest.mark.parametrize(("loss", "batch"), [("mse", BATCHES[:60]), ("poisson", None)])
def test_spz_file_is_streamed(tmp_path, monkeypatch, loss, batch):
    start, path = rml.nmf(SMALL, 2, seed=1, loss=loss), tmp_path / "counts.spz"
    rml.st_write(sparse.csc_array(SMALL), path)
    expected = rml.refine(start, SMALL, SMALL_CLASSES, batch, 0.3, 2)
    monkeypatch.setattr(type(rml.stream(path).storage), "to_memory", None)
    actual = rml.refine(start, path, SMALL_CLASSES, batch, 0.3, 2, streaming=True, panel_cols=16)
    np.testing.assert_allclose(actual.prod(), expected.prod(), rtol=1e-5, atol=1e-7)
    assert actual.loss == pytest.approx(expected.loss)


def test_labels_are_paired_by_name(named_model):
    labels = pd.Series(SMALL_CLASSES, SAMPLE_NAMES)
    expected = rml.refine(named_model, labels=SMALL_CLASSES)
    np.testing.assert_array_equal(rml.refine(named_model, labels=labels[::-1]).h, expected.h)
    assert list(rml.compute_target(named_model.h_frame(), labels[::-1]).colnames) == SAMPLE_NAMES
    with pytest.raises(ValueError, match="labels lacks 1 of the 60 names"):
        rml.refine(named_model, labels=labels[1:])


def test_guided_record_accumulates_and_predict_clears_it(named_model):
    once = rml.refine(named_model, labels=withhold_odd_labels(SMALL_CLASSES))
    twice = rml.refine(once, labels=[None, 0, 0, 1] + [np.nan] * 56)
    expected = [index % 2 == 0 or index < 4 for index in range(60)]
    assert twice.guided.to_dict() == dict(zip(SAMPLE_NAMES, expected, strict=True))
    for derived in twice.t().t(), twice[:2], rml.refine(twice, batch=BATCHES[:60]):
        assert derived.guided.tolist() == expected
    assert named_model.guided is twice.predict(SMALL).guided is twice.t().guided is None
    assert rml.assess(once.t(), SMALL_CLASSES, metrics="ari").params.n_samples == 30


@pytest.mark.parametrize("from_model", [True, False])
def test_target_marks_its_labelled_samples(named_model, from_model):
    target = rml.compute_target(
        named_model if from_model else named_model.h, withhold_odd_labels(SMALL_CLASSES)
    )
    guided = rml.nmf(SMALL, 3, seed=named_model.w, target_H=target, target_lambda=(0, 0.01))
    assert guided.guided.tolist() == [True, False] * 30
    assert rml.nmf(SMALL, 3, seed=1, target_H=target, target_lambda=-1).guided is None


@pytest.mark.parametrize("has_names", [True, False])
def test_refined_model_round_trip(named_model, has_names, tmp_path):
    start = named_model if has_names else rml.nmf(SMALL, 3, seed=1)
    refined = rml.refine(start, SMALL, withhold_odd_labels(SMALL_CLASSES), cycles=1)
    refined.save(tmp_path / "model.npz")
    for loaded in rml.load(tmp_path / "model.npz"), pickle.loads(pickle.dumps(refined)):
        np.testing.assert_array_equal(loaded.prod(), refined.prod())
        assert (loaded.loss, loaded.guided.dtype) == (refined.loss, bool)
        assert loaded.guided.tolist() == [True, False] * 30


def test_guided_record_follows_a_subset_of_cells(anndata, named_model):
    adata = anndata.AnnData(SMALL.T.copy(), pd.DataFrame(index=SAMPLE_NAMES))
    target = rml.compute_target(named_model, withhold_odd_labels(SMALL_CLASSES))
    rml.tl.nmf(adata, 3, loss="mse", seed=1, target_H=target, target_lambda=(0, 0.01))
    assert rml.tl.nmf_model(adata[1:4]).guided.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": None}, "needs labels= or batch="),
        ({"labels": CLASSES}, "600 values, but there are 60 samples"),
        ({"labels": [None] * 60}, "every value of labels is missing"),
        ({"labels": np.zeros((60, 2))}, "one-dimensional"),
        ({"lambda_": 1.1}, "lambda_"),
        ({"cycles": -1}, "cycles"),
        ({"cycles": 1}, "needs data"),
        ({"mask": "zeros"}, "without data"),
        ({"data": COUNTS}, "shape"),
        ({"data": SMALL + np.inf}, "contains Inf"),
        ({"data": SMALL, "batch": BATCHES[:60], "cycles": 1, "mask": "zeros"}, 'batch need loss="mse"'),
        ({"x": np.ones((2, 60)), "cycles": 1, "data": SMALL}, "need a model"),
        ({"x": np.full((2, 60), np.nan)}, "x contains NaN"),
    ],
)
def test_invalid_arguments_raise(named_model, options, message):
    with pytest.raises(ValueError, match=message):
        rml.refine(**{"x": named_model, "labels": SMALL_CLASSES, **options})
