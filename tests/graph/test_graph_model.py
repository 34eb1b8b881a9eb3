"""The default mode of factor graphs, against `nmf`, `svd` and SciPy's densities and optimizers."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from graph_data import assert_objective_never_rises, draw_factor, draw_negative_binomial, fit_output
from scipy import optimize, sparse, stats

import rcppml_py as rml
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._graph.projection import compute_mean

_rng = np.random.default_rng(0)
SCORES, BATCH = draw_factor(_rng, 3, 40) + 0.1, np.array(list("abc"))[np.arange(40) % 3]
COUNTS = draw_negative_binomial(_rng, draw_factor(_rng, 30, 3) @ SCORES, 8)
VALUES = _rng.normal(10 * draw_factor(_rng, 12, 3) @ SCORES, 2)
TIGHT = {"tol": 1e-10, "maxit": 2000}


def create_inputs(count_loss="nb", **count_options):
    return rml.factor_input(COUNTS, "counts", loss=count_loss, **count_options), rml.factor_input(
        VALUES, "values"
    )


def test_one_layer_is_nmf():
    options = {"loss": "nb", "seed": 3, "maxit": 20, "robust": True}
    layer = rml.nmf_layer(rml.factor_input(COUNTS), 3, L1=0.2, H=rml.H(L1=0.1))
    actual, expected = fit_output(layer, **options), rml.nmf(COUNTS, 3, L1=(0.2, 0.1), **options)
    np.testing.assert_array_equal(actual.L1.W, expected.w)
    assert actual["L1"]["loss"] == actual.total_loss == expected.loss


def test_one_svd_layer_is_svd():
    model = fit_output(rml.svd_layer(rml.factor_input(VALUES), 2, center=True, scale=True))
    expected = rml.svd(VALUES, 2, center=True, scale=True, seed=1)
    np.testing.assert_array_equal(model.L1.d, expected.d)
    np.testing.assert_allclose(model.predict(VALUES), expected.v.T, atol=1e-6)
    residuals = (VALUES - model.prod()) / np.asarray(expected.misc.row_sds)[:, None]
    assert model.total_loss == pytest.approx(np.sum(residuals**2))


@pytest.mark.parametrize("scale", [False, True])
def test_shared_svd_layer_is_the_svd_of_the_stack(scale):
    inputs = [rml.factor_input(matrix, noise_variance=1) for matrix in (COUNTS, VALUES)]
    model = fit_output(rml.svd_layer(rml.factor_shared(*inputs), 2, center=True, scale=scale), **TIGHT)
    stack = np.vstack([COUNTS, VALUES])
    means, sds = stack.mean(axis=1, keepdims=True), stack.std(axis=1, keepdims=True) ** scale
    u, d, vt = np.linalg.svd((stack - means) / sds)
    np.testing.assert_allclose(model.L1.d, d[:2], rtol=1e-6)
    np.testing.assert_allclose(np.abs(np.vstack(list(model.L1.W.values()))), np.abs(u[:, :2]), atol=1e-4)
    np.testing.assert_allclose(np.abs(model.L1.H), np.abs(vt[:2]), atol=1e-4)
    expected = means + sds * (u[:, :2] * d[:2]) @ vt[:2]
    np.testing.assert_allclose(model.prod("input2"), expected[30:], atol=1e-2)
    np.testing.assert_allclose(model.predict({"input1": COUNTS, "input2": VALUES}), model.L1.H, atol=1e-4)


@pytest.mark.parametrize("penalty", [{}, {"L1": 0.5}, {"L2": 0.01}])
def test_equal_losses_fit_the_stack(penalty):
    matrices = {"counts": COUNTS, "values": VALUES}
    actual = rml.nmf(matrices, 1, noise_variance=1, seed=1, **TIGHT, **penalty)
    expected = rml.nmf(np.vstack([COUNTS, VALUES]), 1, seed=1, **TIGHT, **penalty)
    np.testing.assert_allclose(np.vstack(list(actual.L1.W.values())), expected.w, rtol=1e-5)
    np.testing.assert_allclose(actual.L1.scores, expected.d * expected.h, rtol=1e-5)


def compute_losses(model, count_means, value_means, weight=1):
    """The loss of each sample."""
    size = np.asarray(model.L1.theta["counts"])[:, None]
    count_losses = -stats.nbinom.logpmf(COUNTS, size, size / (size + count_means)).sum(axis=0)
    return weight * count_losses + ((VALUES - value_means) ** 2).sum(axis=0) / (
        2 * model.L1.noise_variance["values"]
    )


def test_total_loss_is_the_weighted_likelihood_at_its_minimum():
    counts, values = create_inputs(weight=2, regularize=False)
    model = fit_output(
        rml.nmf_layer(rml.factor_shared(rml.factor_condition(counts, BATCH), values), 3), **TIGHT
    )
    assert model.total_loss == pytest.approx(
        compute_losses(model, model.prod("counts"), model.prod("values"), 2).sum()
    )
    assert (np.diff(model.loss_history) <= 1e-9).all()
    layer = model.L1
    multipliers = model.prod("counts") / (layer.W["counts"] @ layer.scores)

    def compute_loss(x):
        scores = np.array(layer.scores) * x[:3, None]
        count_means = multipliers * (layer.W["counts"] @ scores) * x[3] * np.exp(x[4] * (BATCH == "b"))
        return compute_losses(model, count_means, layer.W["values"] @ scores, 2).sum()

    assert (
        optimize.minimize(compute_loss, [1, 1, 1, 1, 0], method="Nelder-Mead").fun > model.total_loss - 1e-3
    )


def test_noise_variance_is_estimated():
    model = rml.nmf({"counts": COUNTS, "values": VALUES}, 3, loss={"counts": "nb"}, seed=1)
    assert model.L1.noise_variance == {"values": pytest.approx(4, rel=0.2)}


def build_random_graph(rng):
    """Up to three levels of layers, merges and conditions. Each input lacks some samples."""
    samples = [f"s{index}" for index in range(40)]
    batch = pd.Series(BATCH, samples)
    matrices, nodes = {}, []
    for name, matrix, loss in (
        ("counts", COUNTS, rng.choice(["poisson", "gp", "nb"])),
        ("values", VALUES, "mse"),
    ):
        columns = rng.permutation(40)[:36]
        matrices[name] = pd.DataFrame(matrix, columns=samples).iloc[:, columns]
        nodes.append(rml.factor_input(matrices[name], name, loss=str(loss)))

    def condition(node):
        return rml.factor_condition(node, batch) if rng.random() < 0.25 else node

    def merge(layers):
        return (rml.factor_add, rml.factor_concat)[rng.integers(2)](*layers) if len(layers) > 1 else layers[0]

    layers = [rml.nmf_layer(rml.factor_shared(*map(condition, nodes)), 3)]
    layers += [rml.nmf_layer(condition(node), 1) for node in nodes if rng.random() < 0.4]
    for rank in (2, 1)[: rng.integers(3)]:
        count = rng.integers(1, len(layers) + 1)
        layers = [rml.nmf_layer(condition(merge(layers[:count])), rank), *layers[count:]]
    return condition(merge(layers)), matrices, batch


@pytest.mark.parametrize("seed", range(12))
def test_random_graph_invariants(seed, tmp_path):
    output, matrices, batch = build_random_graph(np.random.default_rng(seed))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* factors of layer")
        model = fit_output(output, maxit=40)
    assert_objective_never_rises(model)
    for name, layer in model.layers.items():
        assert min(layer.H.min(), layer.scores.min()) >= 0
        assert (np.diff(layer.d) <= 0).all()
        np.testing.assert_allclose(layer.H.sum(axis=1)[layer.d > 0], 1, err_msg=name)

    total = 0
    for term in model.structure.terms:
        frame = matrices[term.input]
        means = compute_mean(model, term)[:, pd.Index(model.samples).get_indexer(frame.columns)]
        values = model.state.terms[model.structure.terms.index(term)]
        loss = model.state.inputs[term.input].arguments["loss"]
        if loss == "mse":
            total += ((frame.to_numpy() - means) ** 2).sum() / (
                2 * model.state.inputs[term.input].noise_variance
            )
        elif loss == "poisson":
            total -= stats.poisson.logpmf(frame, means).sum()
        elif loss == "nb":
            total -= stats.nbinom.logpmf(
                frame, 1 / values.dispersion[:, None], 1 / (1 + values.dispersion[:, None] * means)
            ).sum()
        else:
            rates, excess = (
                means * values.dispersion[:, None],
                frame.to_numpy() * (1 - values.dispersion[:, None]),
            )
            with np.errstate(divide="ignore", invalid="ignore"):
                terms = stats.poisson.logpmf(frame, rates + excess) + np.log(rates / (rates + excess))
            total -= np.where(frame > 0, terms, -rates).sum()
    assert model.total_loss == pytest.approx(total, rel=1e-7)

    model.save(tmp_path / "model")
    condition_count = len(model.state.conditions)
    covariates = [None, batch, [batch] * condition_count][min(condition_count, 2)]
    for name, frame in matrices.items():
        scores = model.predict({name: frame}, covariates)
        assert np.isfinite(np.vstack(list(scores.values())) if model.n_layers > 1 else scores).all()
    expected = model.predict(matrices, covariates)
    for restored in (rml.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_equal(restored.predict(matrices, covariates), expected)
        assert repr(restored) == repr(model)
        assert list(restored.L1.scores.colnames) == model.samples


def test_storage_and_threads_do_not_matter(tmp_path):
    counts = sparse.csc_array(COUNTS * (COUNTS > 3))
    rml.st_write(counts, tmp_path / "counts.spz")

    def fit(data, threads=1, **options):
        node = rml.factor_condition(rml.factor_input(data, "counts", loss="nb", **options), BATCH)
        layer = rml.nmf_layer(rml.factor_shared(node, rml.factor_input(VALUES)), 3)
        return fit_output(layer, maxit=5, tol=0, threads=threads).prod("counts")

    expected = fit(counts)
    np.testing.assert_array_equal(fit(counts, threads=2), expected)
    np.testing.assert_allclose(fit(counts.toarray()), expected, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(
        fit(tmp_path / "counts.spz", streaming=True, panel_cols=7), expected, rtol=1e-7, atol=1e-10
    )


def test_prediction_reproduces_the_scores_and_takes_any_inputs():
    counts, values = create_inputs()
    model = fit_output(
        rml.nmf_layer(rml.factor_condition(rml.factor_shared(counts, values), BATCH), 3), tol=1e-7
    )
    predicted = rml.predict(model, {"values": VALUES[:, 5:], "counts": COUNTS[:, 5:]}, Z=BATCH[5:])
    np.testing.assert_allclose(predicted, model.L1.H[:, 5:], atol=1e-4)
    residuals = VALUES - (model.prod("values") - model.L1.W["values"] @ model.L1.scores)
    expected = np.column_stack(
        [optimize.nnls(model.L1.W["values"] * model.L1.d, column)[0] for column in residuals.T]
    )
    np.testing.assert_allclose(model.predict({"values": VALUES}, BATCH), expected, atol=1e-8)
    with pytest.raises(ValueError, match="pass the Z"):
        model.predict({"values": VALUES})


def test_prediction_matches_features_by_name():
    frame = pd.DataFrame(VALUES).add_prefix("protein", axis=0)
    model = rml.nmf({"counts": COUNTS, "values": frame}, 3, seed=1)
    np.testing.assert_allclose(
        model.predict({"values": frame.iloc[::-1]}), model.predict({"values": frame}), atol=1e-10
    )
    assert (
        model.get_model("values").top_features(1).iloc[0, 0]
        == frame.index[model.L1.W["values"][:, 0].argmax()]
    )


def test_held_out_entries_do_not_affect_the_fit():
    is_held_out = Holdout.from_fraction(7, 0.2).contains(*np.indices((42, 40)))[30:]
    options = {"test_fraction": 0.2, "cv_seed": 7, "seed": 1, "noise_variance": 1, "maxit": 3, "tol": 0}
    original, changed = (
        rml.nmf({"counts": COUNTS, "values": x}, 2, **options) for x in (VALUES, VALUES + 9 * is_held_out)
    )
    np.testing.assert_allclose(changed.loss_history, original.loss_history, rtol=1e-6)
    is_held_out = Holdout.from_fraction(7, 0.2).contains(*np.indices((42, 40)))
    residuals = np.vstack([COUNTS - original.prod("counts"), VALUES - original.prod("values")])
    assert original.L1.test_loss == pytest.approx(np.mean(residuals[is_held_out] ** 2) / 2)


def test_search_scores_all_combinations_on_one_holdout():
    counts, values = create_inputs("poisson")
    shared = rml.factor_shared(counts, values)
    with (
        pytest.warns(UserWarning, match="k=0, copy=1 failed"),
        pytest.warns(UserWarning, match="k=0, copy=2 failed"),
    ):
        search = rml.cross_validate_graph(
            [counts, values],
            lambda p: rml.nmf_layer(shared, p["k"]),
            {"k": [0, 1, 3], "copy": [1, 2]},
            rml.factor_config(seed=1),
            reps=2,
            verbose=False,
        )
    assert search.best_params == {"k": 3, "copy": 1}
    assert search.summary["n_valid"].tolist() == [2, 2, 2, 2, 0, 0]
    assert search.summary["mean_test_loss"][0] == search.summary["mean_test_loss"][1]
    with pytest.raises(ValueError, match="every fit failed"):
        rml.cross_validate_graph(counts, lambda p: rml.nmf_layer(counts, p.k), {"k": [0]}, verbose=False)


def test_robust_input_ignores_outliers():
    corrupted = VALUES + 500 * (np.random.default_rng(1).random(VALUES.shape) < 0.02)
    matrices, options = {"counts": COUNTS, "values": corrupted}, {"loss": {"counts": "nb"}, "seed": 1}
    errors = [
        np.median(np.abs(rml.nmf(matrices, 3, robust={"values": x}, **options).prod("values") - VALUES))
        for x in (False, True)
    ]
    assert errors[1] < min(errors[0] / 2, 3)


@pytest.mark.parametrize("loss", ["mse", "poisson"])
def test_mostly_masked_entries_are_imputed(loss):
    rng, matrices = np.random.default_rng(3), {"counts": COUNTS, "values": VALUES}
    masks = {name: rng.random(matrix.shape) < 0.7 for name, matrix in matrices.items()}
    model = rml.nmf(matrices, 3, loss={"counts": loss}, mask=masks, seed=1)
    assert model.converged
    assert_objective_never_rises(model)
    errors = [
        (means - COUNTS)[masks["counts"]]
        for means in (model.prod("counts"), COUNTS.mean(axis=1, keepdims=True))
    ]
    assert np.linalg.norm(errors[0]) < np.linalg.norm(errors[1])


def test_zero_inflation_of_one_input():
    rng = np.random.default_rng(2)
    counts = rng.poisson(20 * (draw_factor(rng, 30, 3) + 0.2) @ SCORES) * (rng.random((30, 40)) > 0.3)
    model = rml.nmf(
        {"counts": counts, "values": VALUES}, 3, loss={"counts": "poisson"}, zi={"counts": "row"}, seed=1
    )
    assert model.L1.pi_row["counts"].mean() == pytest.approx(0.3, abs=0.04)


def test_penalties_apply_to_the_named_factor():
    def fit(**settings):
        lower = rml.nmf_layer(rml.factor_input(VALUES), 3, name="lower")
        return fit_output(rml.nmf_layer(lower, 2, name="upper", **settings), maxit=60)

    assert fit(W=rml.W(upper_bound=0.04)).upper.W.max() == pytest.approx(0.04) != fit().upper.W.max()
    path = sparse.csgraph.laplacian(sparse.diags_array([np.ones(39)] * 2, offsets=[1, -1]))
    roughness = [
        np.abs(np.diff(fit(W=settings).upper.W, axis=0)).sum()
        for settings in (None, rml.W(graph=path, graph_lambda=1))
    ]
    assert roughness[1] < roughness[0] / 2
    assert fit(H=rml.H(L2=0.1)).upper.d.sum() < 0.9 * fit().upper.d.sum()


class RecordingLogger:
    def begin(self, layer_names):
        self.layer_names, self.records = layer_names, {}

    def is_due(self, iteration, is_last):
        return is_last or iteration % 3 == 0

    def record(self, iteration, total_loss, layers):
        self.records[iteration] = total_loss, layers


@pytest.mark.parametrize("compat", ["default", "R"])
@pytest.mark.parametrize("depth", [1, 2])
def test_logger_sees_the_iterations_and_changes_nothing(depth, compat):
    node = output = rml.factor_input(pd.DataFrame(VALUES).add_prefix("s"))
    for rank in (3, 2)[:depth]:
        output = rml.nmf_layer(output, rank)
    net = rml.factor_net(node, output, rml.factor_config(maxit=7, tol=0, seed=1))
    model = rml.fit(net, RecordingLogger(), compat=compat)
    assert (model.logger.layer_names, list(model.logger.records)) == (["L1", "L2"][:depth], [3, 6, 7])
    assert model.total_loss == rml.fit(net, compat=compat).total_loss
    assert model.logger.sample_labels == model.samples
    total_loss, layers = model.logger.records[6]
    assert total_loss == model.loss_history[5] == pytest.approx(sum(layer.loss for layer in layers.values()))
    shorter = rml.fit(rml.factor_net(node, output, rml.factor_config(maxit=6, tol=0, seed=1)), compat=compat)
    if depth == 1:  # the start of several layers depends on maxit
        np.testing.assert_allclose(np.sort(layers["L1"].d), np.sort(shorter.L1.d))
    np.testing.assert_allclose(np.sort(model.logger.records[7][1]["L1"].d), np.sort(model.L1.d))
