"""Two labelled arguments are paired by label, or the call raises."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._arrays.labels import match_labels
from rcppml_py._arrays.named import attach_names

GENES, CELLS = [f"g{index}" for index in range(8)], [f"c{index}" for index in range(6)]
RNG = np.random.default_rng(0)
DATA = pd.DataFrame(RNG.poisson(5, (8, 6)) + 1, GENES, CELLS)
W = pd.DataFrame(RNG.random((8, 2)), GENES, ["a", "b"])
H = pd.DataFrame(RNG.random((2, 6)), ["a", "b"], CELLS)
MASK = pd.DataFrame(RNG.random((8, 6)) < 0.15, GENES, CELLS)
DEPTH = pd.Series(RNG.uniform(0.5, 2, 6), CELLS)
GROUPS = pd.Series(list("aaabbb"), CELLS, name="group")
ALPHA = pd.Series(RNG.random(8), GENES)
MODEL = rml.NMFModel(W, [2, 1], H, rownames=GENES, colnames=CELLS)


def build_laplacian(names):
    edges = np.eye(len(names), k=1) + np.eye(len(names), k=-1)
    return pd.DataFrame(np.diag(edges.sum(axis=0)) - edges, names, names)


def rotate(values):
    """Not its own inverse, unlike a reversal, so it also detects an inverted permutation."""
    values = values.iloc[np.roll(np.arange(len(values)), 1)]
    return values if values.ndim == 1 else values.iloc[:, np.roll(np.arange(values.shape[1]), 1)]


def rotate_samples(values):
    return rotate(values).loc[values.index]


def fit_nmf(**options):
    return rml.nmf(DATA, 2, **{"seed": 1, "maxit": 3, "tol": 0} | options).prod()


def fit_svd(**options):
    return rml.svd(DATA, 1, tol=1e-2, **options).reconstruct()


def fit_depth(depth=DEPTH, counts=DATA, **options):
    return rml.nb_depth_model(counts, depth, "offset", **options)


CASES = {
    "mask": (MASK, lambda x: fit_nmf(mask=x)),
    "mask in a list": (MASK, lambda x: fit_nmf(mask=["NA", x, np.eye(8, 6)])),
    "graph_W": (build_laplacian(GENES), lambda x: fit_nmf(graph_W=x, graph_lambda=(0.5, 0))),
    "graph_H": (build_laplacian(CELLS), lambda x: fit_nmf(graph_H=x, graph_lambda=(0, 0.5))),
    "batch target": (H, lambda x: fit_nmf(target_H=x, target_lambda=-0.5)),
    "w_init": (W, lambda x: fit_nmf(w_init=x, h_init=H)),
    "transposed w_init": (W.T, lambda x: fit_nmf(w_init=x, h_init=H)),
    "h_init": (H, lambda x: fit_nmf(w_init=W, h_init=x)),
    "seed": (W, lambda x: fit_nmf(seed=x, h_init=H)),
    "svd mask": (MASK, lambda x: fit_svd(mask=x)),
    "graph_U": (build_laplacian(GENES), lambda x: fit_svd(graph_U=x, graph_lambda=(0.5, 0))),
    "graph_V": (build_laplacian(CELLS), lambda x: fit_svd(graph_V=x, graph_lambda=(0, 0.5))),
    "svd newdata": (DATA.iloc[:1], lambda x: rml.pca(DATA, 2).predict(x)),
    "evaluate mask": (MASK, lambda x: MODEL.evaluate(DATA, x, missing_only=True)),
    "log_likelihood mask": (MASK, lambda x: MODEL.log_likelihood(DATA, x)),
    "predict mask": (MASK, lambda x: MODEL.predict(DATA, mask=x).h),
    "nnls mask": (MASK, lambda x: rml.nnls(h=H, A=DATA, mask=x)),
    "nnls target": (H, lambda x: rml.nnls(w=W, A=DATA, target_H=x, target_lambda=1)),
    "warm_start for h": (H, lambda x: rml.nnls(w=W, A=DATA, warm_start=x)),
    "warm_start for w": (W, lambda x: rml.nnls(h=H, A=DATA, warm_start=x)),
    "cosine": (ALPHA, lambda x: rml.cosine(W, x)),
    "mse data": (DATA, lambda x: rml.mse(x, W, [2, 1], H)),
    "mse h": (H, lambda x: rml.mse(DATA, W.T, pd.Series({"b": 1, "a": 2}), x)),
    "mse mask": (MASK, lambda x: rml.mse(DATA, W, [2, 1], H, mask=x, missing_only=True)),
    "group_by": (GROUPS, lambda x: MODEL.summary(x)["stat"]),
    "depth": (DEPTH, lambda x: fit_depth(x).logpmf(DATA, x)),
    "scale_by_depth": (DEPTH, lambda x: rml.scale_by_depth(DATA, x)),
    "covariates": (GROUPS, lambda x: fit_depth(covariates=x).coefficients),
    "covariates in a dict": (GROUPS, lambda x: fit_depth(covariates={"group": x}).coefficients),
    "covariates and depth": (GROUPS, lambda x: fit_depth(counts=DATA.to_numpy(), covariates=x).coefficients),
    "covariates of mean": (GROUPS, lambda x: fit_depth(covariates=GROUPS).mean(DEPTH, covariates=x)),
    "alpha": (ALPHA, lambda x: fit_depth(alpha=x).loglik),
    "gene parameters": (ALPHA, lambda x: rml.DepthModel(beta0=ALPHA, beta1=1, alpha=x).variance([1])),
    "gene mask": (ALPHA > 0.5, lambda x: fit_depth().mean(genes=x)),
}
each_case = pytest.mark.parametrize(("argument", "call"), CASES.values(), ids=CASES)


@each_case
def test_reordered_argument_gives_result_of_unlabelled_argument(argument, call):
    expected = np.asarray(call(argument.to_numpy()), dtype=float)
    np.testing.assert_allclose(np.asarray(call(rotate(argument)), dtype=float), expected, atol=1e-9)


@each_case
def test_partial_overlap_raises(argument, call):
    renamed = rotate(argument).rename(index={"g3": "other", "c3": "other"})
    if renamed.ndim == 2:
        renamed = renamed.rename(columns={"g3": "other", "c3": "other"})
    with pytest.raises(ValueError, match=r"lacks 1 of the [68] names"):
        call(renamed)


@pytest.mark.parametrize(
    ("labels", "reference", "expected"),
    [
        (list("cab"), list("abc"), [1, 2, 0]),
        (list("xbxa"), list("ab"), [3, 1]),
        ([("a", 1), ("a",)], [("a",), ("a", 1)], [1, 0]),
        ([np.nan, "a"], ["a", np.nan], [1, 0]),
        (list("aab"), list("aab"), None),
        (None, [1, 0], None),
        (range(2), list("ab"), None),
        ([2, 8], list("ab"), None),
        (range(2), [2019, 2020], None),
        ([8, 2], ["8", "2"], None),
    ],
)
def test_match_labels(labels, reference, expected):
    order = match_labels("x", labels, "y", reference)
    assert (order if order is None else order.tolist()) == expected


@pytest.mark.parametrize(
    ("labels", "reference", "message"),
    [
        (list("ab"), list("cd"), "share no name"),
        ([8, 2], ["2", "8"], "share no name"),
        (list("aba"), list("aab"), "'a' is repeated in x"),
        (list("ab"), list("aab"), "'a' is repeated in y"),
        (range(2), [1, 0], "ambiguous"),
        (range(2), [1, 2], "ambiguous"),
        ([0, 2, 1], range(2), "ambiguous"),
        ([8, 2], list("ab"), "share no name"),
    ],
)
def test_ambiguous_labels_raise(labels, reference, message):
    with pytest.raises(ValueError, match=message):
        match_labels("x", labels, "y", reference)


def test_extra_labels_are_ignored_except_in_graphs_and_cosine():
    subset = DATA.iloc[:, [4, 0, 1, 5]]
    model = fit_depth(counts=subset, covariates=GROUPS)
    np.testing.assert_array_equal(model.depth, DEPTH[subset.columns])
    np.testing.assert_array_equal(model.training.covariates.matrix.toarray().ravel(), [1, 0, 0, 1])
    with pytest.raises(ValueError, match="the data lacks 2 of the 6 names of graph_H"):
        rml.nmf(subset, 2, graph_H=build_laplacian(CELLS), graph_lambda=(0, 1))
    with pytest.raises(ValueError, match="x lacks 1 of the 8 names of y"):
        rml.cosine(W[1:], W)


def test_sparse_and_stored_arguments_are_paired(tmp_path):
    graph = rotate(build_laplacian(CELLS))
    expected = fit_nmf(graph_H=build_laplacian(CELLS).to_numpy(), graph_lambda=(0, 0.5))
    rml.st_write(graph, tmp_path / "graph.spz")
    row_labelled = attach_names(sparse.csr_array(graph), graph.index)
    for argument in (tmp_path / "graph.spz", row_labelled):
        np.testing.assert_allclose(fit_nmf(graph_H=argument, graph_lambda=(0, 0.5)), expected, atol=1e-9)
    signatures = attach_names(sparse.csc_array(W[::-1]), GENES[::-1])
    np.testing.assert_allclose(rml.cosine(W, signatures).diagonal(), 1)


def test_positive_target_is_paired_by_sample():
    expected = fit_nmf(target_H=H.to_numpy(), target_lambda=1)
    np.testing.assert_allclose(fit_nmf(target_H=rotate_samples(H), target_lambda=1), expected)


def test_r_mode_pairs_by_position_and_warns():
    graph = rotate(build_laplacian(CELLS))
    for name, argument, options in (("mask", rotate(MASK), {}), ("graph_H", graph, {"graph_lambda": (0, 1)})):
        expected = fit_nmf(compat="R", **{name: argument.to_numpy()}, **options)
        with pytest.warns(UserWarning, match=f"{name} and the data are paired by position"):
            np.testing.assert_array_equal(fit_nmf(compat="R", **{name: argument}, **options), expected)


def test_arguments_that_are_not_reordered_raise():
    for data, message in (
        (rotate(DATA), "another order"),
        (DATA.rename({"g3": "other"}), "lacks 1 of the 8"),
    ):
        with pytest.raises(ValueError, match=message):
            MODEL.evaluate(data)
    with pytest.raises(ValueError, match="symmetric=True"):
        rml.nmf(rotate_samples(DATA.T @ DATA), 2, symmetric=True)


def test_reordered_default_index_raises_only_against_a_frame():
    depth, counts = DEPTH.reset_index(drop=True)[::-1], DATA.to_numpy()
    np.testing.assert_array_equal(fit_depth(depth, counts).depth, depth)
    with pytest.raises(ValueError, match="ambiguous"):
        fit_depth(depth, pd.DataFrame(counts))


def test_align_compares_common_features():
    w = np.array([[9, 0], [5, 0], [3, 0], [0, 7], [0, 4], [0, 2]])
    reference = rml.NMFModel(w, [1, 1], np.eye(2), rownames=GENES[:6])
    model = rml.NMFModel(w[::-1, ::-1], [1, 1], np.eye(2), rownames=["other", *GENES[4::-1]])
    assert rml.align(model, reference).w_frame().idxmax().tolist() == ["g0", "g3"]
    subset = rml.NMFModel(w[[3, 0], ::-1], [1, 1], np.eye(2), rownames=["g3", "g0"])
    with pytest.warns(UserWarning, match="in ref, the absent features .4. have over 20%"):
        assert rml.align(subset, reference).w_frame().idxmax().tolist() == ["g0", "g3"]


def test_projection_warns_about_absent_weight():
    w = pd.DataFrame({"rare": [0, 0, 1, 9], "common": [10, 10, 1, 0]}, GENES[:4])
    model = rml.NMFModel(w, [1, 1], np.eye(2), rownames=GENES[:4], factor_names=w.columns)
    query = w @ np.array([[1, 2], [3, 4]])
    np.testing.assert_allclose(model.predict(query.drop("g2")).h, [[1, 2], [3, 4]])
    for project in (model.predict, lambda data: rml.nnls(w=w, A=data)):
        with pytest.warns(UserWarning, match=r"factor \(4\).* 1 of 2 factors \(up to 90%, in 'rare'\)"):
            project(query.drop("g3"))
    # As many features as factors, where the shape alone suggests a transposed w.
    with pytest.warns(UserWarning, match="absent features"):
        np.testing.assert_allclose(rml.nnls(w=w, A=query.loc[["g3", "g0"]]), [[1, 2], [3, 4]])
